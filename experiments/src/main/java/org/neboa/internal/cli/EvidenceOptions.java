package org.neboa.internal.cli;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.neboa.api.InputException;
import org.neboa.api.internal.Messages;
import org.neboa.api.network.Network;
import org.neboa.api.network.Query;
import picocli.CommandLine.Option;

/** Evidence about a network's variables: the options {@code --given} and {@code --likelihood}. */
final class EvidenceOptions {
  @Option(
      names = "--given",
      paramLabel = "VAR=STATE",
      description = "An observed variable. May be repeated.")
  private List<String> given = new ArrayList<>();

  @Option(
      names = "--likelihood",
      paramLabel = "VAR=W1,W2...",
      description =
          "Soft evidence: how likely each of a variable's states makes some observation. May be repeated.")
  private List<String> likelihoods = new ArrayList<>();

  boolean isEmpty() {
    return given.isEmpty() && likelihoods.isEmpty();
  }

  Query addTo(Query query, Network network) {
    Query all = query;
    for (String text : given) {
      Assignment seen = Assignment.of(text, network, "--given takes VAR=STATE");
      all = all.given(seen.variable(), seen.value());
    }
    return all;
  }

  Network weigh(Network network) {
    String usage = "--likelihood takes VAR=W1,W2 with a number for each state";
    Network weighed = network;
    for (String text : likelihoods) {
      Assignment soft = Assignment.of(text, network, usage);
      try {
        double[] weights =
            Stream.of(soft.value().split(",", -1)).mapToDouble(Double::parseDouble).toArray();
        weighed = weighed.withLikelihood(soft.variable(), weights);
      } catch (NumberFormatException notNumbers) {
        throw new InputException(usage + ", not " + Messages.quoted(text), notNumbers);
      }
    }
    return weighed;
  }

  /** An option's {@code VAR=VALUE}, for a variable of a network. */
  private record Assignment(String variable, String value) {
    /** Names and states may hold an equals sign, so the longest variable that matches is taken. */
    static Assignment of(String text, Network network, String usage) {
      List<String> names = network.variables().names();
      Stream<String> matching = names.stream().filter(name -> text.startsWith(name + "="));
      int sign = matching.mapToInt(String::length).max().orElse(text.indexOf('='));
      if (sign < 0) {
        throw new InputException(usage + ", not " + Messages.quoted(text));
      }
      return new Assignment(text.substring(0, sign), text.substring(sign + 1));
    }
  }

  static final class Interventions {
    @Option(
        names = "--do",
        paramLabel = "VAR=STATE",
        description =
            "Set a variable of a Bayesian network from outside, so that its effects follow and its causes do not. May be repeated.")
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
}
