package org.neboa.api.network;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.neboa.api.Column;
import org.neboa.api.InputException;

/** Standard Markov networks. A grid's variables are named {@code row_column}, from 0. */
public final class Networks {
  private Networks() {}

  /** {@code E(s) = -coupling sum_neighbours s_i s_j - field sum_i s_i}, over the spins -1 and 1. */
  public static Network ising(int rows, int columns, double coupling, double field) {
    double[] pair = {-coupling, coupling, coupling, -coupling};
    return grid(rows, columns, new String[] {"-1", "1"}, new double[] {field, -field}, pair);
  }

  /** {@code E(s) = -coupling sum_neighbours [s_i = s_j]}, over states from 0. */
  public static Network potts(int rows, int columns, int states, double coupling) {
    if (states < 1 || states > Column.MAX_LABELS) {
      throw new InputException("a variable has from 1 to " + Column.MAX_LABELS + " states");
    }
    String[] names = IntStream.range(0, states).mapToObj(Integer::toString).toArray(String[]::new);
    double[] pair = new double[states * states];
    Arrays.setAll(pair, cell -> cell / states == cell % states ? -coupling : 0);
    return grid(rows, columns, names, new double[states], pair);
  }

  /**
   * The fully visible Boltzmann machine, {@code E(x) = -b . x - sum_{i<j} W_ij x_i x_j}, over bits
   * x0, x1...
   */
  public static Network boltzmann(double[] biases, double[][] weights) {
    NetworkBuilder builder = Network.builder();
    if (weights.length != biases.length
        || Arrays.stream(weights).anyMatch(row -> row.length != biases.length)) {
      throw new InputException("the weights must be a square matrix with a row for each bias");
    }
    for (int j = 0; j < biases.length; j++) {
      builder.variable("x" + j, "0", "1").energy(List.of("x" + j), 0, -biases[j]);
      for (int i = 0; i < j; i++) {
        if (weights[j][i] != 0 && weights[j][i] != weights[i][j]) {
          throw new InputException(
              "the weights must be symmetric, or given above the diagonal only");
        }
        if (weights[i][j] != 0) {
          builder.energy(List.of("x" + i, "x" + j), 0, 0, 0, -weights[i][j]);
        }
      }
    }
    return builder.build();
  }

  private static Network grid(int rows, int columns, String[] states, double[] own, double[] pair) {
    NetworkBuilder builder = Network.builder();
    for (int row = 0; row < rows; row++) {
      for (int column = 0; column < columns; column++) {
        String name = row + "_" + column;
        builder.variable(name, states).energy(List.of(name), own);
        if (column > 0) {
          builder.energy(List.of(row + "_" + (column - 1), name), pair);
        }
        if (row > 0) {
          builder.energy(List.of((row - 1) + "_" + column, name), pair);
        }
      }
    }
    return builder.build();
  }
}
