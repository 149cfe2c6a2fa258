package org.neboa.datasets.internal.tables;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Spelling;
import org.neboa.api.TableFormat;
import org.neboa.datasets.internal.tables.cells.ColumnNotes;
import org.neboa.datasets.internal.tables.cells.Line;
import org.neboa.datasets.internal.tables.cells.RowSource;
import org.neboa.datasets.internal.tables.cells.TextRows;
import org.neboa.datasets.internal.tables.columns.BlankCodes;
import org.neboa.datasets.internal.tables.columns.ModelColumns;
import org.neboa.datasets.internal.tables.columns.NumberColumns;
import org.neboa.datasets.internal.tables.columns.ParsedColumn;
import org.neboa.datasets.internal.tables.columns.Spellings;
import org.neboa.datasets.internal.tables.columns.TimeColumns;
import org.neboa.datasets.internal.tables.columns.TypeInference;
import org.neboa.datasets.internal.tables.detect.DecimalMarkDetector;

/** One open table. Decimal marks and units that one block shows also hold for the later ones. */
final class BlockReader {
  private final RowSource source;
  private final TableFormat format;
  private final Optional<ModelColumns> model;
  private final Consumer<String> notes;
  private final ColumnNotes columnNotes = new ColumnNotes();
  private final DecimalMarkDetector marks;
  private final NumberColumns numbers;
  private final TimeColumns times;
  private @Nullable Line nextRow;
  private boolean ended;
  private int blocks;

  BlockReader(
      RowSource source, TableFormat format, Optional<ModelColumns> model, Consumer<String> notes) {
    this.source = source;
    this.format = format;
    this.model = model;
    this.notes = notes;
    times = new TimeColumns(format.dateOrder(), columnNotes);
    marks =
        new DecimalMarkDetector(
            source.separator(),
            source.hasDecimalPoints() ? Optional.of('.') : format.decimal(),
            columnNotes);
    numbers =
        new NumberColumns(
            marks,
            format.threshold().isPresent() ? format.threshold() : threshold(),
            format.blanks(),
            columnNotes);
  }

  /** How many of this file's rows make a block for its model. */
  int blockSize() {
    int width = source.names().width();
    Schema known = model.map(ModelColumns::model).orElseGet(() -> Schema.real(width));
    return BlockSize.rows(known, Math.max(0, width - known.width()));
  }

  boolean hasNext() throws IOException {
    if (nextRow == null && !ended) {
      nextRow = source.next();
      ended = nextRow == null;
    }
    if (ended && blocks == 0) {
      throw new InputException("the table has no rows");
    }
    return !ended;
  }

  /**
   * Skips each row for which {@code wantsMore} is false, except the file's last. A block ends early
   * if a pipe pauses, so that its rows are answered before the next arrive.
   */
  TableText next(int maxRows, BiPredicate<TextRows, Line> wantsMore) throws IOException {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    int block = blocks++;
    TextRows rows = new TextRows(source);
    do {
      Line line = requireNonNull(nextRow);
      nextRow = null;
      if (wantsMore.test(rows, line) || !hasNext()) {
        rows.add(line);
      }
    } while (rows.size() < maxRows && source.isReady() && hasNext());
    rows.columns().forEach(text -> BlankCodes.apply(text, format.blanks()));
    marks.observe(rows);
    TypeInference.Found found =
        model.isPresent()
            ? new TypeInference.Found(
                model.get().read(rows, numbers, times, columnNotes, notes),
                model.get().model().unmodelled(),
                model.get().model().subject())
            : new TypeInference(format, numbers, times, columnNotes, notes).read(rows);
    List<ParsedColumn> parsed = found.modelled();
    numbers.refuseBitsBelowThreshold();
    columnNotes.report(notes);

    return new TableText(
        rows, source.separator(), schema(found), parsed, numbers.threshold(), block);
  }

  private Schema schema(TypeInference.Found found) {
    List<Column> columns = found.modelled().stream().map(each -> each.column).toList();
    if (model.isEmpty()) {
      Schema file = source.names();
      List<String> fileColumns = columns.size() == file.width() ? List.of() : file.names();
      Map<String, Spelling> spellings =
          found.modelled().stream()
              .filter(each -> threshold().isEmpty() || each.column.type() != Column.Type.BINARY)
              .collect(
                  Collectors.toMap(
                      each -> each.column.name(), each -> Spellings.of(each, format.blanks())));
      return new Schema(
          columns,
          file.named(),
          threshold(),
          fileColumns,
          found.unmodelled(),
          found.subject(),
          spellings,
          false);
    }
    Schema known = model.get().model();
    boolean named = known.named() || columns.size() < known.width();
    return new Schema(
        columns,
        named,
        threshold(),
        known.fileColumns(),
        known.unmodelled(),
        known.subject(),
        known.spellings(),
        known.keepsSpelling());
  }

  private OptionalDouble threshold() {
    return model.map(known -> known.model().threshold()).orElse(format.threshold());
  }
}
