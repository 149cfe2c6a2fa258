package org.neboa.datasets.internal.tables.sources;

import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.neboa.datasets.internal.tables.cells.Cells;
import org.neboa.datasets.internal.tables.cells.RawColumn;
import org.neboa.datasets.internal.tables.cells.TextRows;

/** What a table's columns have added up to so far, and how a further row compares with that. */
final class ColumnSums {
  /**
   * How a row's numbers compare with the rows above.
   *
   * @param terms the most numbers other than 0 of which one of them is the sum
   * @param size the most times that such a sum holds the largest number of its column
   * @param isAllSummary whether each is its column's sum, count, mean, least or greatest
   */
  record Match(long terms, double size, boolean isAllSummary) {}

  /** Sums are often shown rounded. */
  private static final double TOLERANCE = 1e-3;

  private static final int FIRST_ROWS = 1000;
  private static final int MAX_KNOWN = 100;
  private static final int MAX_GROUPS = 256;

  /**
   * A column's numbers as they read with one decimal mark. The starts are the sum and the terms at
   * the top, and then at each subtotal, the latest first.
   */
  @SuppressWarnings("ArrayRecordComponent") // Tallies that are equal share their starts.
  private record Tally(
      double sum, long terms, long count, double least, double greatest, double[][] starts) {
    static final Tally NONE =
        new Tally(0, 0, 0, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, new double[1][2]);

    /** Adds a range of rows, or stops at one that is a sum of earlier ones and passes a test. */
    Tally plus(RawColumn cells, char decimal, int from, int to, IntPredicate stopsAtSum) {
      double total = sum;
      double min = least;
      double max = greatest;
      int numbers = 0;
      int zeros = 0;
      for (int row = from; row < to; row++) {
        double value = cells.number(row, decimal);
        if (Double.isFinite(value)) {
          if (start(value, total) >= 0 && value != 0 && stopsAtSum.test(row)) {
            break;
          }
          total += value;
          numbers++;
          zeros += value == 0 ? 1 : 0;
          min = value < min ? value : min;
          max = value > max ? value : max;
        }
      }
      return new Tally(total, terms + numbers - zeros, count + numbers, min, max, starts);
    }

    /** The index of the start from which a value is the sum, or -1. */
    private int start(double value, double total) {
      for (int i = 0; i < starts.length; i++) {
        if (Math.abs(total - starts[i][0] - value) <= TOLERANCE * Math.abs(value)) {
          return i;
        }
      }
      return -1;
    }

    /** Of how many terms a value is the sum, or -1. */
    long termsOf(double value) {
      int start = Double.isFinite(value) ? start(value, sum) : -1;
      return start < 0 ? -1 : value == 0 ? 0 : terms - (long) starts[start][1];
    }

    boolean isStatistic(double value) {
      // A mean is often shown with a decimal or two.
      boolean isMean = Math.abs(value - sum / (double) count) <= 5 * TOLERANCE * (greatest - least);
      return value == least || value == greatest || value == (double) count || isMean;
    }

    Tally withGroupEnded() {
      double[] here = {sum, (double) terms};
      double[][] more = ArrayUtils.insert(1, ArrayUtils.subarray(starts, 0, 1 + MAX_GROUPS), here);
      return new Tally(sum, terms, count, least, greatest, more);
    }
  }

  /** For each column, its tally with a decimal point, and then the one with a comma. */
  private Tally[] tallies;

  /** The first different cells of each column. */
  private final List<Set<String>> known;

  /** The columns whose first rows had words and no number, so they need not be read further. */
  private final BitSet areText = new BitSet();

  private long rows;

  ColumnSums(int width) {
    tallies = Collections.nCopies(2 * width, Tally.NONE).toArray(Tally[]::new);
    known = Stream.<Set<String>>generate(HashSet::new).limit(width).toList();
  }

  Match compare(TextRows block, int row) {
    long most = 0;
    double size = 0;
    boolean isAllSummary = true;
    for (int i = areText.nextClearBit(0); i < known.size(); i = areText.nextClearBit(i + 1)) {
      boolean isNumber = block.raw(i).form(row).isNumber();
      boolean isSummary = !isNumber;
      for (int mark = 0; mark < 2 && isNumber; mark++) {
        Tally tally = tallies[2 * i + mark];
        double value = block.raw(i).number(row, mark == 0 ? '.' : ',');
        // Once the row is no summary, only a number past all earlier ones can matter.
        boolean matters = isAllSummary || value > tally.greatest || value < tally.least;
        long terms = matters ? tally.termsOf(value) : -1;
        if (terms > 0) {
          most = Math.max(most, terms);
          size = Math.max(size, Math.abs(value) / Math.max(tally.greatest, -tally.least));
        }
        isSummary |= terms >= 0 || (isAllSummary && tally.isStatistic(value));
      }
      isAllSummary &= isSummary;
    }
    return new Match(most, size, isAllSummary);
  }

  /** Counts a range of rows as data, up to the first with a sum, and returns where it stopped. */
  int addUntilSum(TextRows block, int from, int to) {
    AtomicInteger end = new AtomicInteger(to);
    Tally[] all = added(block, from, to, row -> end.accumulateAndGet(row, Math::min) <= row);
    if (end.get() < to) {
      add(block, from, end.get());
    } else {
      keep(all, block, from, to);
    }
    return end.get();
  }

  /** Counts a range of rows as data. */
  void add(TextRows block, int from, int to) {
    keep(added(block, from, to, row -> false), block, from, to);
  }

  /** Lets a later sum also start from here. */
  void endGroup() {
    for (int i = 0; i < tallies.length; i += 2) {
      boolean areAlike = tallies[i].equals(tallies[i + 1]);
      tallies[i] = tallies[i].withGroupEnded();
      tallies[i + 1] = areAlike ? tallies[i] : tallies[i + 1].withGroupEnded();
    }
  }

  long rows() {
    return rows;
  }

  /** Whether a cell is a word that the rows of data have not shown in its column. */
  boolean isNewText(TextRows block, int row, int column) {
    String cell = block.raw(column).form(row).isNumber() ? "" : block.raw(column).text(row);
    return !Cells.isBlank(cell) && !known.get(column).contains(cell);
  }

  private Tally[] added(TextRows block, int from, int to, IntPredicate stopsAtSum) {
    Tally[] after = tallies.clone();
    IntConsumer add =
        i -> {
          RawColumn cells = block.raw(i);
          Tally comma = tallies[2 * i + 1];
          boolean differs = cells.hasDecimalCommas() || !tallies[2 * i].equals(comma);
          after[2 * i] = tallies[2 * i].plus(cells, '.', from, to, stopsAtSum);
          after[2 * i + 1] = differs ? comma.plus(cells, ',', from, to, stopsAtSum) : after[2 * i];
        };
    IntStream columns = TextRows.indices(known.size(), to - from);
    columns.filter(i -> block.raw(i).hasNumbers() && !areText.get(i)).forEach(add);
    return after;
  }

  private void keep(Tally[] after, TextRows block, int from, int to) {
    tallies = after;
    int early = (int) Math.min(to - from, FIRST_ROWS - rows);
    for (int i = 0; i < known.size() && early > 0; i++) {
      Set<String> cells = known.get(i);
      for (int row = from; row < from + early && cells.size() < MAX_KNOWN; row++) {
        cells.add(block.raw(i).text(row));
      }
      if (rows + early == FIRST_ROWS) {
        boolean hasNumber = tallies[2 * i].count + tallies[2 * i + 1].count > 0;
        areText.set(i, !hasNumber && cells.stream().anyMatch(Cells::isWord));
      }
    }
    rows += to - from;
  }
}
