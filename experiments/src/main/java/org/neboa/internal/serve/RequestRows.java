package org.neboa.internal.serve;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.binding.Matching;
import org.neboa.datasets.internal.tables.cells.Cell;
import org.neboa.datasets.internal.tables.cells.Line;
import org.neboa.datasets.internal.tables.cells.RowSource;
import org.neboa.datasets.internal.tables.json.JsonObjects;

/** A request's rows: objects, in which an absent key is unknown, or lists in the model's order. */
final class RequestRows implements RowSource {
  private static final int MOST_OTHER_KEYS = 1000;

  private final Schema model;
  private final Limits limits;

  /** The model's columns, and then any others in the order of their first use. */
  private final List<String> columns;

  private final Map<String, Integer> indices = new HashMap<>();
  private final BitSet used = new BitSet();
  private final List<@Nullable Cell[]> rows = new ArrayList<>();
  private @Nullable Schema names;
  private int given;

  /** Reads the list at whose start the parser stands. */
  RequestRows(JsonParser parser, Schema model, Limits limits) throws IOException {
    this.model = model;
    this.limits = limits;
    this.columns = new ArrayList<>(model.names());
    columns.forEach(name -> indices.put(name, indices.size()));
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      limits.requireRows(rows.size() + 1L, columns.size());
      if (!parser.currentToken().isStructStart()) {
        throw fault("each row must be an object, or a list with a cell for each column");
      }
      rows.add(parser.isExpectedStartObjectToken() ? object(parser) : list(parser));
    }
    refuseMisspelledColumns();
  }

  int size() {
    return rows.size();
  }

  /** The rows' indices, by which of some of the model's columns they have no key for. */
  Map<Set<String>, IntStream.Builder> byAbsentKeys(Set<String> among) {
    Map<Set<String>, IntStream.Builder> groups = new LinkedHashMap<>();
    for (int row = 0; row < rows.size(); row++) {
      @Nullable Cell[] cells = rows.get(row);
      Set<String> absent = new HashSet<>(among);
      absent.removeIf(name -> cells[requireNonNull(indices.get(name))] != null);
      groups.computeIfAbsent(absent, any -> IntStream.builder()).add(row);
    }
    return groups;
  }

  @Override
  public Schema names() {
    names = names == null ? RowSource.named(columns) : names;
    return names;
  }

  @Override
  public @Nullable Line next() {
    if (given == rows.size()) {
      return null;
    }
    @Nullable Cell[] row = rows.get(given++);
    Cell[] cells = new Cell[columns.size()];
    Arrays.setAll(cells, i -> i < row.length ? requireNonNullElse(row[i], Cell.BLANK) : Cell.BLANK);
    return Line.of(given, cells, cells.length);
  }

  @Override
  public String place(long number) {
    return "row " + number;
  }

  private @Nullable Cell[] object(JsonParser parser) throws IOException {
    @Nullable Cell[] cells = new Cell[columns.size()];
    while (parser.nextToken() == JsonToken.FIELD_NAME) {
      int index = indexOf(parser.currentName());
      cells = index < cells.length ? cells : Arrays.copyOf(cells, 2 * index);
      if (cells[index] != null) {
        throw fault("the key " + Messages.quoted(parser.currentName()) + " comes twice");
      }
      parser.nextToken();
      cells[index] = JsonObjects.cell(parser);
      parser.skipChildren();
      used.set(index);
    }
    return cells;
  }

  private Cell[] list(JsonParser parser) throws IOException {
    Cell[] cells = new Cell[model.width()];
    int count = 0;
    for (; parser.nextToken() != JsonToken.END_ARRAY; count++) {
      cells[Math.min(count, cells.length - 1)] = JsonObjects.cell(parser);
      parser.skipChildren();
    }
    if (count != cells.length) {
      throw fault(
          Messages.count(count, "cell") + ", but the model has " + cells.length + " columns");
    }
    return cells;
  }

  /** As in a file, a name may differ from the model's in letter case. */
  private int indexOf(String key) {
    Integer known = indices.get(key);
    if (known != null) {
      return known;
    }
    if (indices.size() >= model.width() + MOST_OTHER_KEYS) {
      String limit = "the rows may have at most " + MOST_OTHER_KEYS + " keys";
      throw new Refusal(413, limit + " besides the model's columns");
    }
    int index = Matching.byName(List.of(key), model.names())[0];
    if (index == Matching.ABSENT) {
      index = columns.size();
      columns.add(key);
      limits.requireRows(rows.size() + 1L, columns.size());
    }
    indices.put(key, index);
    return index;
  }

  /** Otherwise the misspelled column would be taken for unknown, and the answer look sound. */
  private void refuseMisspelledColumns() {
    for (String key : columns.subList(model.width(), columns.size())) {
      if (used.nextClearBit(0) < model.width() && !model.layout().columns().contains(key)) {
        String advice = ". Leave it out, or give all the model's columns, with null for a blank";
        throw new InputException(Messages.unknown("column", key, model.names()) + advice);
      }
    }
  }

  private InputException fault(String problem) {
    return new InputException(place(rows.size() + 1L) + ": " + problem);
  }
}
