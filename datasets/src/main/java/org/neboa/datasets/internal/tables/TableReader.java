package org.neboa.datasets.internal.tables;

import static java.util.Objects.requireNonNull;

import de.siegmar.fastcsv.reader.CsvParseException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.neboa.api.Classifier;
import org.neboa.api.InputException;
import org.neboa.api.Model;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.TableFormat;
import org.neboa.datasets.internal.FileFaults;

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

  /** The same, for files in which a classifier's label may be missing. */
  public TableReader forModel(Model fitted) {
    return forModel(
        fitted.schema(),
        fitted instanceof Classifier classifier
            ? OptionalInt.of(classifier.labelColumn())
            : OptionalInt.empty());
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
    return naming(name, () -> open(stream, name, true).next(Integer.MAX_VALUE));
  }

  /** A model's rows a block at a time, each read when it is asked for. There is at least one. */
  public Iterator<TableText> readBlocks(InputStream stream, String name) {
    BlockReader file = naming(name, () -> open(stream, name, false));
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return naming(name, file::hasNext);
      }

      @Override
      public TableText next() {
        return naming(name, () -> file.next(file.rowsInABlock()));
      }
    };
  }

  private BlockReader open(InputStream stream, String name, boolean whole) throws IOException {
    return new BlockReader(stream, whole, format, model, note -> notes.accept(name + ": " + note));
  }

  @FunctionalInterface
  private interface Reading<T> {
    T get() throws IOException;
  }

  private static <T> T naming(String name, Reading<T> reading) {
    try {
      return reading.get();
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
