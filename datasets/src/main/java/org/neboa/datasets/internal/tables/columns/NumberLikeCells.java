package org.neboa.datasets.internal.tables.columns;

import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.neboa.api.TableFormat.DateOrder;
import org.neboa.datasets.internal.tables.cells.Cells;
import org.neboa.datasets.internal.tables.cells.DistinctCell;
import org.neboa.datasets.internal.tables.cells.ParsedTime;
import org.neboa.datasets.internal.tables.cells.StoredType;
import org.neboa.datasets.internal.tables.cells.TextColumn;

/** Recognises columns whose cells read as numbers, but are dates, versions or codes. */
final class NumberLikeCells {
  private static final Pattern COMPACT =
      Pattern.compile("(1[89]|2[01])\\d{6}(\\d{4}|\\d{6})?(\\.0)?");
  private static final Pattern MONTH = Pattern.compile("(19|20)\\d{4}(\\.0)?");
  private static final Pattern NO_DATE = Pattern.compile("(0+|9{6,})(\\.0)?");
  private static final Pattern VERSION = Pattern.compile("(0|[1-9]\\d{0,3})(\\.(0|[1-9]\\d?))*+");
  private static final Pattern SMALL_MINOR = Pattern.compile("\\d+(\\.[1-3]?\\d(\\..*)?)?");

  private static final Pattern DATE_NAME =
      words("date|day|dt|time|timestamp|month|period|dob|datum|fecha|(yyyy|year)\\w+");
  private static final Pattern NUMBER_NAME =
      words("id|no|nr|num|number|code|key|sku|ref|amount|price|total|count");
  private static final Pattern VERSION_NAME =
      words("version|ver|release|revision|build|firmware|section");
  private static final Pattern CODE_NAME = words("id|no|nr|num|number|code|key|sku|ref");

  /** Shorter numbers of one length may be years. */
  private static final int LEAST_CODE_DIGITS = 5;

  /** Unless its name says so, a column of codes has this many different ones with a letter. */
  private static final int LEAST_CODES = 10;

  /** Of codes that only start with a year, under a third are dates. */
  private static final double NEARLY_ALL = 0.95;

  private NumberLikeCells() {}

  static boolean isStoredAsText(TextColumn text) {
    return text.isStoredAs(type -> type == StoredType.TEXT);
  }

  /** Text by the file's own word, or mostly words, or digits that are codes rather than amounts. */
  static boolean isText(TextColumn text) {
    Predicate<DistinctCell> mayBeCode = cell -> !cell.isNumber() || cell.text.matches("\\d+");
    boolean codes = text.any(cell -> Cells.isCode(cell.text)) && text.all(mayBeCode);
    boolean words = 2 * text.count(DistinctCell::isNumber) < text.count();
    return isStoredAsText(text) || codes || words || areLetteredCodes(text);
  }

  /** Whether the cells are dates such as 20240115. If so, a code such as 00000000 is blanked. */
  static boolean takeAsDates(TextColumn text) {
    boolean named = DATE_NAME.matcher(text.name()).find();
    Predicate<DistinctCell> isNone = cell -> NO_DATE.matcher(cell.text).matches();
    Predicate<DistinctCell> isShaped =
        cell ->
            COMPACT.matcher(cell.text).matches() || (named && MONTH.matcher(cell.text).matches());
    if (text.filled().filter(isNone.negate()).limit(10).noneMatch(isShaped)
        || (!named && NUMBER_NAME.matcher(text.name()).find())) {
      return false;
    }
    List<DistinctCell> cells = text.listAll().filled().filter(isNone.negate()).toList();
    Stream<ParsedTime> times =
        cells.stream().filter(isShaped).flatMap(cell -> ParsedTime.of(cell.text, true).stream());
    long dates = times.filter(time -> time.time(DateOrder.YMD).isPresent()).count();
    boolean areDates = dates >= (named ? 1 : 3) && (double) dates >= NEARLY_ALL * cells.size();
    if (areDates) {
      text.takeAsBlanks(isNone);
    }
    return areDates;
  }

  /** Whether the cells are versions, of which 1.10 is not 1.1, and comes after 1.9. */
  static boolean areVersions(TextColumn text) {
    if (!text.all(cell -> !cell.type.isNumber() && VERSION.matcher(cell.text).matches())) {
      return false;
    }
    if (text.isSampled() && text.any(cell -> cell.text.matches(".*\\.\\d\\d"))) {
      return areVersions(text.listAll());
    }
    Set<String> cells = text.filled().map(cell -> cell.text).collect(Collectors.toSet());
    List<String> tens = cells.stream().filter(cell -> cell.matches("\\d+\\.\\d0")).toList();
    if (VERSION_NAME.matcher(text.name()).find()) {
      return !tens.isEmpty() || !cells.stream().allMatch(Cells::isNumber);
    }
    Predicate<String> hasTwin = ten -> cells.contains(ten.substring(0, ten.length() - 1));
    Predicate<String> followsNine =
        ten -> ten.endsWith(".10") && cells.contains(ten.replace(".10", ".9"));
    return cells.stream().allMatch(SMALL_MINOR.asMatchPredicate())
        && tens.stream().anyMatch(hasTwin.or(followsNine));
  }

  /**
   * Whether the cells are codes such as 542776, of which some have a letter, as C542781 has. Unlike
   * amounts with a slip among them, all the numbers and most of the words are equally long.
   */
  private static boolean areLetteredCodes(TextColumn text) {
    List<String> numbers =
        text.filled().filter(DistinctCell::isNumber).map(cell -> cell.text).toList();
    int length =
        numbers.isEmpty() || text.all(DistinctCell::isNumber) ? 0 : numbers.get(0).length();
    if (length < LEAST_CODE_DIGITS
        || !numbers.stream().allMatch(Pattern.compile("\\d{" + length + "}").asMatchPredicate())) {
      return false;
    }
    Pattern code =
        Pattern.compile("\\p{L}{1,2}-?\\d{%1$s}|\\d{%1$s}-?\\p{L}{1,2}".formatted(length));
    Predicate<DistinctCell> isCode = cell -> code.matcher(cell.text).matches();
    return 2 * text.count(isCode) > text.count(cell -> !cell.isNumber())
        && (CODE_NAME.matcher(text.name()).find()
            || text.listAll().filled().filter(isCode).count() >= LEAST_CODES);
  }

  /** Finds any of these as a word of a name such as order_date, orderDate or OrderDateKey. */
  private static Pattern words(String any) {
    return Pattern.compile("((?<!\\p{L})|(?<=\\p{Ll})(?=\\p{Lu}))(?i:" + any + ")(?!\\p{Ll})");
  }
}
