package org.neboa.datasets.internal.tables;

import static java.util.Objects.requireNonNull;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.TableFormat;
import org.neboa.api.internal.Spelling;
import org.neboa.datasets.internal.FileFaults;
import org.neboa.datasets.internal.Gzip;

/** Reads a table from delimited text, a NumPy array or an IDX file, gzipped or not. */
public final class TableReader {
  private final TableFormat format;
  private final Optional<ModelColumns> model;
  private final Consumer<String> notes;

  public TableReader(TableFormat format, Consumer<String> notes) {
    this(format, Optional.empty(), notes);
  }

  private TableReader(TableFormat format, Optional<ModelColumns> model, Consumer<String> notes) {
    this.format = format;
    this.model = model;
    this.notes = notes;
  }

  /** A reader of a model's columns, by the model's types and threshold. */
  public TableReader forModel(Schema schema) {
    return forModel(schema, OptionalInt.empty());
  }

  /** The same, for files that may lack one column, such as a classifier's label. */
  public TableReader forModel(Schema schema, OptionalInt optional) {
    return new TableReader(format, Optional.of(new ModelColumns(schema, optional)), notes);
  }

  /** Opens a file for one of the methods that take a stream and its name. */
  public static <T> T fromFile(Path file, BiFunction<InputStream, String, T> reading) {
    try (InputStream in = Files.newInputStream(file)) {
      return reading.apply(in, file.toString());
    } catch (IOException failure) {
      throw FileFaults.unreadable(file, failure);
    }
  }

  public Table read(Path file) {
    return fromFile(file, this::read);
  }

  /** Reads to the end of a stream, which messages call {@code name}. */
  public Table read(InputStream stream, String name) {
    return readText(stream, name).table();
  }

  /** Also keeps the cells' text. */
  public TableText readText(InputStream stream, String name) {
    Consumer<String> fileNotes = note -> notes.accept(name + ": " + note);
    try {
      BufferedInputStream in = Gzip.unzipped(stream);
      Optional<Iterator<Line>> array = ArrayRows.open(in);
      if (array.isPresent()) {
        Heading heading = Heading.read(array.get(), Optional.of(false), List.of(), fileNotes);
        return typed(new Sheet(heading, ',', array.get()), Optional.of('.'), fileNotes);
      }
      char separator =
          format.separator().isPresent()
              ? format.separator().get()
              : Separators.detect(in, format.encoding());
      try (CsvReader<Line> lines = Line.parse(in, separator, format.encoding())) {
        return typed(sheet(lines, separator, fileNotes), format.decimal(), fileNotes);
      }
    } catch (InputException fault) {
      throw fault.at(name);
    } catch (CsvParseException fault) {
      throw explained(fault).at(name);
    } catch (UncheckedIOException failure) {
      throw FileFaults.unreadable(name, requireNonNull(failure.getCause()));
    } catch (IOException failure) {
      throw FileFaults.unreadable(name, failure);
    }
  }

  private Sheet sheet(CsvReader<Line> reader, char separator, Consumer<String> fileNotes) {
    List<Line> empty = new ArrayList<>();
    Iterator<Line> lines =
        reader.stream()
            .filter(
                line -> {
                  if (line.width() == 0) {
                    empty.add(line);
                  }
                  return line.width() > 0;
                })
            .iterator();
    Heading heading =
        Heading.read(
            lines,
            format.header(),
            model.map(known -> known.model().names()).orElse(List.of()),
            fileNotes);
    if (separator == ',' && format.separator().isEmpty()) {
      heading.refuseSplitDecimals();
    }
    Sheet sheet = new Sheet(heading, separator, lines);
    // Among rows of one cell, an empty line looks the same as a blank.
    List<Line> rowLike =
        empty.stream()
            .filter(line -> line.number() > sheet.line(0))
            .filter(
                line ->
                    line.written() > 1
                        || (sheet.columns().size() == 1
                            && line.number() < sheet.line(sheet.rows() - 1)))
            .toList();
    if (!rowLike.isEmpty()) {
      fileNotes.accept(
          "Skipped "
              + Spelling.count(rowLike.size(), "empty row")
              + ", from line "
              + rowLike.get(0).number()
              + "; a row of blanks needs a ? in it.");
    }
    return sheet;
  }

  private TableText typed(Sheet sheet, Optional<Character> decimal, Consumer<String> fileNotes) {
    OptionalDouble remembered =
        model.map(known -> known.model().threshold()).orElse(format.threshold());
    NumberColumns numbers =
        new NumberColumns(
            new DecimalMarks(sheet, decimal, fileNotes),
            format.threshold().isPresent() ? format.threshold() : remembered,
            fileNotes);
    List<ParsedColumn> parsed =
        model
            .map(known -> known.in(sheet, numbers, fileNotes))
            .orElseGet(() -> new TypeInference(sheet, format, numbers).columns());
    numbers.refuseBitsBelowThreshold();
    List<Column> columns = parsed.stream().map(own -> own.column).toList();
    Schema schema =
        model
            .map(
                known ->
                    new Schema(
                        columns,
                        known.model().named() || columns.size() < known.model().width(),
                        remembered,
                        known.model().fileColumns()))
            .orElseGet(
                () ->
                    new Schema(
                        columns,
                        sheet.names().named(),
                        remembered,
                        format.ignored().isEmpty() ? List.of() : sheet.names().names()));
    return new TableText(sheet, schema, parsed, numbers.threshold());
  }

  private static InputException explained(CsvParseException fault) {
    Throwable cause = Objects.requireNonNullElse(fault.getCause(), fault);
    if (cause instanceof InputException ours) {
      return ours;
    }
    String line = String.valueOf(fault.getMessage()).replaceAll("\\D+", "");
    String problem =
        String.valueOf(cause.getMessage()).contains("buffer size")
            ? "a cell passes the limit of "
                + Line.MAX_CELL_LENGTH
                + " characters; is a quote left open?"
            : "text follows a closing quote; check the quotes, or give --separator";
    return new InputException("line " + (line.isEmpty() ? "1" : line) + ": " + problem, fault);
  }
}
