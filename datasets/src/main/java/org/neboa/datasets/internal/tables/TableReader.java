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
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.zip.GZIPInputStream;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.TableFormat;
import org.neboa.datasets.internal.FileFaults;

/** Reads a table of 0s and 1s from delimited text, gzipped or not. */
public final class TableReader {
  private final TableFormat format;
  private final Optional<Schema> model;
  private final Consumer<String> notes;

  public TableReader(TableFormat format, Consumer<String> notes) {
    this(format, Optional.empty(), notes);
  }

  private TableReader(TableFormat format, Optional<Schema> model, Consumer<String> notes) {
    this.format = format;
    this.model = model;
    this.notes = notes;
  }

  /** A reader that knows a model's label column, threshold and width. */
  public TableReader forModel(Schema schema) {
    return new TableReader(format, Optional.of(schema), notes);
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
    return parse(stream, name, false).table();
  }

  /** Also keeps the cells' text. */
  public TableText readText(InputStream stream, String name) {
    return parse(stream, name, true);
  }

  private TableText parse(InputStream stream, String name, boolean keepsText) {
    try {
      BufferedInputStream in = unzipped(stream);
      char separator =
          format.separator().isPresent()
              ? format.separator().get()
              : Separators.detect(in, format.encoding());
      try (CsvReader<Line> lines = Line.parse(in, separator, format.encoding())) {
        return rows(lines, note -> notes.accept(name + ": " + note), keepsText);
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

  private TableText rows(CsvReader<Line> reader, Consumer<String> fileNotes, boolean keepsText) {
    List<Long> separatorsOnly = new ArrayList<>();
    Iterator<Line> lines =
        reader.stream()
            .filter(
                line -> {
                  if (line.width() == 0 && line.written() > 1) {
                    separatorsOnly.add(line.number());
                  }
                  return line.width() > 0;
                })
            .iterator();
    Heading heading =
        Heading.read(lines, format.header(), model.map(Schema::width).orElse(0), fileNotes);
    RowParser parser = new RowParser(heading, format, model);
    List<Line> kept = new ArrayList<>();
    Consumer<Line> add =
        keepsText ? ((Consumer<Line>) parser::add).andThen(kept::add) : parser::add;
    heading.firstRows().forEach(add);
    lines.forEachRemaining(add);
    if (!separatorsOnly.isEmpty()) {
      fileNotes.accept(
          "Skipped "
              + separatorsOnly.size()
              + " empty rows, from line "
              + separatorsOnly.get(0)
              + "; a row of blanks needs a ? in it.");
    }
    return new TableText(parser.table(), heading, kept, parser.threshold());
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

  private static BufferedInputStream unzipped(InputStream stream) throws IOException {
    BufferedInputStream in = new BufferedInputStream(stream, 1 << 16);
    in.mark(2);
    int magic = in.read() | (in.read() << 8);
    in.reset();
    return magic == GZIPInputStream.GZIP_MAGIC
        ? new BufferedInputStream(new GZIPInputStream(in, 1 << 16), 1 << 16)
        : in;
  }
}
