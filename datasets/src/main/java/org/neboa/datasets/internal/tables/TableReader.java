package org.neboa.datasets.internal.tables;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.neboa.api.Classifier;
import org.neboa.api.Model;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.TableFormat;
import org.neboa.datasets.internal.io.FileErrors;
import org.neboa.datasets.internal.tables.columns.ModelColumns;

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

  /** A reader that finds a model's columns, and reads them with its types and threshold. */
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

  /** The same, for files whose header may lack any of the columns, but not all. */
  public TableReader forAnyOf(Schema schema) {
    return new TableReader(format, Optional.of(ModelColumns.anyOf(schema)), notes);
  }

  /** Opens a file for one of the methods that take a stream and its name. */
  public static <T> T fromFile(Path file, BiFunction<InputStream, String, T> reading) {
    try (InputStream in = Files.newInputStream(file)) {
      return reading.apply(in, file.toString());
    } catch (IOException failure) {
      throw FileErrors.unreadable(file, failure);
    }
  }

  /** Reads a file, or a folder of parts. */
  public Table read(Path file) {
    return readText(file).table();
  }

  /** The same, and keeps its cells' text too. */
  public TableText readText(Path file) {
    return fromFile(file, this::readText);
  }

  /** Reads to the end of a stream, which messages call {@code name}. */
  public Table read(InputStream stream, String name) {
    return readText(stream, name).table();
  }

  /** Reads a table, and keeps its cells' text too. */
  public TableText readText(InputStream stream, String name) {
    return FileErrors.reading(
        name, () -> open(stream, name, true).next(Integer.MAX_VALUE, rows -> true));
  }

  /** Opens a file, or a folder of parts. Each call starts from the first row. */
  public Blocks readBlocks(Path file) {
    String name = file.toString();
    InputStream in = FileErrors.reading(name, () -> Files.newInputStream(file));
    return new Blocks(name, FileErrors.reading(name, () -> open(in, name, false)), in);
  }

  /** Opens a stream, which stays open when the blocks are closed. */
  public Blocks readBlocks(InputStream stream, String name) {
    return new Blocks(name, FileErrors.reading(name, () -> open(stream, name, false)), () -> {});
  }

  private BlockReader open(InputStream stream, String name, boolean whole) throws IOException {
    return new BlockReader(stream, whole, format, model, note -> notes.accept(name + ": " + note));
  }
}
