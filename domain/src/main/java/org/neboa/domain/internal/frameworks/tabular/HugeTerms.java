package org.neboa.domain.internal.frameworks.tabular;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import org.neboa.api.internal.binding.CellException;
import org.neboa.domain.internal.frameworks.tabular.columns.Offset;
import org.neboa.domain.internal.math.Vectors;

/** Numbers so large that a sum of them, counted in rounding steps, would overflow. */
final class HugeTerms {
  private static final double MOST_STEPS = 1e300;

  private final TableCodec codec;

  /** The columns of each sum or other equation, with its total. */
  private final List<int[]> sums = new ArrayList<>();

  private final double[] limits;

  HugeTerms(TableCodec codec) {
    this.codec = codec;
    this.limits = Vectors.filled(codec.schema.width(), Double.POSITIVE_INFINITY);
    codec.columns.stream()
        .filter(total -> !total.offset().equals(Offset.NONE))
        .forEach(total -> sums.add(codec.withTerms(total.column()).toArray()));
    codec.equations.forEach(equation -> sums.add(Ints.toArray(equation.columns())));
    for (int[] sum : sums) {
      DoubleStream steps =
          Arrays.stream(sum).mapToDouble(i -> codec.columns.get(i).rounding().value(1));
      double limit = MOST_STEPS * steps.reduce(1, Math::min);
      Arrays.stream(sum).forEach(i -> limits[i] = Math.min(limits[i], limit));
    }
  }

  /** Such a cell scores as the largest that can be added, which is unlikely enough. */
  double clamped(int column, double cell) {
    return Math.max(-limits[column], Math.min(limits[column], cell));
  }

  /** Refuses to work out the blanks of a sum from a cell that was {@link #clamped}. */
  double[][] solvable(double[][] rows) {
    for (int r = 0; r < rows.length; r++) {
      double[] row = rows[r];
      for (int[] sum : sums) {
        for (int i : sum) {
          if (Math.abs(row[i]) == limits[i]
              && Arrays.stream(sum).anyMatch(other -> Double.isNaN(row[other]))) {
            String reason = "the number is too large for the rest of its sum to be worked out";
            throw new CellException(r, codec.schema.names().get(i), reason);
          }
        }
      }
    }
    return rows;
  }
}
