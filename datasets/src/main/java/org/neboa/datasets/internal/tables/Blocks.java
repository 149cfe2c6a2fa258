package org.neboa.datasets.internal.tables;

import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Collectors;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.TableFormat;
import org.neboa.api.internal.layout.FileLayout;
import org.neboa.api.internal.layout.Spelling;
import org.neboa.datasets.internal.io.FileErrors;
import org.neboa.datasets.internal.tables.cells.BatchSource;
import org.neboa.datasets.internal.tables.cells.ColumnNotes;
import org.neboa.datasets.internal.tables.cells.SourceLayout;
import org.neboa.datasets.internal.tables.cells.TextRows;
import org.neboa.datasets.internal.tables.columns.ModelColumns;
import org.neboa.datasets.internal.tables.columns.NumberColumns;
import org.neboa.datasets.internal.tables.columns.ParsedColumn;
import org.neboa.datasets.internal.tables.columns.Spellings;
import org.neboa.datasets.internal.tables.columns.TimeColumns;
import org.neboa.datasets.internal.tables.columns.TypeInference;
import org.neboa.datasets.internal.tables.detect.DecimalMarkDetector;
import org.neboa.datasets.internal.tables.sources.Sources;
import org.neboa.datasets.internal.tables.spill.Survey;

/**
 * An open table, whose blocks of rows are read when they are asked for. There is at least one.
 * Decimal marks and units that one block shows also hold for the later ones.
 */
public final class Blocks implements Iterator<TableText>, AutoCloseable {
  /** With a model the types are known, so fewer cells of each block are examined. */
  private static final int SAMPLE_FOR_MODEL = 32;

  private final String name;
  private final Sources files;
  private final BatchSource source;
  private final SourceLayout layout;
  private final Optional<ModelColumns> model;
  private final ColumnNotes columnNotes = new ColumnNotes();
  private final NumberColumns numbers;
  private final TimeColumns times;

  /** The next block, of which no more than a row has been read. */
  private TextRows next;

  private boolean ended;
  private int blocks;

  Blocks(
      String name,
      Sources files,
      BatchSource source,
      SourceLayout layout,
      Optional<ModelColumns> model) {
    this.name = name;
    this.files = files;
    this.source = source;
    this.layout = layout;
    this.model = model;
    TableFormat format = files.format();
    times = new TimeColumns(format.dateOrder(), columnNotes);
    Optional<Character> decimal = layout.hasDecimalPoints() ? Optional.of('.') : format.decimal();
    numbers =
        new NumberColumns(
            new DecimalMarkDetector(layout.separator(), decimal, columnNotes),
            format.threshold().isPresent() ? format.threshold() : threshold(),
            format.blanks(),
            columnNotes);
    next = emptyBlock();
  }

  @Override
  public boolean hasNext() {
    return FileErrors.reading(
        name,
        () -> {
          while (next.size() == 0 && !ended) {
            ended = !source.read(next, 1);
          }
          if (next.size() == 0 && blocks == 0) {
            throw new InputException("the table has no rows");
          }
          return next.size() > 0;
        });
  }

  /** A block of the size that suits the model. */
  @Override
  public TableText next() {
    int width = layout.names().width();
    Schema known = model.map(ModelColumns::model).orElseGet(() -> Schema.real(width));
    return next(BlockSize.rows(known, Math.max(0, width - known.width())));
  }

  /**
   * A block of another size. It ends early if a pipe pauses, so that its rows are answered before
   * the next arrive. With no model, each block's types are inferred from it alone.
   */
  public TableText next(int maxRows) {
    return parsed(
        () -> {
          while (next.size() < maxRows && !ended && source.isReady()) {
            ended = !source.read(next, maxRows - next.size());
          }
          return next;
        });
  }

  /** Those of the other rows that a survey keeps, as one block. */
  TableText rest(Survey survey) {
    return parsed(() -> survey.read(source, next));
  }

  @Override
  public void close() {
    try {
      files.close();
    } catch (IOException failure) {
      throw FileErrors.unreadable(name, failure);
    }
  }

  private TextRows emptyBlock() {
    return new TextRows(layout, model.isPresent() ? SAMPLE_FOR_MODEL : TextRows.SAMPLE_SIZE);
  }

  private TableText parsed(FileErrors.Reading<TextRows> reading) {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return FileErrors.reading(
        name,
        () -> {
          TextRows rows = reading.get();
          next = emptyBlock();
          TypeInference.Found found =
              model.isPresent()
                  ? new TypeInference.Found(
                      model.get().read(rows, numbers, times, columnNotes, files.notes()),
                      List.of(),
                      List.of())
                  : new TypeInference(files.format(), numbers, times, columnNotes, files.notes())
                      .read(rows);
          numbers.refuseBitsBelowThreshold();
          columnNotes.report(files.notes());
          return new TableText(
              rows, schema(found), found.modelled(), numbers.threshold(), blocks++);
        });
  }

  private Schema schema(TypeInference.Found found) {
    List<Column> columns = found.modelled().stream().map(ParsedColumn::column).toList();
    if (model.isEmpty()) {
      Schema file = layout.names();
      List<String> fileColumns = columns.size() == file.width() ? List.of() : file.names();
      Map<String, Spelling> spellings =
          found.modelled().stream()
              .filter(each -> threshold().isEmpty() || each.column().type() != Column.Type.BINARY)
              .collect(
                  Collectors.toMap(
                      each -> each.column().name(),
                      each -> Spellings.of(each, files.format().blanks())));
      return new Schema(
          columns,
          file.named(),
          new FileLayout(
              threshold(), fileColumns, found.unmodelled(), found.subject(), spellings, false));
    }
    Schema known = model.get().model();
    return new Schema(columns, known.named() || columns.size() < known.width(), known.layout());
  }

  private OptionalDouble threshold() {
    return model
        .map(known -> known.model().layout().threshold())
        .orElse(files.format().threshold());
  }
}
