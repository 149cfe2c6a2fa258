package org.neboa.datasets.internal.tables.sources;

import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.tables.cells.Cells;
import org.neboa.datasets.internal.tables.cells.Line;
import org.neboa.datasets.internal.tables.cells.ParsedNumber;

/** Decides whether a file's first line is a header, by comparing its cells with those below. */
record HeaderDetector(Line first, List<Line> below) {
  /** A year from 1900 to 2100. */
  private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d|2100");

  /** Throws if the line could be either. A line with all of a model's column names is a header. */
  boolean isHeader(List<String> modelNames) {
    Set<String> cells = first.cells().stream().map(Cells::toLabel).collect(Collectors.toSet());
    if (!modelNames.isEmpty() && cells.containsAll(modelNames)) {
      return true;
    }
    if (isColumnNumbers()) {
      Stream<String> rest = below.stream().flatMap(line -> line.cells().stream());
      boolean unlikeRows = rest.noneMatch(HeaderDetector::isWholeAboveOne);
      return decide(first.cell(0).isEmpty() || (unlikeRows && !below.isEmpty()), false);
    }
    long overNumbers = wordsOverNumbers();
    if (first.cells().stream().anyMatch(Cells::isNumber)) {
      return decide(false, overNumbers == 0 && count(this::startsRunOfYears) == 0);
    }
    if (overNumbers == 0 && count(i -> isTimeOverTimes(i) || isAddressOverAddresses(i)) > 0) {
      return false;
    }
    long words = count(i -> Cells.isWord(first.cell(i)));
    long recurring =
        count(i -> Cells.isWord(first.cell(i)) && under(i).anyMatch(first.cell(i)::equals));
    boolean isHeader = overNumbers > 0 || (words > 0 && recurring == 0);
    return decide(isHeader, (2 * recurring > words && !looksLikeJoinedParts()) || words == 0);
  }

  long wordsOverNumbers() {
    return count(i -> Cells.isWord(first.cell(i)) && isMostlyNumbers(i));
  }

  /** Whether a later copy of the header could be an ordinary row. */
  boolean mayAlsoBeRow() {
    return IntStream.range(0, first.width()).allMatch(withoutCopies()::fitsItsColumn);
  }

  private boolean fitsItsColumn(int column) {
    String cell = first.cell(column);
    if (Cells.isNumber(cell)) {
      return !isWholeAboveOne(cell) || under(column).anyMatch(HeaderDetector::isWholeAboveOne);
    }
    return !isMostlyNumbers(column) && under(column).anyMatch(cell::equals);
  }

  /** With a single column the copies stay, since they are the only sign that a word is a label. */
  private HeaderDetector withoutCopies() {
    Stream<Line> rows = below.stream().filter(line -> !isCopy(line));
    return first.width() == 1 ? this : new HeaderDetector(first, rows.toList());
  }

  /**
   * The header of short joined parts has distinct words, which recur only as a whole line and never
   * on adjacent lines. A row of data recurs so only if each column determines the others.
   */
  private boolean looksLikeJoinedParts() {
    HeaderDetector rest = withoutCopies();
    long distinctRows = rest.below.stream().map(Line::cells).distinct().count();
    boolean determined =
        distinctRows < rest.below.size()
            && count(i -> rest.under(i).distinct().count() == distinctRows) == first.width();
    return !determined
        && first.cells().stream().filter(Cells::isWord).distinct().count() == first.width()
        && count(rest::fitsItsColumn) == 0
        && IntStream.range(0, below.size())
            .filter(i -> isCopy(below.get(i)))
            .allMatch(i -> i > 0 && !isCopy(below.get(i - 1)));
  }

  private boolean isCopy(Line line) {
    return line.cells().equals(first.cells());
  }

  private boolean decide(boolean isHeader, boolean isData) {
    if (!isHeader && !isData) {
      throw first.error(
          "this may be the columns' names or a row of data (%s); give --header yes or --header no"
              .formatted(Messages.quoted(String.join(", ", first.cells()))));
    }
    return isHeader;
  }

  /** The header that pandas gives to unnamed columns: 0, 1, 2... */
  private boolean isColumnNumbers() {
    int from = first.cell(0).isEmpty() ? 1 : 0;
    IntPredicate isNumbered = i -> first.cell(i).equals(Integer.toString(i - from));
    return first.width() >= 3 && IntStream.range(from, first.width()).allMatch(isNumbered);
  }

  /** A year with the next year to its right, above cells that are not all years. */
  private boolean startsRunOfYears(int column) {
    return YEAR.matcher(first.cell(column)).matches()
        && first.cell(column + 1).equals(Integer.toString(Integer.parseInt(first.cell(column)) + 1))
        && !under(column).allMatch(YEAR.asMatchPredicate());
  }

  private static boolean isWholeAboveOne(String cell) {
    double value = ParsedNumber.of(cell).value();
    return value > 1 && value == Math.rint(value);
  }

  private boolean isTimeOverTimes(int column) {
    return Cells.isTime(first.cell(column))
        && under(column).filter(Cells::isWord).allMatch(Cells::isTime);
  }

  /** Taken for a header, the first person's details would be saved as the columns' names. */
  private boolean isAddressOverAddresses(int column) {
    return first.cell(column).indexOf('@') > 0
        && under(column).anyMatch(cell -> cell.indexOf('@') > 0);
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
