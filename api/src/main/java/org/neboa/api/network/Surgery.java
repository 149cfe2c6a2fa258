package org.neboa.api.network;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.neboa.api.InputException;
import org.neboa.api.internal.Messages;

/** The changes that interventions and soft evidence make to a network. */
final class Surgery {
  private Surgery() {}

  static Network intervened(Network network, String name, String state) {
    if (!network.directed()) {
      throw new InputException(
          "an intervention needs a Bayesian network, since a Markov network names no causes");
    }
    int variable = network.variable(name);
    double[] certain = new double[network.states(variable)];
    certain[network.state(variable, state)] = 1;
    List<Factor> tables = new ArrayList<>(network.factors());
    tables.set(variable, Factor.of(new int[] {variable}, certain));
    return new Network(network.variables(), tables, true);
  }

  static Network withLikelihood(Network network, String name, double[] weights) {
    int variable = network.variable(name);
    if (weights.length != network.states(variable)
        || !Arrays.stream(weights).allMatch(weight -> weight >= 0 && Double.isFinite(weight))
        || Arrays.stream(weights).allMatch(weight -> weight == 0)) {
      throw new InputException(
          "a likelihood of %s needs a weight for each of its states (%s), none negative and not all 0"
              .formatted(
                  Messages.quoted(name),
                  Messages.listed(network.variables().columns().get(variable).stateNames())));
    }
    List<Factor> factors = new ArrayList<>(network.factors());
    factors.add(Factor.of(new int[] {variable}, weights));
    return new Network(network.variables(), factors, false);
  }
}
