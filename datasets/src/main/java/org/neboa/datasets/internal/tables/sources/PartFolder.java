package org.neboa.datasets.internal.tables.sources;

import java.io.Closeable;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.TableFormat;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.io.FileErrors;
import org.neboa.datasets.internal.tables.cells.BatchSource;
import org.neboa.datasets.internal.tables.cells.Cell;
import org.neboa.datasets.internal.tables.cells.Cells;
import org.neboa.datasets.internal.tables.cells.RawColumn;
import org.neboa.datasets.internal.tables.cells.RowSource;
import org.neboa.datasets.internal.tables.cells.SourceLayout;
import org.neboa.datasets.internal.tables.cells.StoredType;
import org.neboa.datasets.internal.tables.cells.TextRows;
import org.neboa.datasets.internal.tables.json.JsonRows.KeyOrder;

/** A folder's files as one table. The columns by which it is partitioned come last. */
final class PartFolder implements BatchSource, Closeable {
  /** A row's number has its part's index above these bits, and its own line in them. */
  private static final int LINE_BITS = 40;

  private static final int BATCH_CELLS = 1 << 19;

  private final List<Part> parts;
  private final Sources sources;

  /** The part whose columns the others must have. */
  private final Part sample;

  private final SourceLayout layout;
  private final Schema inFiles;
  private final List<String> partitions;
  private final Set<String> noted = new HashSet<>();
  private int opened;
  private @Nullable BatchSource current;

  /** For each column of the files, its index in the current part, or -1 if that lacks it. */
  private int[] indices = new int[0];

  PartFolder(Path folder, Sources given) throws IOException {
    parts = Part.in(folder);
    // The largest part shows best whether there is a header, and is the least likely to be empty.
    sample =
        Collections.max(parts, Comparator.comparingLong(part -> part.file().toFile().length()));
    SourceLayout own;
    try (Sources quiet = new Sources(given.format(), given.model(), false, note -> {})) {
      own = FileErrors.reading(sample.name(), () -> quiet.open(sample.file())).layout();
    }
    inFiles = sample.isJson() ? allKeys(given.format().encoding()) : own.names();
    partitions = new ArrayList<>(sample.partition().keySet());
    partitions.removeAll(inFiles.names());
    LongFunction<String> line = number -> own.places().apply(number & ((1L << LINE_BITS) - 1));
    LongFunction<String> file = number -> parts.get((int) (number >> LINE_BITS)).name();
    Map<String, Integer> deliveries = new HashMap<>();
    int[] delivery =
        parts.stream()
            .mapToInt(
                part -> deliveries.computeIfAbsent(part.delivery(), first -> deliveries.size()))
            .toArray();
    LongFunction<String> place = n -> line.apply(n) + " of " + file.apply(n);
    layout =
        own.with(inFiles, partitions, place, Optional.of(n -> delivery[(int) (n >> LINE_BITS)]));
    TableFormat alike = given.format().withSeparator(own.separator()).withHeader(inFiles.named());
    Optional<Schema> model = inFiles.named() ? given.model() : Optional.of(inFiles);
    sources = new Sources(alike, model, given.whole(), note -> given.notes().accept(inPart(note)));
  }

  @Override
  public SourceLayout layout() {
    return layout;
  }

  @Override
  public boolean read(TextRows into, int most) throws IOException {
    if (current == null) {
      close();
      if (opened == parts.size()) {
        return false;
      }
      Part part = parts.get(opened++);
      current = FileErrors.reading(part.name(), () -> openAlike(part)).orElse(null);
      return true;
    }
    BatchSource source = current;
    Part part = parts.get(opened - 1);
    TextRows batch = new TextRows(source.layout());
    int count = Math.min(most, 1 + BATCH_CELLS / layout.width());
    current = FileErrors.reading(part.name(), () -> source.read(batch, count)) ? source : null;
    int first = into.extend(batch.size(), row -> ((opened - 1L) << LINE_BITS) + batch.line(row));
    for (int i = 0; i < into.layout().width(); i++) {
      boolean isStored = i < indices.length && indices[i] >= 0;
      RawColumn.Copier copier =
          into.raw(i).copierFrom(isStored ? batch.raw(indices[i]) : constant(i, part));
      for (int row = 0; row < batch.size(); row++) {
        copier.copy(isStored ? row : 0, first + row);
      }
    }
    return true;
  }

  @Override
  public void close() throws IOException {
    sources.close();
  }

  /** The one cell of a column that a part does not store: its partition's value, or a blank. */
  private RawColumn constant(int column, Part part) {
    int index = column - indices.length;
    boolean isPartition = index >= 0 && index < partitions.size();
    String value = isPartition ? part.partition().getOrDefault(partitions.get(index), "") : "";
    // A partition has a name of its own for a blank, so there NA is a label.
    boolean isLabel = value.length() > 1 && Cells.isBlank(value);
    RawColumn cell = new RawColumn();
    cell.reserve(1);
    cell.set(0, new Cell(isLabel ? StoredType.TEXT : StoredType.NONE, value));
    return cell;
  }

  private String inPart(String note) {
    return (noted.add(note) ? parts.get(opened - 1).name() : "other parts too") + ": " + note;
  }

  /** Spark leaves the nulls out of JSON, so a part may lack some of the table's keys. */
  private Schema allKeys(Charset encoding) {
    KeyOrder keys = new KeyOrder();
    for (Part part : parts) {
      keys.add(FileErrors.reading(part.name(), () -> KeyOrder.of(part.file(), encoding)));
    }
    return RowSource.named(keys.all());
  }

  /** Another separator shows up as all kinds of faults, or as no rows, so it is named first. */
  private Optional<BatchSource> openAlike(Part part) throws IOException {
    try {
      return Optional.of(open(part));
    } catch (InputException fault) {
      char own = sources.separatorOf(part.file());
      if (own != layout.separator() && own != ' ') {
        throw new InputException(
            "its cells are separated by %s, but those of %s by %s; save all the parts alike"
                .formatted(spelled(own), sample.name(), spelled(layout.separator())),
            fault);
      }
      if (fault instanceof EmptyException) {
        return Optional.empty();
      }
      throw fault;
    }
  }

  private static String spelled(char separator) {
    return separator == '\t' ? "tabs" : "'" + separator + "'";
  }

  private BatchSource open(Part part) throws IOException {
    BatchSource rows = sources.open(part.file());
    List<String> names = rows.layout().names().names();
    Map<String, Integer> own = new HashMap<>();
    names.forEach(name -> own.put(name, rows.layout().unnamed() + own.size()));
    if (!part.isJson() && !own.keySet().equals(Set.copyOf(inFiles.names()))) {
      throw new InputException(
          "it has the columns %s, but %s has %s"
              .formatted(Messages.listed(names), sample.name(), Messages.listed(inFiles.names())));
    }
    indices = inFiles.names().stream().mapToInt(name -> own.getOrDefault(name, -1)).toArray();
    return rows;
  }
}
