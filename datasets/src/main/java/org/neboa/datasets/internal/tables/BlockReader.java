package org.neboa.datasets.internal.tables;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.neboa.api.Column;
import org.neboa.api.Schema;
import org.neboa.api.TableFormat;
import org.neboa.datasets.internal.Gzip;

/** One file being read. What earlier blocks showed of its numbers holds for the later ones. */
final class BlockReader {
  private final TableFormat format;
  private final Optional<ModelColumns> model;
  private final Consumer<String> notes;
  private final EmptyRows empty = new EmptyRows();
  private final Heading heading;
  private final RepeatedHeadings repeats;
  private final Iterator<Line> rows;
  private final char separator;
  private final DecimalMarks marks;
  private final NumberColumns numbers;
  private int blocks;

  /** Reads as far as the heading, of a file that is then held whole or read in blocks. */
  BlockReader(
      InputStream stream,
      boolean whole,
      TableFormat format,
      Optional<ModelColumns> model,
      Consumer<String> allNotes)
      throws IOException {
    Set<String> given = new HashSet<>();
    this.format = format;
    this.model = model;
    this.notes = note -> Optional.of(note).filter(given::add).ifPresent(allNotes);
    BufferedInputStream in = Gzip.unzipped(stream);
    Optional<Iterator<Line>> array = ArrayRows.open(in, whole);
    Iterator<Line> lines;
    if (array.isPresent()) {
      separator = ',';
      lines = array.get();
      heading = Heading.read(lines, Optional.of(false), List.of(), notes);
    } else {
      separator =
          format.separator().isPresent()
              ? format.separator().get()
              : Separators.detect(in, format.encoding());
      lines = Line.parse(in, separator, format.encoding()).stream().filter(empty::isRow).iterator();
      heading =
          Heading.read(
              lines,
              format.header(),
              model.map(known -> known.model().names()).orElse(List.of()),
              notes);
      if (separator == ',' && format.separator().isEmpty()) {
        heading.refuseSplitDecimals();
      }
    }
    repeats = new RepeatedHeadings(heading, model.map(ModelColumns::model));
    rows =
        Stream.concat(
                heading.firstRows().stream(),
                StreamSupport.stream(Spliterators.spliteratorUnknownSize(lines, 0), false))
            .filter(repeats::isRow)
            .iterator();
    if (!rows.hasNext()) {
      throw heading.header().orElseThrow().fault(Heading.NO_ROWS);
    }
    marks =
        new DecimalMarks(separator, array.isPresent() ? Optional.of('.') : format.decimal(), notes);
    numbers =
        new NumberColumns(
            marks, format.threshold().isPresent() ? format.threshold() : threshold(), notes);
  }

  /** How many of this file's rows make a block for its model. */
  int rowsInABlock() {
    Schema known = model.orElseThrow().model();
    return BlockSize.rows(known, Math.max(0, heading.schema().width() - known.width()));
  }

  boolean hasNext() {
    return rows.hasNext();
  }

  TableText next(int most) {
    Sheet sheet = new Sheet(heading, separator);
    while (sheet.rows() < most && hasNext()) {
      sheet.add(rows.next());
    }
    boolean isLast = !hasNext();
    empty.judge(sheet, heading.firstRows().get(0).number(), isLast);
    empty.note().filter(note -> isLast).ifPresent(notes);
    repeats.note().filter(note -> isLast).ifPresent(notes);
    marks.see(sheet);
    List<ParsedColumn> parsed =
        model
            .map(known -> known.in(sheet, numbers, notes))
            .orElseGet(() -> new TypeInference(sheet, format, numbers).columns());
    numbers.refuseBitsBelowThreshold();
    if (model.isEmpty() && Totals.endIn(sheet, parsed)) {
      notes.accept(
          "Line "
              + sheet.line(sheet.rows() - 1)
              + " holds the sums of the lines above it; if it is a row of totals, remove it.");
    }
    return new TableText(
        sheet,
        schema(parsed.stream().map(own -> own.column).toList()),
        parsed,
        numbers.threshold(),
        blocks++);
  }

  private Schema schema(List<Column> columns) {
    return model
        .map(
            known ->
                new Schema(
                    columns,
                    known.model().named() || columns.size() < known.model().width(),
                    threshold(),
                    known.model().fileColumns()))
        .orElseGet(
            () ->
                new Schema(
                    columns,
                    heading.schema().named(),
                    threshold(),
                    format.ignored().isEmpty() ? List.of() : heading.schema().names()));
  }

  private OptionalDouble threshold() {
    return model.map(known -> known.model().threshold()).orElse(format.threshold());
  }
}
