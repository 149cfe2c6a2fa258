package org.neboa.domain.internal.families.gmm;

import java.util.Arrays;
import java.util.function.UnaryOperator;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.domain.internal.codecs.Scales;

/** What {@link Scales#of} would give for rows that lie in parts, and their total weight. */
record ColumnMoments(Scales scales, double weight) {
  private static final String ORIGIN = "origin";

  static ColumnMoments of(Table sample, UnaryOperator<Named<Array>> total) {
    // About one of its own cells, a constant column's moments are exactly 0.
    double[] origin = new double[sample.width()];
    Arrays.setAll(origin, i -> sample.known(i).findFirst().orElse(0));
    Named<Array> moments = total.apply(Named.of(ORIGIN, Array.vector(origin)));
    double[] centre = new double[origin.length];
    double[] scale = new double[origin.length];
    for (int i = 0; i < origin.length; i++) {
      double known = Math.max(Double.MIN_NORMAL, moments.get("known").get(i));
      double shift = moments.get("first").get(i) / known;
      double variance = moments.get("second").get(i) / known - shift * shift;
      centre[i] = origin[i] + shift;
      scale[i] = variance > 0 ? Math.sqrt(variance) : Scales.ofConstant(origin[i]);
    }
    return new ColumnMoments(new Scales(centre, scale), moments.get("weight").get(0));
  }

  static boolean areAskedFor(Named<Array> question) {
    return question.has(ORIGIN);
  }

  /** Over each column's known cells, the weighted sums of 1, d and d^2, with d = x - origin. */
  static Named<Array> sums(Named<Array> question, WeightedRows part) {
    Table rows = part.rows();
    Array origin = question.get(ORIGIN);
    double[][] sums = new double[3][rows.width()];
    double weight = 0;
    for (int row = 0; row < rows.rows(); row++) {
      double w = part.weights().applyAsDouble(row);
      weight += w;
      for (int i = 0; i < rows.width(); i++) {
        double d = rows.get(row, i) - origin.get(i);
        if (!Double.isNaN(d)) {
          sums[0][i] += w;
          sums[1][i] += w * d;
          sums[2][i] += w * d * d;
        }
      }
    }
    return Named.of("weight", Array.vector(weight))
        .with("known", Array.vector(sums[0]))
        .with("first", Array.vector(sums[1]))
        .with("second", Array.vector(sums[2]));
  }
}
