package org.neboa.internal.cli;

import org.neboa.api.InputException;
import org.neboa.api.internal.Messages;
import org.neboa.api.network.Network;

/** An option's {@code VAR=VALUE}, for a variable of a network. */
record Assignment(String variable, String value) {
  /**
   * Names and states may hold an equals sign, so the text is split after the longest variable name
   * that matches.
   *
   * @param usage what the option takes, for the message if there is no equals sign
   */
  static Assignment of(String text, Network network, String usage) {
    int sign =
        network.variables().names().stream()
            .filter(name -> text.startsWith(name + "="))
            .mapToInt(String::length)
            .max()
            .orElse(text.indexOf('='));
    if (sign < 0) {
      throw new InputException(usage + ", not " + Messages.quoted(text));
    }
    return new Assignment(text.substring(0, sign), text.substring(sign + 1));
  }
}
