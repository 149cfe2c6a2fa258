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
              .filter(Cells::isNumber)
              .noneMatch(cell -> isWholeAboveOne(Numeral.of(cell).value()));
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
        overNumbers > 0 || (words > 0 && recurring == 0), 2 * recurring > words || words == 0);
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

  private static boolean isWholeAboveOne(double value) {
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
