package org.neboa.domain.internal.families.privatenet;

import java.util.Arrays;
import org.neboa.api.network.Network;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.internal.math.Tally;
import org.neboa.domain.internal.math.Vectors;

/** Draws from a Bayesian network a variable at a time, for many rows at once. */
final class ForwardSamples {
  private ForwardSamples() {}

  /** As {@code [variable][row]}. */
  static int[][] of(Network network, int rows, Randomness randomness) {
    int[] sizes = Vectors.ints(network.size(), network::states);
    int[][] states = new int[sizes.length][rows];
    for (int v : network.topologicalOrder()) {
      double[] p = Arrays.stream(network.factors().get(v).logValues()).map(Math::exp).toArray();
      int[] lines = Tally.cells(states, sizes, network.parents(v), rows);
      double[] u = randomness.branch(v).uniforms(rows);
      for (int r = 0; r < rows; r++) {
        int state = 0;
        for (double left = u[r] - p[lines[r] * sizes[v]];
            left > 0 && state < sizes[v] - 1;
            left -= p[lines[r] * sizes[v] + state]) {
          state++;
        }
        states[v][r] = state;
      }
    }
    return states;
  }
}
