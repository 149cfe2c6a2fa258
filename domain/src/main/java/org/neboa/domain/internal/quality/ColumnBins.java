package org.neboa.domain.internal.quality;

import java.util.Arrays;
import java.util.Locale;
import java.util.stream.IntStream;
import org.neboa.api.Column;
import org.neboa.api.Table;
import org.neboa.domain.internal.codecs.ValueCounts;
import org.neboa.domain.internal.math.Binning;
import org.neboa.domain.internal.math.Vectors;

/** A few groups of one column's values, over which pairs of columns are counted. */
public final class ColumnBins {
  private static final int MOST = 8;

  private final Column column;
  private final Binning binning;

  /** Numbers are cut at the training rows' quantiles. Labels past the commonest share a group. */
  public ColumnBins(Table train, int index) {
    this.column = train.schema().columns().get(index);
    ValueCounts known = new ValueCounts(train.known(index));
    double[] marks;
    if (!column.isNumeric()) {
      marks = Vectors.at(known.values, known.commonest(MOST, 1));
    } else if (known.values.length <= MOST) {
      marks = Arrays.copyOf(known.values, Math.max(0, known.values.length - 1));
    } else {
      double[] sorted = train.known(index).sorted().toArray();
      IntStream ranks = IntStream.range(1, MOST).map(i -> (i * sorted.length - 1) / MOST);
      marks = ranks.mapToDouble(rank -> sorted[rank]).distinct().toArray();
    }
    this.binning = new Binning(!column.isNumeric(), marks);
  }

  public int count() {
    return binning.count();
  }

  public int[] of(double[] cells) {
    return Arrays.stream(cells).mapToInt(binning::of).toArray();
  }

  /** How many rows fall in each pair of two columns' bins. The second column's bin runs fastest. */
  public static long[] pairCounts(
      ColumnBins first, int[] inFirst, ColumnBins second, int[] inSecond) {
    int across = second.count();
    long[] counts = new long[first.count() * across];
    for (int row = 0; row < inFirst.length; row++) {
      counts[inFirst[row] * across + inSecond[row]]++;
    }
    return counts;
  }

  public String name(int bin) {
    double[] marks = binning.marks();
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
    boolean isLong = text.length() > 10 && column.notation().time().isEmpty();
    return isLong ? String.format(Locale.ROOT, "%.4g", number) : text;
  }
}
