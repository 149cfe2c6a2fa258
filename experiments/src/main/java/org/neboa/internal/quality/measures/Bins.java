package org.neboa.internal.quality.measures;

import java.util.Arrays;
import java.util.Locale;
import java.util.stream.IntStream;
import org.neboa.api.Column;

/** A few groups of one column's values, over which pairs of columns are counted. */
public final class Bins {
  private static final int MOST = 8;

  private final Column column;

  /** The commonest labels' codes, or the highest number in each group but the last. */
  private final double[] marks;

  /** Numbers are cut at the training rows' quantiles. Labels past the commonest share a group. */
  public Bins(Column column, double[] training) {
    this.column = column;
    if (column.isNumeric()) {
      double[] sorted = Arrays.stream(training).filter(Double::isFinite).sorted().toArray();
      double[] distinct = Arrays.stream(sorted).distinct().limit(MOST + 1).toArray();
      marks =
          distinct.length <= MOST
              ? Arrays.copyOf(distinct, Math.max(0, distinct.length - 1))
              : IntStream.range(1, MOST)
                  .mapToDouble(i -> sorted[(i * sorted.length - 1) / MOST])
                  .distinct()
                  .toArray();
    } else {
      marks = Ranks.commonest(training).stream().limit(MOST).mapToDouble(x -> x).sorted().toArray();
    }
  }

  /** A group for each mark, one for the rest and one for blanks. */
  public int count() {
    return marks.length + 2;
  }

  public int[] of(double[] cells) {
    return Arrays.stream(cells).mapToInt(this::of).toArray();
  }

  private int of(double cell) {
    if (Double.isNaN(cell)) {
      return marks.length + 1;
    }
    int found = Arrays.binarySearch(marks, cell);
    return found >= 0 ? found : column.isNumeric() ? -found - 1 : marks.length;
  }

  public String name(int bin) {
    if (bin > marks.length) {
      return "(blank)";
    }
    if (!column.isNumeric() || marks.length == 0) {
      return bin < marks.length ? column.spell(marks[bin]) : "(other)";
    }
    return bin < marks.length ? "\u2264 " + brief(marks[bin]) : "> " + brief(marks[bin - 1]);
  }

  private String brief(double number) {
    String text = column.spell(number);
    return text.length() > 10 && column.notation().time().isEmpty()
        ? String.format(Locale.ROOT, "%.4g", number)
        : text;
  }
}
