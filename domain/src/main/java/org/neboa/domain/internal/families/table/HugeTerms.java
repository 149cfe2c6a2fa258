package org.neboa.domain.internal.families.table;

import java.util.Arrays;
import java.util.List;
import org.neboa.api.CellException;
import org.neboa.domain.internal.codecs.Offset;
import org.neboa.domain.internal.math.Vectors;

/** Numbers so large that a sum of them, counted in rounding steps, would overflow. */
final class HugeTerms {
  private static final double MOST_STEPS = 1e300;

  private final TableCodec codec;

  /** The columns of each sum, with its total. */
  private final List<int[]> sums;

  private final double[] limits;

  HugeTerms(TableCodec codec) {
    this.codec = codec;
    this.sums =
        codec.columns.stream()
            .filter(total -> !total.offset.equals(Offset.NONE))
            .map(total -> codec.withTerms(total.column).toArray())
            .toList();
    this.limits = Vectors.filled(codec.schema.width(), Double.POSITIVE_INFINITY);
    for (int[] sum : sums) {
      double step =
          Arrays.stream(sum)
              .mapToDouble(i -> codec.columns.get(i).rounding.value(1))
              .reduce(1, Math::min);
      Arrays.stream(sum).forEach(i -> limits[i] = Math.min(limits[i], MOST_STEPS * step));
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
            throw new CellException(
                r,
                codec.schema.names().get(i),
                "the number is too large for the rest of its sum to be worked out");
          }
        }
      }
    }
    return rows;
  }
}
