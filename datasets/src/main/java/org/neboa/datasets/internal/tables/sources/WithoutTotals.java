package org.neboa.datasets.internal.tables.sources;

import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.LongPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.tables.cells.BatchSource;
import org.neboa.datasets.internal.tables.cells.Cells;
import org.neboa.datasets.internal.tables.cells.SourceLayout;
import org.neboa.datasets.internal.tables.cells.StoredType;
import org.neboa.datasets.internal.tables.cells.TextRows;

/**
 * A file's rows without its totals, which a model would fit as extreme outliers. "Total" may be a
 * label and a number may be a sum by chance, so neither is enough, and a row in doubt stays.
 */
final class WithoutTotals implements BatchSource {
  private static final Pattern TOTAL =
      Pattern.compile(
          "(?iU)\\b((sub-?)?totaa?l(s|e|es|t)?|\\w*summe|sum|summ?a|somme|soma|\\w*gesamt\\w*|\\w*ergebnis|^all$|^overall$|razem|\u0438\u0442\u043e\u0433\u043e|\u0432\u0441\u0435\u0433\u043e)\\b|[\u5408\u5c0f\u7dcf\u603b][\u8a08\u8ba1]");
  private static final Pattern STATISTIC =
      Pattern.compile("(?i)^(average|avg|mean|median|min|max|minimum|maximum|count):?$");

  private static final Pattern SENTENCE = Pattern.compile(": |(\\s\\S+){3}");

  /** No row of data is a sum that holds the largest number of its column this many times. */
  private static final int CERTAIN_SIZE = 10;

  /** With fewer rows, a number is too often their sum or their mean by chance. */
  private static final int FEW_ROWS = 5;

  private static final int MAX_AHEAD = 1000;
  private static final int MAX_STRIDE = 1 << 16;

  private final BatchSource source;
  private final LongPredicate isFormulas;
  private final Consumer<String> notes;
  private final int width;
  private final ColumnSums sums;
  private final List<String> skipped = new ArrayList<>();

  /** The block that is being read; between reads, the rows that were looked at too early. */
  private TextRows rows;

  /** How many rows are tried at once. It doubles until one of them needs a closer look. */
  private int stride = 1;

  private boolean followsTotals;
  private boolean ended;

  /** {@code isFormulas} tells the lines whose numbers are all formulas over their own columns. */
  WithoutTotals(BatchSource source, LongPredicate isFormulas, Consumer<String> notes) {
    this.source = source;
    this.isFormulas = isFormulas;
    this.notes = notes;
    this.width = source.layout().width();
    this.sums = new ColumnSums(width);
    this.rows = new TextRows(source.layout());
  }

  @Override
  public SourceLayout layout() {
    return source.layout();
  }

  @Override
  public boolean isReady() {
    return rows.size() > 0 || ended || source.isReady();
  }

  @Override
  public boolean read(TextRows into, int most) throws IOException {
    int first = into.size();
    TextRows ahead = rows;
    if (ahead.size() > 0) {
      into.addAll(ahead, IntStream.range(0, ahead.size()));
    } else if (ended || !source.read(into, most)) {
      ended = true;
      if (!skipped.isEmpty()) {
        notes.accept("Skipped " + Messages.listed(skipped) + " as totals.");
      }
      return false;
    }
    rows = into;
    int end = first + Math.min(most, into.size() - first);
    BitSet totals = new BitSet();
    for (int row = passData(first, end); row < end; row = passData(row + 1, end)) {
      totals.set(row, judge(row));
    }
    rows = into.size() > end || ahead.size() > 0 ? into.cut(end) : ahead;
    if (!totals.isEmpty()) {
      int from = totals.nextSetBit(0);
      TextRows rest = into.cut(from);
      into.addAll(rest, IntStream.range(0, rest.size()).filter(row -> !totals.get(from + row)));
    }
    return true;
  }

  /**
   * Counts rows as data up to the first that could be totals: it follows some, or has a sum or
   * formulas, or only statistics come from it on. Returns that row, or else {@code end}.
   */
  private int passData(int from, int end) {
    int row = from;
    while (row < end && !followsTotals) {
      int last = row + Math.min(stride, end - row);
      int stop = last;
      while (stop > row && isNamed(stop - 1, STATISTIC)) {
        stop--;
      }
      row = sums.addUntilSum(rows, row, firstFormulas(row, stop));
      stride = row < last ? 1 : Math.min(2 * stride, MAX_STRIDE);
      if (row < last) {
        break;
      }
    }
    return row;
  }

