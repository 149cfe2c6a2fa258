package org.neboa.domain.internal.frameworks.tabular;

import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.neboa.api.Table;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.trees.Bins;

/**
 * The order in which a table's columns are drawn. Those that share most information with the others
 * come first. Labels that nearly always have one value come even before them, since a rare class is
 * easier to draw than to tell from its row.
 */
final class ColumnOrder {
  private static final int MOST_ROWS = 2000;
  private static final int LEVELS = 16;

  /** In nats: the entropy of two labels of which one has 9% of the rows. */
  private static final double LOPSIDED = 0.3;

  private ColumnOrder() {}

  static int[] learned(Table train) {
    Table rows = train.spread(MOST_ROWS);
    int width = rows.width();
    List<int[]> levels = Vectors.list(width, i -> levels(rows.column(i)));
    double[] shared = new double[width];
    for (int i = 0; i < width; i++) {
      for (int j = 0; j < i; j++) {
        double information = information(levels.get(i), levels.get(j));
        shared[i] += information;
        shared[j] += information;
      }
    }
    List<Boolean> early =
        Vectors.list(
            width,
            i ->
                rows.schema().columns().get(i).hasStates()
                    && information(levels.get(i), levels.get(i)) < LOPSIDED);
    Comparator<Integer> order =
        Comparator.<Integer, Boolean>comparing(early::get).thenComparing(i -> shared[i]);
    return IntStream.range(0, width).boxed().sorted(order.reversed()).mapToInt(i -> i).toArray();
  }

  private static int[] levels(double[] cells) {
    byte[] bins = Bins.feature(cells, LEVELS - 1);
    return Vectors.ints(cells.length, r -> bins[r]);
  }

  /** Mutual information, less what independent columns would show (Miller 1955). */
  private static double information(int[] a, int[] b) {
    double[] joint = new double[LEVELS * LEVELS];
    double[] ofA = new double[LEVELS];
    double[] ofB = new double[LEVELS];
    for (int r = 0; r < a.length; r++) {
      joint[a[r] * LEVELS + b[r]]++;
      ofA[a[r]]++;
      ofB[b[r]]++;
    }
    return Math.max(0, entropy(ofA, a.length) + entropy(ofB, a.length) - entropy(joint, a.length));
  }

  private static double entropy(double[] counts, int total) {
    double sum = 0;
    for (double count : counts) {
      sum += count == 0 ? 0 : 0.5 - count * StrictMath.log(count / total);
    }
    return (sum - 0.5) / total;
  }
}
