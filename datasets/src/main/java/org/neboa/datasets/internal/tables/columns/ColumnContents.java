package org.neboa.datasets.internal.tables.columns;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.neboa.api.Column;
import org.neboa.api.TableFormat.Content;
import org.neboa.datasets.internal.tables.cells.Cells;
import org.neboa.datasets.internal.tables.cells.DistinctCell;
import org.neboa.datasets.internal.tables.cells.StoredType;
import org.neboa.datasets.internal.tables.cells.TextColumn;
import org.neboa.datasets.internal.tables.cells.TextRows;
import org.neboa.datasets.internal.tables.people.PersonalColumns;

/**
 * Finds the columns of a training file that hold times, identifiers or free text, and its subject.
 */
final class ColumnContents {
  /** Text whose share of distinct values is above this is an identifier with a few duplicates. */
  private static final double NEARLY_ALL = 0.9;

  private static final int WORDS_OF_SENTENCE = 6;

  /** Up to this many distinct values are categories, however few the rows. */
  private static final int FEW_LABELS = 20;

  /** With fewer rows than this, all values may differ by chance. */
  private static final int MIN_IDENTIFIER_ROWS = 10;

  private static final Pattern IDENTIFIER_NAME =
      Pattern.compile("(?i:(.*[ _.#-])?(id|uuid|key|index)|unnamed: \\d+)|.*\\p{Ll}I[Dd]");

  private final Set<TextColumn> typed;
  private final Map<TextColumn, Content> known;
  final PersonalColumns people;
  final List<TextColumn> subject;

  /** The user gave the columns {@code typed} an ordinary type, and others their content. */
  ColumnContents(
      TextRows rows,
      Set<TextColumn> typed,
      Map<TextColumn, Content> given,
      Optional<TextColumn> givenSubject) {
    this.typed = typed;
    this.known = new HashMap<>(given);
    List<TextColumn> open = new ArrayList<>(rows.columns());
    open.removeAll(typed);
    open.stream()
        .filter(text -> isText(text) && TimeColumns.holdsTimes(text))
        .forEach(text -> known.putIfAbsent(text, Content.TIME));
    open.removeIf(text -> known.get(text) == Content.TIME);
    this.people = new PersonalColumns(open, rows);
    List<TextColumn> found = givenSubject.map(List::of).orElseGet(people::subject);
    this.subject =
        found.isEmpty()
            ? open.stream().filter(ColumnContents::isRepeatedId).limit(1).toList()
            : found;
    subject.forEach(TextColumn::listAll);
    people.pair(open, subject);
  }

  /** Empty for ordinary numbers or labels. */
  Optional<Content> content(TextColumn text) {
    if (typed.contains(text) || known.containsKey(text)) {
      return Optional.ofNullable(known.get(text));
    }
    boolean isId = people.kind(text).isPresent() || subject.contains(text);
    return isId ? Optional.of(Content.ID) : guess(text);
  }

  static boolean isStoredAsText(TextColumn text) {
    return text.isStoredAs(type -> type == StoredType.TEXT);
  }

  /** Text by the file's own word, or mostly words, or digits that are codes rather than amounts. */
  static boolean isText(TextColumn text) {

    Predicate<DistinctCell> isNumber = cell -> cell.number.isNumber();
    boolean codes =
        text.any(cell -> Cells.isCode(cell.text))
            && text.filled().filter(isNumber).allMatch(cell -> cell.text.matches("\\d+"));
    return isStoredAsText(text)
        || codes
        || text.count(isNumber.negate()) > text.count(isNumber)
        || NumberLikeCells.areLetteredCodes(text);
  }

  /** In a panel, a column that is called just id says whose row it is. */
  private static boolean isRepeatedId(TextColumn text) {
    long distinct = text.name().equalsIgnoreCase("id") ? text.listAll().filled().count() : 0;
    return distinct >= MIN_IDENTIFIER_ROWS && distinct < text.count(cell -> true);
  }

  /** Whether a column that holds no times, and nothing personal, is identifiers or free text. */
  private static Optional<Content> guess(TextColumn text) {
    boolean isText = isText(text);
    if (!isText
        && !(IDENTIFIER_NAME.matcher(text.name()).matches()
            && text.all(cell -> cell.text.matches("\\d+")))) {
      return Optional.empty();
    }
    long cells = text.listAll().count(cell -> true);
    long distinct = text.variety();
    boolean allDiffer = distinct == cells && cells >= MIN_IDENTIFIER_ROWS;
    if (!isText) {
      return Optional.of(Content.ID).filter(any -> allDiffer);
    }
    if (!allDiffer && distinct <= Math.min(Column.MAX_LABELS, Math.max(FEW_LABELS, cells / 2))) {
      return Optional.empty();
    }
    // A comment such as "ok" may fill most rows, so sentences are counted among distinct values.
    long phrases = text.count(cell -> Cells.isPhrase(cell.text));
    long sentences =
        text.count(cell -> cell.count() == 1 && Cells.hasWords(cell.text, WORDS_OF_SENTENCE));
    if ((2 * distinct > cells && 2 * phrases > cells) || 2 * sentences > distinct) {
      return Optional.of(Content.TEXT);
    }
    return distinct > NEARLY_ALL * (double) cells ? Optional.of(Content.ID) : Optional.empty();
  }
}
