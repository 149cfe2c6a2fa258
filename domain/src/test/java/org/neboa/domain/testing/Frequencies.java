package org.neboa.domain.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.neboa.api.Column;
import org.neboa.api.Kind;
import org.neboa.api.Table;
import org.neboa.domain.internal.verification.Grid;

/** Compares samples with the masses of a grid, whose reals are pooled into coarser cells. */
final class Frequencies {
  private static final int POOLED = 10;

  /** The most probability that an approximation may put in the wrong cells. */
  private static final double LARGEST_TOTAL_VARIATION = 0.25;

  private Frequencies() {}

  /**
   * Pearson's statistic must lie within five standard deviations of its mean. Against a bound, only
   * the counts on its wrong side add to it.
   */
  static void assertMatch(Table samples, Grid grid, double[] masses, Kind kind) {
    double[] probabilities = new double[coarseCell(grid, grid.rows().row(masses.length - 1)) + 1];
    IntStream.range(0, masses.length)
        .forEach(row -> probabilities[coarseCell(grid, grid.rows().row(row))] += masses[row]);
    int[] counts = new int[probabilities.length];
    IntStream.range(0, samples.rows()).forEach(row -> counts[coarseCell(grid, samples.row(row))]++);
    int draws = Arrays.stream(counts).sum();
    double total = Arrays.stream(probabilities).sum();
    double pearson = 0;
    double totalVariation = 0;
    for (int i = 0; i < counts.length; i++) {
      double expected = draws * probabilities[i] / (kind == Kind.ESTIMATE ? total : 1);
      double excess = counts[i] - expected;
      boolean allowed =
          kind == Kind.APPROXIMATE
              || (kind == Kind.LOWER_BOUND && excess > 0)
              || (kind == Kind.UPPER_BOUND && excess < 0);
      pearson += allowed ? 0 : excess * excess / Math.max(expected, 1);
      totalVariation += Math.abs((double) counts[i] / draws - probabilities[i] / total) / 2;
    }
    long cells =
        Arrays.stream(probabilities).filter(probability -> draws * probability > 0.1).count();
    assertThat(pearson).as("Pearson's statistic").isLessThan(cells + 5 * Math.sqrt(2.0 * cells));
    if (kind != Kind.EXACT) {
      assertThat(totalVariation)
          .as("the total variation distance")
          .isLessThan(LARGEST_TOTAL_VARIATION);
    }
  }

  private static int coarseCell(Grid grid, double[] row) {
    int cell = 0;
    for (int i = row.length - 1; i >= 0; i--) {
      int pooled = grid.rows().schema().columns().get(i).type() == Column.Type.REAL ? POOLED : 1;
      cell =
          cell * (grid.axes().get(i).count() / pooled)
              + Grids.indexOf(grid.axes().get(i), row[i]) / pooled;
    }
    return cell;
  }
}
