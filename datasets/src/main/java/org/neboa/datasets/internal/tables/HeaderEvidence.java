package org.neboa.datasets.internal.tables;

import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.internal.Messages;

/**
 * Decides whether a file's first row names its columns, by how its cells stand to those under them.
 */
record HeaderEvidence(Line first, List<Line> below) {
  private static final int LEAST_YEAR = 1900;
  private static final int MOST_YEAR = 2100;

  /** Decides, or refuses to guess. A model's own names settle the matter. */
  boolean isHeader(List<String> modelNames) {
    Set<String> cells = first.cells().stream().map(Cells::restored).collect(Collectors.toSet());
    if (!modelNames.isEmpty() && cells.containsAll(modelNames)) {
      return true;
    }
    if (isColumnNumbers()) {
      boolean foreign =
          below.stream()
              .flatMap(line -> line.cells().stream())
              .noneMatch(HeaderEvidence::isWholeAboveOne);
      return decided(first.cell(0).isEmpty() || (foreign && !below.isEmpty()), false);
    }
    long numbers = first.cells().stream().filter(Cells::isNumber).count();
    long overNumbers = count(i -> Cells.isWord(first.cell(i)) && isMostlyNumbers(i));
    if (numbers > 0) {
      return decided(false, overNumbers == 0 && !hasYears());
    }
    long words = count(i -> Cells.isWord(first.cell(i)));
    long recurring =
        count(i -> Cells.isWord(first.cell(i)) && under(i).anyMatch(first.cell(i)::equals));
    return decided(
        overNumbers > 0 || (words > 0 && recurring == 0),
        (2 * recurring > words && !looksJoined()) || words == 0);
  }

  /** Whether a later copy of this header could be a row like the others. */
  boolean mayAlsoBeRow() {
    return IntStream.range(0, first.width()).allMatch(withoutCopies()::fitsItsColumn);
  }

  private boolean fitsItsColumn(int column) {
    String cell = first.cell(column);
    if (Cells.isNumber(cell)) {
      return !isWholeAboveOne(cell) || under(column).anyMatch(HeaderEvidence::isWholeAboveOne);
    }
    return !isMostlyNumbers(column) && under(column).anyMatch(cell::equals);
  }

  /** Among rows of one cell, a copy is all the sign of a label that there can be. */
  private HeaderEvidence withoutCopies() {
    return first.width() == 1
        ? this
        : new HeaderEvidence(first, below.stream().filter(line -> !isCopy(line)).toList());
  }

  /**
   * Different words that recur only all together, and never twice running, as the header of short
   * parts does. Rows of data do that only where each column fixes the others.
   */
  private boolean looksJoined() {
    HeaderEvidence rest = withoutCopies();
    long kinds = rest.below.stream().map(Line::cells).distinct().count();
    boolean fixed =
        kinds < rest.below.size()
            && count(i -> rest.under(i).distinct().count() == kinds) == first.width();
    return !fixed
        && first.cells().stream().filter(Cells::isWord).distinct().count() == first.width()
        && count(rest::fitsItsColumn) == 0
        && IntStream.range(0, below.size())
            .filter(i -> isCopy(below.get(i)))
            .allMatch(i -> i > 0 && !isCopy(below.get(i - 1)));
  }

  private boolean isCopy(Line line) {
    return line.cells().equals(first.cells());
  }

  private boolean decided(boolean isHeader, boolean isData) {
    if (!isHeader && !isData) {
      throw first.fault(
          "this may be the columns' names or a row of data ("
              + Messages.quoted(String.join(", ", first.cells()))
              + "); give --header yes or --header no");
    }
    return isHeader;
  }

  /** The header that pandas gives to unnamed columns: 0, 1, 2... */
  private boolean isColumnNumbers() {
    int from = first.cell(0).isEmpty() ? 1 : 0;
    return first.width() >= 3
        && IntStream.range(from, first.width())
            .allMatch(i -> first.cell(i).equals(Integer.toString(i - from)));
  }

  /** Two years side by side, one after the other, over cells that are no years. */
  private boolean hasYears() {
    return count(
            i ->
                isYear(first.cell(i))
                    && first
                        .cell(i + 1)
                        .equals(Integer.toString(Integer.parseInt(first.cell(i)) + 1))
                    && !below.isEmpty()
                    && !under(i).allMatch(HeaderEvidence::isYear))
        > 0;
  }

  private static boolean isYear(String cell) {
    return cell.matches("\\d{4}")
        && Integer.parseInt(cell) >= LEAST_YEAR
        && Integer.parseInt(cell) <= MOST_YEAR;
  }

  private static boolean isWholeAboveOne(String cell) {
    double value = Numeral.of(cell).value();
    return value > 1 && value == Math.rint(value);
  }

  private boolean isMostlyNumbers(int column) {
    long numbers = under(column).filter(Cells::isNumber).count();
    return numbers > 0 && numbers >= under(column).filter(Cells::isWord).count();
  }

  private Stream<String> under(int column) {
    return below.stream().map(line -> line.cell(column));
  }

  private long count(IntPredicate column) {
    return IntStream.range(0, first.width()).filter(column).count();
  }
}
