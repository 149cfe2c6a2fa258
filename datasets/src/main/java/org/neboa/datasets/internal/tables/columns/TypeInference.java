package org.neboa.datasets.internal.tables.columns;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.TableFormat;
import org.neboa.api.TableFormat.Content;
import org.neboa.api.Unmodelled;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.tables.cells.Cell;
import org.neboa.datasets.internal.tables.cells.Cells;
import org.neboa.datasets.internal.tables.cells.StoredType;
import org.neboa.datasets.internal.tables.cells.TextColumn;
import org.neboa.datasets.internal.tables.cells.TextColumn.DistinctCell;
import org.neboa.datasets.internal.tables.cells.TextRows;

/** Gives each column of a training file its type, and sets identifiers and free text aside. */
public record TypeInference(
    TableFormat format, NumberColumns numbers, TimeColumns times, Consumer<String> notes) {
  /** The columns that have a density, and those that do not. Ignored ones are in neither. */
  public record Found(List<ParsedColumn> modelled, List<Unmodelled> unmodelled) {}

  /** Text whose share of distinct values is above this is an identifier with a few duplicates. */
  private static final double NEARLY_ALL = 0.9;

  private static final int WORDS_OF_PHRASE = 3;
  private static final int WORDS_OF_SENTENCE = 6;

  /** Up to this many distinct values are categories, however few the rows. */
  private static final int FEW_LABELS = 20;

  /** With fewer rows than this, all values may differ by chance. */
  private static final int MIN_IDENTIFIER_ROWS = 10;

  private static final Pattern IDENTIFIER_NAME =
      Pattern.compile("(?i:(.*[ _.#-])?(id|uuid|key|index)|unnamed: \\d+)|.*\\p{Ll}I[Dd]");

  /** Reads the columns that are not ignored. */
  public Found read(TextRows rows) {
    Function<String, TextColumn> byName = name -> rows.columns().get(rows.names().indexOf(name));
    Map<TextColumn, Column.Type> types = new HashMap<>();
    format.types().forEach((name, type) -> types.put(byName.apply(name), type));
    Map<TextColumn, Content> contents = new HashMap<>();
    format.contents().forEach((name, content) -> contents.put(byName.apply(name), content));
    List<TextColumn> kept = new ArrayList<>(rows.columns());
    kept.removeAll(format.ignored().stream().map(byName).collect(Collectors.toSet()));
    if (kept.isEmpty()) {
      throw new InputException("every column is ignored");
    }
    Found found = new Found(new ArrayList<>(), new ArrayList<>());
    for (TextColumn text : kept) {
      text.requireReadable(", or give --ignore " + Messages.argument(text.name()));
      Optional<Column.Type> type = Optional.ofNullable(types.get(text));
      Optional<Content> given = Optional.ofNullable(contents.get(text));
      Optional<Content> content = type.isPresent() ? Optional.empty() : given.or(() -> guess(text));
      if (type.isEmpty() && given.isEmpty()) {
        noteNumbersStoredAsText(text);
      }
      if (content.isEmpty()) {
        found.modelled.add(read(text, type));
      } else if (content.get() == Content.TIME) {
        found.modelled.add(times.read(text, Optional.empty()));
      } else {
        found.unmodelled.add(setAside(text, content.get() == Content.ID, given.isEmpty()));
      }
    }
    if (found.modelled.isEmpty()) {
      throw new InputException(
          "every column is an identifier or free text, so there is nothing to fit; give a --type NAME=TYPE");
    }
    return found;
  }

  private void noteNumbersStoredAsText(TextColumn text) {
    if (isStoredAsText(text)
        && text.filled()
            .allMatch(
                cell ->
                    cell.number.isNumber()
                        && !Cells.isCode(cell.text)
                        && !cell.text.matches("(?i)true|false"))) {
      boolean whole = text.filled().allMatch(cell -> Cell.isWhole(cell.text));
      notes.accept(
          "The file stores the column %s as text, so it is not read as numbers; --type %s changes that."
              .formatted(
                  Messages.quoted(text.name()),
                  Messages.argument(text.name() + (whole ? "=integer" : "=real"))));
    }
  }

  private Unmodelled setAside(TextColumn text, boolean isIdentifier, boolean guessed) {
    if (guessed) {
      notes.accept(
          "Left the column %s out of the density, since it looks like %s; samples %s. To model it, give --type %s."
              .formatted(
                  Messages.quoted(text.name()),
                  isIdentifier ? "an identifier" : "free text",
                  isIdentifier ? "get fresh ones" : "leave it empty",
                  Messages.argument(text.name() + (isText(text) ? "=categorical" : "=integer"))));
    }
    return isIdentifier
        ? new Unmodelled(
            text.name(), Unmodelled.Reason.IDENTIFIER, Optional.of(Identifiers.of(text)))
        : new Unmodelled(text.name(), Unmodelled.Reason.FREE_TEXT, Optional.empty());
  }

  private ParsedColumn read(TextColumn text, Optional<Column.Type> given) {
    Column.Type type = given.orElse(Column.Type.BINARY);
    if (type == Column.Type.BINARY
        && text.filled().findAny().isPresent()
        && text.filled().allMatch(cell -> cell.text.matches("(?i)true|false"))) {
      return LabelColumns.readBooleans(text);
    }
    boolean twoLabels =
        given.isPresent()
            && text.filled().count() == 2
            && text.filled().anyMatch(cell -> !Column.binary("").holds(cell.number.value()));
    return type == Column.Type.CATEGORICAL
            || (type == Column.Type.BINARY && (isText(text) || twoLabels))
        ? LabelColumns.read(text, given, notes)
        : numbers.read(text, text.name(), given, "correct it, or give another --type");
  }

  private static boolean isStoredAsText(TextColumn text) {
    return text.isStoredAs(type -> type == StoredType.TEXT);
  }

  /** Text by the file's own word, or mostly words, or digits that are codes rather than amounts. */
  private static boolean isText(TextColumn text) {
    if (isStoredAsText(text)) {
      return true;
    }
    Predicate<DistinctCell> isNumber = cell -> cell.number.isNumber();
    boolean codes =
        text.filled().anyMatch(cell -> Cells.isCode(cell.text))
            && text.filled().filter(isNumber).allMatch(cell -> cell.text.matches("\\d+"));
    return codes || text.count(isNumber.negate()) > text.count(isNumber);
  }

  /** What a column holds, unless that is ordinary numbers or labels. */
  private static Optional<Content> guess(TextColumn text) {
    long cells = text.count(cell -> true);
    long distinct = text.filled().count();
    boolean allDiffer = distinct == cells && cells >= MIN_IDENTIFIER_ROWS;
    if (!isText(text)) {
      boolean isIdentifier =
          allDiffer
              && IDENTIFIER_NAME.matcher(text.name()).matches()
              && text.filled().allMatch(cell -> cell.text.matches("\\d+"));
      return isIdentifier ? Optional.of(Content.ID) : Optional.empty();
    }
    if (TimeColumns.holdsTimes(text)) {
      return Optional.of(Content.TIME);
    }
    if (!allDiffer && distinct <= Math.min(Column.MAX_LABELS, Math.max(FEW_LABELS, cells / 2))) {
      return Optional.empty();
    }
    // A comment such as "ok" may fill most rows, so sentences are counted among distinct values.
    long phrases = text.count(cell -> hasWords(cell, WORDS_OF_PHRASE));
    long sentences = text.count(cell -> cell.count() == 1 && hasWords(cell, WORDS_OF_SENTENCE));
    if ((2 * distinct > cells && 2 * phrases > cells) || 2 * sentences > distinct) {
      return Optional.of(Content.TEXT);
    }
    return distinct > NEARLY_ALL * (double) cells ? Optional.of(Content.ID) : Optional.empty();
  }

  private static boolean hasWords(DistinctCell cell, int least) {
    return cell.text.split(" ", least).length == least;
  }
}
