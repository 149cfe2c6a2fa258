package org.neboa.datasets.internal.tables;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.apache.commons.io.IOUtils;
import org.neboa.api.Classifier;
import org.neboa.api.Model;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.TableFormat;
import org.neboa.api.internal.binding.Matching;
import org.neboa.datasets.internal.io.FileErrors;
import org.neboa.datasets.internal.tables.cells.BatchSource;
import org.neboa.datasets.internal.tables.cells.RowSource;
import org.neboa.datasets.internal.tables.cells.SourceLayout;
import org.neboa.datasets.internal.tables.columns.ModelColumns;
import org.neboa.datasets.internal.tables.sources.Sources;

/** Reads a table in any format, from a file, a stream or a folder of parts. */
public final class TableReader {
  private final TableFormat format;
  private final Optional<ModelColumns> model;
  private final Consumer<String> notes;

  /** The model's columns that a file must have. */
  private final List<String> needed;

  public TableReader(TableFormat format, Consumer<String> notes) {
    this(format, Optional.empty(), List.of(), notes);
  }

  private TableReader(
      TableFormat format,
      Optional<ModelColumns> model,
      List<String> needed,
      Consumer<String> notes) {
    this.needed = needed;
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
    List<String> names = new ArrayList<>(schema.names());
    optional.ifPresent(names::remove);
    ModelColumns columns =
        new ModelColumns(
            schema, file -> Matching.locate(schema, file, optional.orElse(Matching.ABSENT)));
    return new TableReader(format, Optional.of(columns), names, notes);
  }

  /** The same, for files whose header may lack any of the columns, but not all. */
  public TableReader forAnyOf(Schema schema) {
    ModelColumns columns = new ModelColumns(schema, file -> Matching.locateAny(schema, file));
    return new TableReader(format, Optional.of(columns), List.of(), notes);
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
    return all(open(file.toString(), true, sources -> sources.open(file)));
  }

  /** Reads to the end of a stream, which messages call {@code name}. */
  public Table read(InputStream stream, String name) {
    return readText(stream, name).table();
  }

  /** Reads a table, and keeps its cells' text too. */
  public TableText readText(InputStream stream, String name) {
    return all(open(name, true, sources -> sources.open(stream)));
  }

  /** Reads rows that are already open. */
  public TableText readText(RowSource rows, String name) {
    return all(open(name, true, sources -> rows));
  }

  /** Opens a file, or a folder of parts. Each call starts from the first row. */
  public Blocks readBlocks(Path file) {
    return open(file.toString(), false, sources -> sources.open(file));
  }

  /** The same for blocks that will make one table, so that the limit on cells applies. */
  Blocks readForTable(Path file) {
    return open(file.toString(), true, sources -> sources.open(file));
  }

  Blocks readForTable(InputStream stream, String name) {
    return open(name, true, sources -> sources.open(stream));
  }

  /** Opens a stream, which stays open when the blocks are closed. */
  public Blocks readBlocks(InputStream stream, String name) {
    return open(name, false, sources -> sources.open(stream));
  }

  /** The same for a model's rows, with a block ending early whenever the stream pauses. */
  public Blocks readArriving(InputStream stream, String name) {
    return open(name, false, sources -> sources.arriving(stream));
  }

  /** The same for a path, which may be a named pipe. */
  public Blocks readArriving(Path file) {
    return open(file.toString(), false, sources -> sources.arriving(file));
  }

  @FunctionalInterface
  private interface Opening {
    BatchSource from(Sources sources) throws IOException;
  }

  private Blocks open(String name, boolean whole, Opening opening) {
    Set<String> shown = new HashSet<>();
    Consumer<String> once =
        note -> Optional.of(name + ": " + note).filter(shown::add).ifPresent(notes);
    Sources sources = new Sources(format, model.map(ModelColumns::model), whole, once);
    try {
      BatchSource rows = FileErrors.reading(name, () -> opening.from(sources));
      SourceLayout layout =
          FileErrors.reading(name, () -> sources.completed(rows.layout(), needed));
      return new Blocks(name, sources, rows, layout, model);
    } catch (RuntimeException failure) {
      IOUtils.closeQuietly(sources);
      throw failure;
    }
  }

  private static TableText all(Blocks blocks) {
    try (blocks) {
      return blocks.next(Integer.MAX_VALUE);
    }
  }
}
