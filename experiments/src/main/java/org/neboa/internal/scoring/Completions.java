package org.neboa.internal.scoring;

import java.util.Arrays;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Shape;

/**
 * Rows in which every unseen label is replaced by the model's own labels, in every combination. A
 * model that takes no blanks can sum those cells out through them.
 */
public final class Completions {
  private final Table table;
  private final int[] rowOf;
  private final int rows;

  /** The table starts with one completion of each of the original {@code rows}, in their order. */
  Completions(Table table, int[] rowOf, int rows) {
    this.table = table;
    this.rowOf = rowOf;
    this.rows = rows;
  }

  public Table table() {
    return table;
  }

  /** For each original row, the log of the sum of its completions' densities. */
  public double[] logSums(double[] logDensities) {
    double[] sums = Arrays.copyOf(logDensities, rows);
    for (int i = rows; i < rowOf.length; i++) {
      sums[rowOf[i]] = ComparableScores.logAdd(sums[rowOf[i]], logDensities[i]);
    }
    return sums;
  }

  /** For each original row, the mean of its completions' rows of values, weighted by density. */
  public Array means(Array values, double[] logDensities) {
    int width = values.shape().extent(1);
    double[] sums = logSums(logDensities);
    double[] means = new double[rows * width];
    for (int i = 0; i < rowOf.length; i++) {
      boolean impossible = Double.isInfinite(sums[rowOf[i]]);
      double weight = impossible ? (i < rows ? 1 : 0) : Math.exp(logDensities[i] - sums[rowOf[i]]);
      for (int j = 0; j < width && weight > 0; j++) {
        means[rowOf[i] * width + j] += weight * values.get(i * width + j);
      }
    }
    return Array.of(Shape.of(rows, width), means);
  }
}
