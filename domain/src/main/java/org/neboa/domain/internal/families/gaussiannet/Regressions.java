package org.neboa.domain.internal.families.gaussiannet;

import java.util.Arrays;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.domain.internal.codecs.Scales;
import org.neboa.domain.internal.math.Covariance;
import org.neboa.domain.internal.math.MatrixEntries;
import org.neboa.domain.internal.math.Vectors;

/** Least-squares regressions of one column on others, from one pass over the rows. */
final class Regressions {
  /** Added to each parent's variance, so that columns which repeat each other can be parents. */
  private static final double RIDGE = 1e-10;

  /** A slope for each parent, and the variance that they leave. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Line(double[] slopes, double variance) {}

  private final int rows;
  private final double minScale;
  private final Scales scales;
  private final double[][] correlations;

  Regressions(Table table, double minScale) {
    this.rows = table.rows();
    this.minScale = minScale;
    this.scales = Scales.of(table);
    this.correlations = new double[table.width()][table.width()];
    for (int r = 0; r < rows; r++) {
      double[] z = table.row(r);
      Arrays.setAll(z, i -> (z[i] - scales.centre(i)) / scales.scale(i));
      for (int i = 0; i < z.length; i++) {
        for (int j = 0; j < z.length; j++) {
          correlations[i][j] += z[i] * z[j] / rows;
        }
      }
    }
  }

  Array means() {
    return Array.vector(Vectors.of(correlations.length, scales::centre));
  }

  Line line(int child, int[] parents) {
    MatrixEntries among = (i, j) -> correlations[parents[i]][parents[j]] + (i == j ? RIDGE : 0);
    double[][] inverse =
        parents.length == 0
            ? new double[0][]
            : Covariance.of(parents.length, among).orElseThrow().inverse();
    double[] slopes = new double[parents.length];
    double left = correlations[child][child];
    for (int i = 0; i < parents.length; i++) {
      for (int j = 0; j < parents.length; j++) {
        slopes[i] += inverse[i][j] * correlations[parents[j]][child];
      }
      left -= slopes[i] * correlations[parents[i]][child];
      slopes[i] *= scales.scale(child) / scales.scale(parents[i]);
    }
    return new Line(
        slopes, Math.max(left, minScale * minScale + RIDGE) * Math.pow(scales.scale(child), 2));
  }

  /** The column's term of BIC, less a constant. */
  double bic(int child, int[] parents) {
    double logVariance = StrictMath.log(line(child, parents).variance);
    return -(rows * logVariance + parents.length * StrictMath.log(rows)) / 2;
  }
}
