package org.neboa.datasets.internal.tables.sources;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.LongPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.tables.cells.Cells;
import org.neboa.datasets.internal.tables.cells.Line;
import org.neboa.datasets.internal.tables.cells.RowSource;
import org.neboa.datasets.internal.tables.cells.StoredType;

/**
 * A file's rows without its totals, which a model would fit as extreme outliers. "Total" may be a
 * label and a number may be a sum by chance, so neither is enough, and a row in doubt stays.
 */
final class WithoutTotals extends ForwardingSource {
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

  private final LongPredicate isFormulas;
  private final Consumer<String> notes;
  private final int width;
  private final ColumnSums sums;
  private final List<Line> ahead = new ArrayList<>();
  private final List<String> skipped = new ArrayList<>();
  private @Nullable Line ready;
  private boolean followsTotals;
  private boolean ended;

  /** {@code isFormulas} tells the lines whose numbers are all formulas over their own columns. */
  WithoutTotals(RowSource rows, LongPredicate isFormulas, Consumer<String> notes) {
    super(rows);
    this.isFormulas = isFormulas;
    this.notes = notes;
    this.width = rows.unnamed() + rows.names().width();
    this.sums = new ColumnSums(width);
  }

  @Override
  public @Nullable Line next() throws IOException {
    while (ready == null && has(0, true)) {
      take();
    }
    if (ready == null && !skipped.isEmpty()) {
      notes.accept("Skipped " + Messages.listed(skipped) + " as totals.");
    }
    Line line = ready;
    ready = null;
    return line;
  }

  @Override
  public boolean isReady() throws IOException {
    while (ready == null && has(0, false)) {
      take();
    }
    return ready != null || ended;
  }

  /** Whether there is a line this far ahead. */
  private boolean has(int index, boolean waits) throws IOException {
    while (ahead.size() <= index && !ended && (waits || rows.isReady())) {
      Line line = rows.next();
      ended = line == null;
      if (line != null) {
        ahead.add(line);
      }
    }
    return index < ahead.size();
  }

  private void take() throws IOException {
    Line line = ahead.remove(0);
    if (sums.addIfBits(line)) {
      followsTotals = false;
      ready = line;
      return;
    }
    ColumnSums.Match match = sums.compare(line);
    followsTotals = match.hasNewCell() && isTotals(line, match);
    if (followsTotals) {
      skipped.add(place(line.number()));
      sums.endGroup();
      return;
    }
    if (match.terms() >= FEW_ROWS - 1
        && match.size() > 1
        && (isNamed(line, TOTAL) || (match.isAllSummary() && isLast()))) {
      notes.accept(
          StringUtils.capitalize(place(line.number()))
              + " holds the sums of the lines above it; if it is a row of totals, remove it.");
    }
    sums.add();
    ready = line;
  }

  private boolean isTotals(Line line, ColumnSums.Match match) throws IOException {
    if (match.size() >= CERTAIN_SIZE
        && (count(i -> TOTAL.matcher(line.cell(i)).find()) > 0
            || (match.isAllSummary() && hasOnlyCaption(line)))) {
      return true;
    }
    boolean hasFormulas = isFormulas.test(line.number());
    if ((hasFormulas && isNamed(line, TOTAL)) || (followsTotals && isAfterword(line) && isLast())) {
      return true;
    }
    if (match.terms() > 0
        && match.isAllSummary()
        && (isNamed(line, TOTAL) || (hasFormulas && hasOnlyCaption(line)))) {
      return !skipped.isEmpty() || (match.terms() > 1 && isLast()) || isBorneOut();
    }
    // "Average" may be a grade, and a formula may have filled a blank with the mean.
    return (hasFormulas || match.isAllSummary())
        && sums.rows() >= (hasFormulas ? 2 : 4 * FEW_ROWS)
        && isNamed(line, STATISTIC)
        && hasOnlyCaption(line)
        && isLast();
  }

  /** Whether only further statistics follow. */
  private boolean isLast() throws IOException {
    int index = 0;
    for (; index < MAX_AHEAD && has(index, false); index++) {
      if (!isNamed(ahead.get(index), STATISTIC)
          && !(followsTotals && isAfterword(ahead.get(index)))) {
        return false;
      }
    }
    return ended && index == ahead.size();
  }

  /** Whether the next row that is called a total is one of the rows from here, as in subtotals. */
  private boolean isBorneOut() throws IOException {
    ColumnSums group = new ColumnSums(width);
    for (int index = 0; index < MAX_AHEAD && has(index, false); index++) {
      Line line = ahead.get(index);
      ColumnSums.Match match = group.compare(line);
      if (isNamed(line, TOTAL)) {
        return match.terms() > 1 && match.isAllSummary();
      }
      group.add();
    }
    return false;
  }

  /** A statistic, or a sentence on its own. A lone name may be a row with blanks. */
  private boolean isAfterword(Line line) {
    return isNamed(line, STATISTIC) || (line.filledCells() == 1 && isNamed(line, SENTENCE));
  }

  private boolean isNamed(Line line, Pattern name) {
    return count(i -> sums.isNewText(line, i) && name.matcher(line.cell(i)).find()) > 0;
  }

  /** Whether all that it has besides numbers is at most one text, which no row of data has. */
  private boolean hasOnlyCaption(Line line) {
    long texts = count(i -> Cells.isWord(line.cell(i)) && line.type(i) != StoredType.UNREADABLE);
    return texts == 0 || (texts == 1 && count(i -> sums.isNewText(line, i)) > 0);
  }

  private long count(IntPredicate column) {
    return IntStream.range(0, width).filter(column).count();
  }
}
