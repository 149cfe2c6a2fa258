package org.neboa.internal.cli.options;

import java.util.ArrayList;
import java.util.List;
import org.neboa.api.InputException;
import org.neboa.api.internal.Messages;
import org.neboa.api.network.Network;
import org.neboa.api.network.Query;
import picocli.CommandLine.Option;

/** The option {@code --given}. */
public final class GivenOptions {
  @Option(
      names = "--given",
      paramLabel = "VAR=STATE",
      description = "An observed variable. May be repeated.")
  private List<String> given = new ArrayList<>();

  /**
   * Adds the evidence. Names and states may hold an equals sign, so each is split after the longest
   * variable name that matches.
   */
  public Query addTo(Query query, Network network) {
    Query all = query;
    for (String text : given) {
      int sign =
          network.variables().names().stream()
              .filter(name -> text.startsWith(name + "="))
              .mapToInt(String::length)
              .max()
              .orElse(text.indexOf('='));
      if (sign < 0) {
        throw new InputException("--given takes VAR=STATE, not " + Messages.quoted(text));
      }
      all = all.given(text.substring(0, sign), text.substring(sign + 1));
    }
    return all;
  }
}
