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
import java.util.Iterator;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.zip.GZIPInputStream;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.TableFormat;
import org.neboa.api.internal.Spelling;
import org.neboa.datasets.internal.FileFaults;

/** Reads a table of 0s and 1s from delimited text, gzipped or not. */
public final class TableReader {
  private final TableFormat format;
  private final Consumer<String> notes;

  public TableReader(TableFormat format, Consumer<String> notes) {
    this.format = format;
    this.notes = notes;
  }

  public Table read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return read(in, file.toString());
    } catch (IOException failure) {
      throw FileFaults.unreadable(file, failure);
    }
  }

  /** Reads to the end of a stream, which messages call {@code name}. */
  public Table read(InputStream stream, String name) {
    try {
      BufferedInputStream in = unzipped(stream);
      char separator =
          format.separator().isPresent()
              ? format.separator().get()
              : Separators.detect(in, format.encoding());
      try (CsvReader<Line> lines = Line.parse(in, separator, format.encoding())) {
        return rows(lines.stream().filter(line -> line.width() > 0).iterator(), name);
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

  private Table rows(Iterator<Line> lines, String name) {
    Heading heading =
        Heading.read(lines, format.header(), note -> notes.accept(name + ": " + note));
    Table.Builder table = new Table.Builder(heading.schema());
    heading.firstRows().forEach(line -> table.add(bits(line, heading)));
    lines.forEachRemaining(line -> table.add(bits(line, heading)));
    return table.build();
  }

  private double[] bits(Line line, Heading heading) {
    double[] row = new double[heading.schema().width()];
    int width = heading.skipped() + row.length;
    if (line.width() > width || line.written() < width) {
      throw line.fault(
          "%s cells, but %s has %s; every row needs a value for each column"
              .formatted(
                  line.width(),
                  heading.schema().named()
                      ? "the header"
                      : "line " + heading.firstRows().get(0).number(),
                  width));
    }
    for (int column = 0; column < row.length; column++) {
      int at = heading.skipped() + column;
      String cell = at < line.width() ? line.cells().get(at) : "";
      row[column] = Cells.value(cell);
      if (row[column] != 0 && row[column] != 1) {
        throw notABit(line, column, cell, heading);
      }
    }
    return row;
  }

  private InputException notABit(Line line, int column, String cell, Heading heading) {
    Schema schema = heading.schema();
    boolean mayBeHeader =
        line.equals(heading.firstRows().get(0)) && !schema.named() && format.header().isEmpty();
    return new InputException(
        "line %s, column %s%s: %s%s"
            .formatted(
                line.number(),
                heading.skipped() + column + 1,
                schema.named() ? " (" + Spelling.quoted(schema.names().get(column)) + ")" : "",
                Cells.isBlank(cell)
                    ? "the cell is blank, but it must be 0 or 1"
                    : Spelling.quoted(cell) + " is not 0 or 1",
                mayBeHeader
                    ? "; if this line names the columns, give --header yes"
                    : "; correct it or remove the row"));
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
