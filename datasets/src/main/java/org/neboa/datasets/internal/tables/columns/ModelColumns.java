package org.neboa.datasets.internal.tables.columns;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.Marks;
import org.neboa.api.Schema;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.tables.cells.Cells;
import org.neboa.datasets.internal.tables.cells.ColumnNotes;
import org.neboa.datasets.internal.tables.cells.TextColumn;
import org.neboa.datasets.internal.tables.cells.TextRows;

/** Finds a model's columns in a later file, and reads them by the model's types. */
public final class ModelColumns {
  private final Schema model;

  /** The index of a column that the file may lack. */
  private final OptionalInt optional;

  private final boolean allOptional;

  /** Kept from block to block, since a column may have very many labels. */
  private final Map<String, KnownLabels> labels = new ConcurrentHashMap<>();

  public ModelColumns(Schema model, OptionalInt optional) {
    this(model, optional, false);
  }

  private ModelColumns(Schema model, OptionalInt optional, boolean allOptional) {
    this.model = model;
    this.optional = optional;
    this.allOptional = allOptional;
  }

  public static ModelColumns anyOf(Schema model) {
    return new ModelColumns(model, OptionalInt.empty(), true);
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
    Schema file = withModelNames(rows.names());
    Schema wanted = wantedFrom(file);
    List<TextColumn> found =
        Arrays.stream(wanted.locateIn(file)).mapToObj(rows.columns()::get).toList();
    Set<String> unknown = new LinkedHashSet<>(rows.names().names());
    model.fileColumns().forEach(unknown::remove);
    found.forEach(text -> unknown.remove(text.name()));
    if (file.named() && !unknown.isEmpty()) {
      notes.accept(
          "Left out the columns that the model does not have: " + Messages.listed(unknown) + ".");
    }
    for (int i = 0; i < found.size(); i++) {
      Optional<Marks> marks = model.marks(wanted.columns().get(i).name());
      BlankCodes.apply(found.get(i), marks.map(Marks::blanks).orElse(List.of()));
      numbers.expect(found.get(i), marks);
    }
    List<ParsedColumn> parsed = new ArrayList<>();
    for (Column column : wanted.columns()) {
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
                model.marks(column.name())));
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
    Optional<Marks> marks = model.marks(column.name());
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

  /** Renames the columns that differ from a model's only in case, where that is unambiguous. */
  private Schema withModelNames(Schema file) {
    Map<String, List<String>> ours =
        model.names().stream().collect(Collectors.groupingBy(Cells::fold));
    Map<String, List<String>> theirs =
        file.names().stream().collect(Collectors.groupingBy(Cells::fold));
    return file.map(
        column -> {
          String key = Cells.fold(column.name());
          List<String> matches = ours.getOrDefault(key, List.of());
          boolean unique = matches.size() == 1 && theirs.getOrDefault(key, List.of()).size() == 1;
          return file.named() && unique ? Column.binary(matches.get(0)) : column;
        });
  }

  /** The model's columns, without the optional one if the file lacks it. */
  private Schema wantedFrom(Schema file) {
    if (allOptional && file.named() && model.named()) {
      Set<String> present = Set.copyOf(file.names());
      List<Column> shared =
          model.columns().stream().filter(column -> present.contains(column.name())).toList();
      if (shared.isEmpty()) {
        throw new InputException(
            "the header has none of the columns %s, but has %s"
                .formatted(Messages.listed(model.names()), Messages.listed(file.names())));
      }
      return model.withColumns(shared);
    }
    if (optional.isEmpty()) {
      return model;
    }
    String name = model.names().get(optional.getAsInt());
    Schema rest = model.leavingOut(optional.getAsInt());
    List<String> others =
        model.fileColumns().stream().filter(other -> !other.equals(name)).toList();
    boolean byName = file.named() && file.names().containsAll(rest.names());
    boolean lacksIt =
        byName
            ? !file.names().contains(name)
            : file.width() == rest.width()
                || (file.width() == others.size() && file.width() != model.width());
    return lacksIt ? new Schema(rest.columns(), rest.named(), rest.threshold(), others) : model;
  }
}
