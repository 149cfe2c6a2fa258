package org.neboa.internal.report;

import java.math.RoundingMode;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.hipparchus.util.Precision;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;

/** Equal bins along a column of numbers. */
record Axis(double from, double width, int bins) {
  /** The share of rows left out at each end, lest a few outliers squeeze the rest into one bin. */
  private static final double TAIL = 0.002;

  private static final int MOST_BINS = 40;

  /**
   * Bins over most of the values. Their width is a multiple of the usual gap between values, so
   * that rounded data shows no false peaks.
   */
  static Axis over(Table rows, int column) {
    double[] sorted = rows.known(column).sorted().toArray();
    if (sorted.length == 0) {
      String name = Messages.quoted(rows.schema().names().get(column));
      throw new InputException("the column " + name + " is empty, so it cannot be drawn");
    }
    int cut = (int) (TAIL * sorted.length);
    double low = sorted[cut];
    double span = sorted[sorted.length - 1 - cut] - low;
    DoubleStream steps =
        IntStream.range(1, sorted.length).mapToDouble(i -> sorted[i] - sorted[i - 1]);
    double[] gaps = steps.filter(gap -> gap > 0).sorted().toArray();
    double usualGap = gaps.length == 0 ? Math.max(Math.abs(low), 1) / 100 : gaps[gaps.length / 2];
    double step = rows.schema().columns().get(column).type() == Column.Type.INTEGER ? 1 : usualGap;
    int wanted = (int) Math.min(MOST_BINS, 2 * Math.sqrt(sorted.length));
    double width = step * Math.max(1, Math.ceil(span / wanted / step));
    int margin = 2;
    int bins = (int) ((span + step / 2) / width) + 1 + 2 * margin;
    return new Axis(low - step / 2 - margin * width, width, bins);
  }

  double to() {
    return from + bins * width;
  }

  /** Rounded to six digits of the width, as they may be labels. Adding zero turns -0 into 0. */
  double[] edges() {
    int decimals = (int) Math.ceil(6 - Math.log10(width));
    return IntStream.rangeClosed(0, bins)
        .mapToDouble(i -> Precision.round(from + i * width, decimals, RoundingMode.HALF_EVEN) + 0.0)
        .toArray();
  }

  /** The density in each bin. The last is repeated, so that every edge has a height. */
  double[] densities(Table rows, int column) {
    double[] values = rows.known(column).toArray();
    double[] heights = new double[bins + 1];
    for (double x : values) {
      if (x >= from && x < to()) {
        heights[Math.min(bins - 1, (int) ((x - from) / width))] += 1 / width / values.length;
      }
    }
    heights[bins] = heights[bins - 1];
    return heights;
  }

  /** Evenly spread values that the column can hold. */
  double[] points(int count, Column column) {
    DoubleStream even =
        IntStream.range(0, count).mapToDouble(i -> from + (to() - from) * i / (count - 1));
    boolean isWhole = column.type() == Column.Type.INTEGER;
    return isWhole ? even.map(x -> Math.rint(x) + 0.0).distinct().toArray() : even.toArray();
  }
}
