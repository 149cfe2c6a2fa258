package org.neboa.datasets.internal.tables.columns;

import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Consumer;
import org.neboa.api.Schema;
import org.neboa.api.TableFormat;
import org.neboa.datasets.internal.tables.cells.SourceLayout;
import org.neboa.datasets.internal.tables.cells.TextRows;

/** Gives one file's cells their values. What one block shows also holds for the later ones. */
public final class Parsers {
  /** A block's columns that have a density. */
  public record Parsed(Schema schema, List<ParsedColumn> columns, OptionalDouble threshold) {}

  final TableFormat format;
  final Consumer<String> notes;
  final ColumnNotes columnNotes = new ColumnNotes();
  final NumberColumns numbers;
  final TimeColumns times;
  private final Optional<ModelColumns> model;

  public Parsers(
      TableFormat format, SourceLayout file, Optional<ModelColumns> model, Consumer<String> notes) {
    this.format = format;
    this.model = model;
    this.notes = notes;
    boolean isGiven = format.threshold().isPresent() || model.isEmpty();
    OptionalDouble threshold =
        isGiven ? format.threshold() : model.get().schema().layout().threshold();
    numbers = new NumberColumns(format, file, threshold, columnNotes);
    times = new TimeColumns(format, columnNotes);
  }

  public Parsed parse(TextRows rows) {
    Parsed parsed =
        model.isPresent() ? model.get().read(rows, this) : new TypeInference(rows, this).read();
    numbers.refuseBitsBelowThreshold();
    columnNotes.report(notes);
    return parsed;
  }
}
