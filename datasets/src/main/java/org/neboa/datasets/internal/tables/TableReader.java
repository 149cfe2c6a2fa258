package org.neboa.datasets.internal.tables;

import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOFunction;
import org.neboa.api.Model;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.TableFormat;
import org.neboa.api.internal.binding.Classifier;
import org.neboa.api.internal.binding.Matching;
import org.neboa.datasets.internal.io.FileErrors;
import org.neboa.datasets.internal.tables.cells.BatchSource;
import org.neboa.datasets.internal.tables.cells.RowSource;
import org.neboa.datasets.internal.tables.columns.ModelColumns;
import org.neboa.datasets.internal.tables.sources.Sources;

/** Reads a table in any format, from a file, a stream or a folder of parts. */
public record TableReader(
    TableFormat format, Optional<ModelColumns> model, Consumer<String> notes) {
  public TableReader(TableFormat format, Consumer<String> notes) {
    this(format, Optional.empty(), notes);
  }

  /** A reader that finds a model's columns, and reads them with its types and threshold. */
  public TableReader forModel(Schema schema) {
    return forModel(schema, OptionalInt.empty());
  }

  /** The same, for files in which a classifier's label may be missing. */
  public TableReader forModel(Model fitted) {
    return forModel(fitted.schema(), Classifier.labelOf(fitted));
  }

  /** The same, for files that may lack one column, such as a classifier's label. */
  public TableReader forModel(Schema schema, OptionalInt optional) {
    List<String> names = new ArrayList<>(schema.names());
    optional.ifPresent(names::remove);
    int lacking = optional.orElse(Matching.ABSENT);
    return with(new ModelColumns(schema, names, file -> Matching.locate(schema, file, lacking)));
  }

  /** The same, for files whose header may lack any of the columns, but not all. */
  public TableReader forAnyOf(Schema schema) {
    return with(new ModelColumns(schema, List.of(), file -> Matching.locateAny(schema, file)));
  }

  /** A model's reader for which a cell that cannot be read is {@link Binding#UNREADABLE}. */
  public TableReader lenient() {
    return with(model.orElseThrow().lenient());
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

  /** Opens a model's rows, with a block ending early whenever the stream pauses. It stays open. */
  public Blocks readArriving(InputStream stream, String name) {
    return open(name, false, sources -> sources.arriving(stream));
  }

  /** The same for a path, which may be a named pipe. */
  public Blocks readArriving(Path file) {
    return open(file.toString(), false, sources -> sources.arriving(file));
  }

  private TableReader with(ModelColumns columns) {
    return new TableReader(format, Optional.of(columns), notes);
  }

  /** Passes on only the first of equal notes. */
  static Consumer<String> once(Consumer<String> notes) {
    Set<String> shown = new HashSet<>();
    return note -> Optional.of(note).filter(shown::add).ifPresent(notes);
  }

  /** The limit on cells applies if the blocks will make one {@code whole} table. */
  Blocks open(String name, boolean whole, IOFunction<Sources, BatchSource> opening) {
    Optional<Schema> schema = model.map(ModelColumns::schema);
    boolean isOneTable = whole || schema.filter(Schema::isSequential).isPresent();
    Sources sources =
        new Sources(format, schema, isOneTable, once(note -> notes.accept(name + ": " + note)));
    try {
      return FileErrors.reading(
          name, () -> new Blocks(name, sources, opening.apply(sources), model));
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