  private int firstFormulas(int from, int to) {
    int row = from;
    while (row < to && !isFormulas.test(rows.line(row))) {
      row++;
    }
    return row;
  }

  /** Whether a row is totals. If not, it is counted as data. */
  private boolean judge(int row) throws IOException {
    ColumnSums.Match match = sums.compare(rows, row);
    followsTotals = isTotals(row, match);
    if (followsTotals) {
      skipped.add(rows.place(row));
      sums.endGroup();
      return true;
    }
    boolean hasSums = match.terms() >= FEW_ROWS - 1 && match.size() > 1;
    if (hasSums && (isNamed(row, TOTAL) || (match.isAllSummary() && isLast(row)))) {
      String advice = " holds the sums of the lines above it; if it is a row of totals, remove it.";
      notes.accept(StringUtils.capitalize(rows.place(row)) + advice);
    }
    sums.add(rows, row, row + 1);
    return false;
  }

  private boolean isTotals(int row, ColumnSums.Match match) throws IOException {
    if (match.size() >= CERTAIN_SIZE
        && (count(i -> TOTAL.matcher(rows.raw(i).text(row)).find()) > 0
            || (match.isAllSummary() && hasOnlyCaption(row)))) {
      return true;
    }
    boolean hasFormulas = isFormulas.test(rows.line(row));
    if ((hasFormulas && isNamed(row, TOTAL))
        || (followsTotals && isAfterword(row) && isLast(row))) {
      return true;
    }
    boolean isSums = match.terms() > 0 && match.isAllSummary();
    if (isSums && (isNamed(row, TOTAL) || (hasFormulas && hasOnlyCaption(row)))) {
      return !skipped.isEmpty() || (match.terms() > 1 && isLast(row)) || isBorneOut(row);
    }
    // "Average" may be a grade, and a formula may have filled a blank with the mean.
    return (hasFormulas || match.isAllSummary())
        && sums.rows() >= (hasFormulas ? 2 : 4 * FEW_ROWS)
        && isNamed(row, STATISTIC)
        && hasOnlyCaption(row)
        && isLast(row);
  }

  /** Whether a row is there, or has arrived and can be read. */
  private boolean has(int row) throws IOException {
    while (rows.size() <= row && !ended && source.isReady()) {
      ended = !source.read(rows, 1);
    }
    return row < rows.size();
  }

  /** Whether only further statistics follow. */
  private boolean isLast(int row) throws IOException {
    int next = row + 1;
    for (; next <= row + MAX_AHEAD && has(next); next++) {
      if (!isNamed(next, STATISTIC) && !(followsTotals && isAfterword(next))) {
        return false;
      }
    }
    return ended && next == rows.size();
  }

  /** Whether the next row that is called a total is one of the rows from here, as in subtotals. */
  private boolean isBorneOut(int row) throws IOException {
    for (int next = row + 1; next <= row + MAX_AHEAD && has(next); next++) {
      if (isNamed(next, TOTAL)) {
        ColumnSums group = new ColumnSums(width);
        group.add(rows, row + 1, next);
        ColumnSums.Match match = group.compare(rows, next);
        return match.terms() > 1 && match.isAllSummary();
      }
    }
    return false;
  }

  /** A statistic, or a sentence on its own. A lone name may be a row with blanks. */
  private boolean isAfterword(int row) {
    return isNamed(row, STATISTIC)
        || (count(i -> !rows.raw(i).text(row).isEmpty()) == 1 && isNamed(row, SENTENCE));
  }

  private boolean isNamed(int row, Pattern name) {
    return count(i -> sums.isNewText(rows, row, i) && name.matcher(rows.raw(i).text(row)).find())
        > 0;
  }

  /** Whether all that it has besides numbers is at most one text, which no row of data has. */
  private boolean hasOnlyCaption(int row) {
    IntPredicate isReadable = i -> rows.raw(i).form(row).type != StoredType.UNREADABLE;
    long texts = count(isReadable.and(i -> Cells.isWord(rows.raw(i).text(row))));
    return texts == 0 || (texts == 1 && count(i -> sums.isNewText(rows, row, i)) > 0);
  }

  private long count(IntPredicate column) {
    return IntStream.range(0, width).filter(column).count();
  }
}
