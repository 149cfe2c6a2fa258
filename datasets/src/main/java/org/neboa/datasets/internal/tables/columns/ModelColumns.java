package org.neboa.datasets.internal.tables.columns;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.neboa.api.Column;
import org.neboa.api.Schema;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.binding.Matching;
import org.neboa.api.internal.layout.Marks;
import org.neboa.datasets.internal.tables.cells.ColumnNotes;
import org.neboa.datasets.internal.tables.cells.TextColumn;
import org.neboa.datasets.internal.tables.cells.TextRows;

/** Finds a model's columns in a later file, and reads them by the model's types. */
public final class ModelColumns {
  private final Schema model;

  /** For each of the model's columns, its index among a file's, as {@link Matching} gives it. */
  private final Function<Schema, int[]> matching;

  /** Kept from block to block, since a column may have very many labels. */
  private final Map<String, KnownLabels> labels = new ConcurrentHashMap<>();

  public ModelColumns(Schema model, Function<Schema, int[]> matching) {
    this.model = model;
    this.matching = matching;
  }

  public Schema model() {
    return model;
  }

  public List<ParsedColumn> read(
      TextRows rows,
      NumberColumns numbers,
      TimeColumns times,
      ColumnNotes columnNotes,
      Consumer<String> notes) {
    Schema file = rows.names();
    int[] sources = matching.apply(file);
    List<Column> wanted = new ArrayList<>();
    List<TextColumn> found = new ArrayList<>();
    for (int i = 0; i < sources.length; i++) {
      if (sources[i] != Matching.ABSENT) {
        Column column = model.columns().get(i);
        TextColumn text = rows.columns().get(sources[i]);
        wanted.add(column);
        found.add(column.isNumeric() ? text : text.listAll());
      }
    }
    numbers.observe(rows);
    Set<String> unknown = new LinkedHashSet<>(rows.names().names());
    model.layout().columns().forEach(unknown::remove);
    found.forEach(text -> unknown.remove(text.name()));
    if (file.named() && !unknown.isEmpty()) {
      notes.accept(
          "Left out the columns that the model does not have: " + Messages.listed(unknown) + ".");
    }
    for (int i = 0; i < found.size(); i++) {
      Optional<Marks> marks = model.layout().marks(wanted.get(i).name());
      BlankCodes.apply(found.get(i), marks.map(Marks::blanks).orElse(List.of()));
      numbers.expect(found.get(i), marks);
    }
    List<ParsedColumn> parsed = new ArrayList<>();
    for (Column column : wanted) {
      TextColumn text = found.get(parsed.size());
      text.requireReadable("");
      String type = Messages.argument(column.name() + (column.hasStates() ? "=integer" : "=real"));
      String advice = "correct it, or fit again with --type " + type;
      if (column.notation().time().isPresent()) {
        parsed.add(times.read(text, Optional.of(column)));
      } else if (column.isNumeric()) {
        parsed.add(
            numbers.read(
                text,
                column.name(),
                Optional.of(column.type()),
                advice,
                model.layout().marks(column.name())));
      } else {
        parsed.add(readLabels(text, column, numbers, columnNotes));
      }
    }
    return parsed;
  }

  private ParsedColumn readLabels(
      TextColumn text, Column column, NumberColumns numbers, ColumnNotes notes) {
    KnownLabels known =
        labels.computeIfAbsent(column.name(), name -> new KnownLabels(column.labels()));
    Optional<Marks> marks = model.layout().marks(column.name());
    // A family of categories has made labels of the numbers that had these marks.
    if (marks.filter(own -> !own.decimal().isEmpty() || !own.unit().isEmpty()).isPresent()
        && text.filled().allMatch(cell -> cell.number.isNumber())) {
      ParsedColumn amounts =
          numbers.read(text, column.name(), Optional.of(Column.Type.REAL), "", marks);
      return LabelColumns.readForModel(
          text, column, known, cell -> Messages.number(amounts.number(cell)));
    }
    text.takeMarkersAsLabels(cell -> known.takes(cell, marks));
    if (text.filled().anyMatch(known::differsInForm)) {
      notes.add(text, "labels match the model's in any letter case or Unicode form");
    }
    return LabelColumns.readForModel(text, column, known, known::match);
  }
}
