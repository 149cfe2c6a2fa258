package org.neboa.internal.cli;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.neboa.api.InputException;
import org.neboa.api.internal.Messages;
import org.neboa.api.network.Network;
import org.neboa.internal.cli.EvidenceOptions.Assignment;
import picocli.CommandLine.Option;

/** The option {@code --do}. */
final class InterventionOptions {
  @Option(
      names = "--do",
      paramLabel = "VAR=STATE",
      description =
          "Set a variable of a Bayesian network from outside, so that its effects follow and its"
              + " causes do not. May be repeated.")
  private List<String> interventions = new ArrayList<>();

  boolean isEmpty() {
    return interventions.isEmpty();
  }

  Network applyTo(Network network) {
    Network changed = network;
    Set<String> seen = new HashSet<>();
    for (String text : new LinkedHashSet<>(interventions)) {
      Assignment set = Assignment.of(text, network, "--do takes VAR=STATE");
      if (!seen.add(set.variable())) {
        throw new InputException("--do gives " + Messages.quoted(set.variable()) + " two states");
      }
      changed = changed.intervened(set.variable(), set.value());
    }
    return changed;
  }
}
