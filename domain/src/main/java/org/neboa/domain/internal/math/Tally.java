package org.neboa.domain.internal.math;

import java.util.Arrays;

/** Counts joint states, in rows that are held a variable at a time. */
public final class Tally {
  private Tally() {}

  /** For some of the variables, of which the last changes fastest. */
  public static long[] of(int[][] states, int[] sizes, int[] variables) {
    long[] counts =
        new long[Arrays.stream(variables).map(v -> sizes[v]).reduce(1, Math::multiplyExact)];
    for (int cell : cells(states, sizes, variables, states[variables[0]].length)) {
      counts[cell]++;
    }
    return counts;
  }

  /** Each row's place in the table of those variables. */
  public static int[] cells(int[][] states, int[] sizes, int[] variables, int rows) {
    int[] cells = new int[rows];
    for (int v : variables) {
      int size = sizes[v];
      int[] own = states[v];
      for (int r = 0; r < rows; r++) {
        cells[r] = cells[r] * size + own[r];
      }
    }
    return cells;
  }
}
