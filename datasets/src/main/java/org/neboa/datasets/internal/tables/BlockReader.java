package org.neboa.datasets.internal.tables;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.neboa.api.Column;
import org.neboa.api.Schema;
import org.neboa.api.Spelling;
import org.neboa.api.TableFormat;
import org.neboa.datasets.internal.io.Gzip;
import org.neboa.datasets.internal.tables.arrays.ArrayRows;
import org.neboa.datasets.internal.tables.cells.Line;
import org.neboa.datasets.internal.tables.cells.TextRows;
import org.neboa.datasets.internal.tables.columns.ModelColumns;
import org.neboa.datasets.internal.tables.columns.NumberColumns;
import org.neboa.datasets.internal.tables.columns.ParsedColumn;
import org.neboa.datasets.internal.tables.columns.Spellings;
import org.neboa.datasets.internal.tables.columns.TimeColumns;
import org.neboa.datasets.internal.tables.columns.TotalsRow;
import org.neboa.datasets.internal.tables.columns.TypeInference;
import org.neboa.datasets.internal.tables.csv.CsvLines;
import org.neboa.datasets.internal.tables.detect.DecimalMarkDetector;
import org.neboa.datasets.internal.tables.detect.EmptyRows;
import org.neboa.datasets.internal.tables.detect.HeaderLines;
import org.neboa.datasets.internal.tables.detect.RepeatedHeaders;
import org.neboa.datasets.internal.tables.detect.SeparatorDetector;

/**
 * One open table file. Decimal marks and units that one block shows also hold for the later ones.
 */
final class BlockReader {
  private final TableFormat format;
  private final Optional<ModelColumns> model;
  private final Consumer<String> notes;
  private final char separator;
  private final Iterator<Line> lines;
  private final HeaderLines top;
  private final EmptyRows emptyRows = new EmptyRows();
  private final RepeatedHeaders repeats;
  private final Queue<Line> nextRows = new ArrayDeque<>();
  private final DecimalMarkDetector marks;
  private final NumberColumns numbers;
  private final TimeColumns times;
  private int blocks;

  /** Reads the top of the file. If {@code whole}, all its rows will be read as one block. */
  BlockReader(
      InputStream stream,
      boolean whole,
      TableFormat format,
      Optional<ModelColumns> model,
      Consumer<String> allNotes)
      throws IOException {
    Set<String> shown = new HashSet<>();
    this.format = format;
    this.model = model;
    this.notes = note -> Optional.of(note).filter(shown::add).ifPresent(allNotes);
    this.times = new TimeColumns(format.dateOrder(), notes);
    Optional<Schema> known = model.map(ModelColumns::model);
    BufferedInputStream in = Gzip.unzipped(stream);
    Optional<Stream<Line>> array = ArrayRows.open(in, whole);
    if (array.isPresent()) {
      separator = ',';
      lines = array.get().iterator();
      top = HeaderLines.read(lines, Optional.of(false), List.of(), notes);
    } else {
      boolean detected = format.separator().isEmpty();
      separator =
          detected
              ? SeparatorDetector.detect(in, format.encoding())
              : format.separator().orElseThrow();
      lines = CsvLines.parse(in, separator, format.encoding()).filter(emptyRows::isRow).iterator();
      top =
          HeaderLines.read(
              lines, format.header(), known.map(Schema::names).orElse(List.of()), notes);
      if (detected && separator == ',') {
        top.refusePossibleDecimalCommas();
      }
    }
    repeats = new RepeatedHeaders(top, known);
    top.firstRows().stream().filter(repeats::isRow).forEach(nextRows::add);
    if (!hasNext()) {
      throw top.header().orElseThrow().error(HeaderLines.NO_ROWS);
    }
    marks =
        new DecimalMarkDetector(
            separator, array.isPresent() ? Optional.of('.') : format.decimal(), notes);
    numbers =
        new NumberColumns(
            marks, format.threshold().isPresent() ? format.threshold() : threshold(), notes);
  }

  /** How many of this file's rows make a block for its model. */
  int blockSize() {
    if (model.isEmpty()) {
      return BlockSize.rows(Schema.real(top.names().width()), 0);
    }
    Schema known = model.get().model();
    return BlockSize.rows(known, Math.max(0, top.names().width() - known.width()));
  }

  boolean hasNext() {
    while (nextRows.isEmpty() && lines.hasNext()) {
      Optional.of(lines.next()).filter(repeats::isRow).ifPresent(nextRows::add);
    }
    return !nextRows.isEmpty();
  }

  /** Skips each row for which {@code wantsMore} is false, except the file's last. */
  TableText next(int maxRows, Predicate<TextRows> wantsMore) {
    long firstRowLine = top.firstRows().get(0).number();
    TextRows rows = new TextRows(top.names(), top.unnamed(), firstRowLine);
    while (rows.size() < maxRows && hasNext()) {
      Line line = nextRows.remove();
      if (wantsMore.test(rows) || !hasNext()) {
        rows.add(line);
      }
    }
    boolean isLast = !hasNext();
    emptyRows.countUpTo(rows, firstRowLine, isLast);
    if (isLast) {
      emptyRows.report(notes);
      repeats.report(notes);
    }
    marks.observe(rows);
    TypeInference.Found found =
        model.isPresent()
            ? new TypeInference.Found(
                model.get().read(rows, numbers, times, notes), model.get().model().unmodelled())
            : new TypeInference(format, numbers, times, notes).read(rows);
    List<ParsedColumn> parsed = found.modelled();
    numbers.refuseBitsBelowThreshold();
    if (model.isEmpty()) {
      TotalsRow.report(rows, parsed, notes);
    }
    return new TableText(rows, separator, schema(found), parsed, numbers.threshold(), blocks++);
  }

  private Schema schema(TypeInference.Found found) {
    List<Column> columns = found.modelled().stream().map(each -> each.column).toList();
    if (model.isEmpty()) {
      Schema file = top.names();
      List<String> fileColumns = columns.size() == file.width() ? List.of() : file.names();
      Map<String, Spelling> spellings =
          found.modelled().stream()
              .filter(each -> threshold().isEmpty() || each.column.type() != Column.Type.BINARY)
              .collect(Collectors.toMap(each -> each.column.name(), Spellings::of));
      return new Schema(
          columns, file.named(), threshold(), fileColumns, found.unmodelled(), spellings, false);
    }
    Schema known = model.get().model();
    boolean named = known.named() || columns.size() < known.width();
    return new Schema(
        columns,
        named,
        threshold(),
        known.fileColumns(),
        known.unmodelled(),
        known.spellings(),
        known.keepsSpelling());
  }

  private OptionalDouble threshold() {
    return model.map(known -> known.model().threshold()).orElse(format.threshold());
  }
}
