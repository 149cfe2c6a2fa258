package org.neboa.datasets.internal.tables.json;

import static java.util.Objects.requireNonNullElse;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.binding.Matching;
import org.neboa.datasets.internal.io.Arrivals;
import org.neboa.datasets.internal.io.Gzip;
import org.neboa.datasets.internal.tables.cells.Cell;
import org.neboa.datasets.internal.tables.cells.Line;
import org.neboa.datasets.internal.tables.cells.RowSource;
import org.neboa.datasets.internal.tables.cells.SourceLayout;

/** Reads JSON objects as rows. A key that an object lacks is a blank. */
public final class JsonRows implements RowSource {
  private final JsonObjects objects;
  private final BooleanSupplier isReady;
  private final Schema names;
  private final Consumer<String> notes;
  private final Map<String, Integer> indices = new HashMap<>();
  private final List<String> keys = new ArrayList<>();
  private final List<Cell> values = new ArrayList<>();

  public JsonRows(
      InputStream in,
      Charset encoding,
      BooleanSupplier isReady,
      List<String> columns,
      Consumer<String> notes)
      throws IOException {
    objects = new JsonObjects(in, encoding);
    if (columns.isEmpty()) {
      throw new EmptyException("no object has a key");
    }
    this.isReady = isReady;
    this.names = RowSource.named(columns);
    this.notes = notes;
    columns.forEach(key -> indices.put(key, indices.size()));
  }

  /** The rows of a pipe, whose columns are the keys in its {@code head} and the model's others. */
  public static JsonRows arriving(
      Arrivals pipe, byte[] head, Charset encoding, Schema model, Consumer<String> notes)
      throws IOException {
    KeyOrder order = new KeyOrder();
    try {
      order.read(new ByteArrayInputStream(head), encoding);
    } catch (InputException cutOff) {
      // The head may end inside an object. A real fault is met again when its row is read.
      if (order.all().isEmpty()) {
        throw cutOff;
      }
    }
    List<String> absent = absent(order.all(), model.names());
    if (!absent.isEmpty()) {
      String keys = Messages.listed(absent);
      notes.accept(
          "The first lines lack these keys, which are blank until they come: " + keys + ".");
      order.add(absent);
    }
    return new JsonRows(pipe, encoding, pipe::hasLine, order.all(), notes);
  }

  /**
   * The wanted keys that no object has. With none of them this is another table, which must be
   * refused, and so none counts as absent.
   */
  public static List<String> absent(List<String> keys, List<String> wanted) {
    int[] sources = Matching.byName(wanted, keys);
    IntStream lacking =
        IntStream.range(0, sources.length).filter(i -> sources[i] == Matching.ABSENT);
    List<String> absent = lacking.mapToObj(wanted::get).toList();
    return absent.size() < wanted.size() ? absent : List.of();
  }

  @Override
  public SourceLayout layout() {
    return new SourceLayout(names, 0, this::place, ',', false, true, Map.of());
  }

  @Override
  public Schema names() {
    return names;
  }

  @Override
  public boolean isReady() {
    return isReady.getAsBoolean();
  }

  @Override
  public @Nullable Line next() throws IOException {
    keys.clear();
    values.clear();
    if (!objects.next(keys, values)) {
      return null;
    }
    Cell[] cells = new Cell[names.width()];
    for (int i = 0; i < keys.size(); i++) {
      Integer index = indices.get(keys.get(i));
      if (index == null) {
        notes.accept("Left out the keys that the first lines did not have.");
      } else if (cells[index] != null) {
        throw new InputException(
            place(objects.line()) + ": the key " + Messages.quoted(keys.get(i)) + " comes twice");
      } else {
        cells[index] = values.get(i);
      }
    }
    Arrays.setAll(cells, i -> requireNonNullElse(cells[i], Cell.BLANK));
    return Line.of(objects.line(), cells, cells.length);
  }

  /** Merges the keys of objects that each leave some out, so that all keep their order. */
  public static final class KeyOrder {
    private final List<String> all = new ArrayList<>();
    private final Set<String> known = new HashSet<>();

    /** Every key of a file. This takes a pass of its own, since any line may bring a new one. */
    public static List<String> of(Path file, Charset encoding) throws IOException {
      try (InputStream in = Files.newInputStream(file)) {
        KeyOrder order = new KeyOrder();
        order.read(Gzip.unzipped(in), encoding);
        return order.all;
      }
    }

    void read(InputStream in, Charset encoding) throws IOException {
      JsonObjects objects = new JsonObjects(in, encoding);
      for (List<String> keys = new ArrayList<>(); objects.next(keys, null); keys.clear()) {
        add(keys);
      }
    }

    /** A new key goes before the object's next known key, or else at the end. */
    public void add(List<String> keys) {
      if (known.containsAll(keys)) {
        return;
      }
      List<String> fresh = new ArrayList<>();
      for (String key : keys) {
        if (known.add(key)) {
          fresh.add(key);
        } else if (!fresh.isEmpty() && all.contains(key)) {
          all.addAll(all.indexOf(key), fresh);
          fresh.clear();
        }
      }
      all.addAll(fresh);
      if (all.size() > Line.MAX_COLUMNS) {
        throw new InputException("more than the limit of " + Line.MAX_COLUMNS + " columns");
      }
    }

    public List<String> all() {
      return all;
    }
  }
}
