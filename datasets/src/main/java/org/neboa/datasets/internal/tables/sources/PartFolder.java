package org.neboa.datasets.internal.tables.sources;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.TableFormat;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.io.FileErrors;
import org.neboa.datasets.internal.tables.cells.Cell;
import org.neboa.datasets.internal.tables.cells.Cells;
import org.neboa.datasets.internal.tables.cells.Line;
import org.neboa.datasets.internal.tables.cells.RowSource;
import org.neboa.datasets.internal.tables.cells.StoredType;
import org.neboa.datasets.internal.tables.json.JsonRows;
import org.neboa.datasets.internal.tables.json.KeyOrder;

/** A folder's files as one table. The columns by which it is partitioned come last. */
final class PartFolder implements RowSource {
  /** A row's number has its part's index above these bits, and its own line in them. */
  private static final int LINE_BITS = 40;

  private final List<Part> parts;
  private final Sources sources;

  /** The part whose columns the others must have. */
  private final Part sample;

  private final RowSource layout;
  private final Schema inFiles;
  private final List<String> partitions;
  private final Schema names;
  private final Set<String> noted = new HashSet<>();
  private int opened;
  private @Nullable RowSource current;

  /** For each column of the files, its index in the current part, or -1 if that lacks it. */
  private int[] indices = new int[0];

  PartFolder(Path folder, Sources given) throws IOException {
    parts = Part.in(folder);
    // The largest part shows best whether there is a header, and is the least likely to be empty.
    sample =
        Collections.max(parts, Comparator.comparingLong(part -> part.file().toFile().length()));
    Sources quiet = new Sources(given.format(), given.model(), false, note -> {});
    layout = FileErrors.reading(sample.name(), () -> quiet.open(sample.file()));
    layout.close();
    inFiles = sample.isJson() ? allKeys(given.format().encoding()) : layout.names();
    partitions =
        sample.partition().keySet().stream()
            .filter(name -> !inFiles.names().contains(name))
            .toList();
    names =
        partitions.isEmpty()
            ? inFiles
            : RowSource.named(
                Stream.concat(inFiles.names().stream(), partitions.stream()).toList());
    TableFormat alike =
        given.format().withSeparator(layout.separator()).withHeader(inFiles.named());
    Optional<Schema> model = inFiles.named() ? given.model() : Optional.of(inFiles);
    sources = new Sources(alike, model, given.whole(), given.notes());
  }

  @Override
  public Schema names() {
    return names;
  }

  @Override
  public @Nullable Line next() throws IOException {
    while (current != null || opened < parts.size()) {
      if (current == null) {
        Part part = parts.get(opened++);
        current = FileErrors.reading(part.name(), () -> openAlike(part)).orElse(null);
      } else {
        RowSource rows = current;
        Part part = parts.get(opened - 1);
        Optional<Line> line =
            FileErrors.reading(part.name(), () -> Optional.ofNullable(rows.next()));
        if (line.isPresent()) {
          return rearranged(line.get(), part);
        }
        close();
      }
    }
    return null;
  }

  @Override
  public String place(long number) {
    return layout.place(number & ((1L << LINE_BITS) - 1))
        + " of "
        + parts.get((int) (number >> LINE_BITS)).name();
  }

  @Override
  public char separator() {
    return layout.separator();
  }

  @Override
  public boolean hasDecimalPoints() {
    return layout.hasDecimalPoints();
  }

  @Override
  public boolean omitsBlanks() {
    return layout.omitsBlanks();
  }

  @Override
  public Map<String, String> dtypes() {
    return layout.dtypes();
  }

  @Override
  public void close() throws IOException {
    if (current != null) {
      current.close();
      current = null;
    }
  }

  /** Spark leaves the nulls out of JSON, so a part may lack some of the table's keys. */
  private Schema allKeys(Charset encoding) {
    KeyOrder keys = new KeyOrder();
    for (Part part : parts) {
      keys.add(FileErrors.reading(part.name(), () -> JsonRows.keys(part.file(), encoding)));
    }
    return RowSource.named(keys.all());
  }

  /** Another separator shows up as all kinds of faults, or as no rows, so it is named first. */
  private Optional<RowSource> openAlike(Part part) throws IOException {
    try {
      return Optional.of(open(part));
    } catch (InputException fault) {
      char own = sources.separatorOf(part.file());
      if (own != separator() && own != ' ') {
        throw new InputException(
            "its cells are separated by %s, but those of %s by %s; save all the parts alike"
                .formatted(spelled(own), sample.name(), spelled(separator())),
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

  private RowSource open(Part part) throws IOException {
    Consumer<String> notes =
        note ->
            sources
                .notes()
                .accept((noted.add(note) ? part.name() : "other parts too") + ": " + note);
    RowSource rows =
        new Sources(sources.format(), sources.model(), sources.whole(), notes).open(part.file());
    Map<String, Integer> own = new HashMap<>();
    rows.names().names().forEach(name -> own.put(name, rows.unnamed() + own.size()));
    if (!part.isJson() && !own.keySet().equals(Set.copyOf(inFiles.names()))) {
      rows.close();
      throw new InputException(
          "it has the columns %s, but %s has %s"
              .formatted(
                  Messages.listed(rows.names().names()),
                  sample.name(),
                  Messages.listed(inFiles.names())));
    }
    indices = inFiles.names().stream().mapToInt(name -> own.getOrDefault(name, -1)).toArray();
    return rows;
  }

  private Line rearranged(Line line, Part part) {
    Cell[] cells = new Cell[names.width()];
    for (int i = 0; i < cells.length; i++) {
      if (i >= indices.length) {
        String value = part.partition().getOrDefault(partitions.get(i - indices.length), "");
        // A partition has a name of its own for a blank, so there NA is a label.
        cells[i] =
            new Cell(
                value.length() > 1 && Cells.isBlank(value) ? StoredType.TEXT : StoredType.NONE,
                value);
      } else {
        cells[i] =
            indices[i] < 0
                ? Cell.BLANK
                : new Cell(
                    line.type(indices[i]), line.cell(indices[i]), "", line.currency(indices[i]));
      }
    }
    return Line.of(((opened - 1L) << LINE_BITS) + line.number(), cells, cells.length);
  }
}
