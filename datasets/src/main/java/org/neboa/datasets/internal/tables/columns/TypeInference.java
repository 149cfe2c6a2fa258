package org.neboa.datasets.internal.tables.columns;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.TableFormat;
import org.neboa.api.TableFormat.Content;
import org.neboa.api.Unmodelled;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.tables.cells.Cell;
import org.neboa.datasets.internal.tables.cells.Cells;
import org.neboa.datasets.internal.tables.cells.ColumnNotes;
import org.neboa.datasets.internal.tables.cells.StoredType;
import org.neboa.datasets.internal.tables.cells.TextColumn;
import org.neboa.datasets.internal.tables.cells.TextRows;

/** Gives each column of a training file its type, and sets identifiers and free text aside. */
public record TypeInference(
    TableFormat format,
    NumberColumns numbers,
    TimeColumns times,
    ColumnNotes columnNotes,
    Consumer<String> notes) {
  private static final int MOST_FAULTS = 20;

  /** The columns that have a density, and those that do not. Ignored ones are in neither. */
  public record Found(
      List<ParsedColumn> modelled, List<Unmodelled> unmodelled, List<String> subject) {}

  /** Reads the columns that are not ignored. */
  public Found read(TextRows rows) {
    numbers.observe(rows);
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
    for (TextColumn text : kept) {
      if (!types.containsKey(text)
          && contents.getOrDefault(text, Content.TIME) == Content.TIME
          && NumberLikeCells.takeAsDates(text)) {
        contents.put(text, Content.TIME);
      }
    }
    ColumnContents found =
        new ColumnContents(rows, types.keySet(), contents, format.subject().map(byName));
    List<ParsedColumn> modelled = new ArrayList<>();
    WithheldColumns withheld = new WithheldColumns(rows.size());
    List<InputException> faults = new ArrayList<>();
    for (TextColumn text : kept) {
      try {
        text.requireReadable(", or give --ignore " + Messages.argument(text.name()));
        Optional<Column.Type> type = Optional.ofNullable(types.get(text));
        Optional<Content> content = found.content(text);
        if (content.isEmpty()) {
          if (type.isEmpty()) {
            noteNumbersStoredAsText(text);
          }
          modelled.add(read(text, type, rows));
        } else if (content.get() == Content.TIME) {
          modelled.add(times.read(text, Optional.empty()));
        } else {
          withheld.add(text, content.get(), found.personal(text));
          if (!contents.containsKey(text)) {
            withheld.explain(
                text,
                content.get(),
                found.personal(text),
                ColumnContents.isText(text) ? Column.Type.CATEGORICAL : Column.Type.INTEGER);
          }
        }
      } catch (InputException fault) {
        faults.add(fault);
      }
    }
    if (!faults.isEmpty()) {
      throw together(faults);
    }
    if (modelled.isEmpty()) {
      throw new InputException(
          "every column is an identifier or free text, so there is nothing to fit; --type NAME=TYPE"
              + " would model one, and publish its real values");
    }
    withheld.note(found.subject()).ifPresent(notes);
    return new Found(
        modelled, withheld.unmodelled(), found.subject().stream().map(TextColumn::name).toList());
  }

  private static InputException together(List<InputException> faults) {
    return faults.size() == 1
        ? faults.get(0)
        : new InputException(
            faults.stream()
                .limit(MOST_FAULTS)
                .map(InputException::getMessage)
                .collect(
                    Collectors.joining(
                        "\n  ",
                        faults.size() + " columns cannot be read:\n  ",
                        faults.size() > MOST_FAULTS ? "\n  ..." : "")));
  }

  private void noteNumbersStoredAsText(TextColumn text) {
    if (ColumnContents.isStoredAsText(text)
        && text.filled()
            .allMatch(
                cell ->
                    cell.number.isNumber()
                        && !Cells.isCode(cell.text)
                        && !cell.text.matches("(?i)true|false"))) {
      boolean whole = text.filled().allMatch(cell -> Cell.isWhole(cell.text));
      columnNotes.add(
          text,
          "the file stores numbers as text, so they are read as labels; --type NAME=%s changes that"
              .formatted(whole ? "integer" : "real"));
    }
  }

  private ParsedColumn read(TextColumn text, Optional<Column.Type> given, TextRows rows) {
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
    if (type == Column.Type.CATEGORICAL
        || (type == Column.Type.BINARY
            && (ColumnContents.isText(text) || twoLabels || NumberLikeCells.areVersions(text)))
        || text.distinct().stream()
            .allMatch(
                cell ->
                    cell.type == StoredType.TEXT
                        && cell.text.length() > 1
                        && given.isEmpty()
                        && !cell.isBlankCode())) {
      MarkerLabels.settle(text, rows, columnNotes);
      return LabelColumns.read(text, given, columnNotes);
    }
    return numbers.read(
        text, text.name(), given, "correct it, or give another --type", Optional.empty());
  }
}
