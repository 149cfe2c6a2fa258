package org.neboa.internal.scoring;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.BlanksException;
import org.neboa.api.Column;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;

/** The cells of some rows whose labels a model has never seen. */
public final class UnseenLabels {
  private final Table rows;

  /** By the rows' column: the model's own, and for each of the rows' states the model's, or -1. */
  private final Map<Integer, Column> modelColumns = new TreeMap<>();

  private final Map<Integer, int[]> states = new HashMap<>();

  private UnseenLabels(Table rows) {
    this.rows = rows;
  }

  /** Looks in every column but the one named {@code except}. */
  public static UnseenLabels in(Table rows, Schema model, String except) {
    UnseenLabels found = new UnseenLabels(rows);
    Schema data = rows.schema();
    if (data.equals(model)) {
      return found;
    }
    Map<String, Column> byName =
        model.columns().stream().collect(Collectors.toMap(Column::name, column -> column));
    boolean byPosition =
        data.width() == model.width()
            && !(data.named() && model.named())
            && !byName.keySet().containsAll(data.names());
    for (int i = 0; i < data.width(); i++) {
      Column own = data.columns().get(i);
      Column known = byPosition ? model.columns().get(i) : byName.get(own.name());
      if (known != null
          && !known.isNumeric()
          && !known.name().equals(except)
          && own.hasStates()
          && !known.labels().containsAll(own.stateNames())) {
        found.modelColumns.put(i, known);
        found.states.put(i, own.stateNames().stream().mapToInt(known.labels()::indexOf).toArray());
      }
    }
    return found;
  }

  /** How many such cells a row has. */
  public long count(int row) {
    return modelColumns.keySet().stream().filter(column -> isUnseen(row, column)).count();
  }

  /** Visits each such cell, by its row and the model's name for its column. */
  public void forEach(BiConsumer<Integer, String> action) {
    modelColumns.forEach(
        (i, known) ->
            IntStream.range(0, rows.rows())
                .filter(r -> isUnseen(r, i))
                .forEach(r -> action.accept(r, known.name())));
  }

  /** For each column that has any, the labels and how many rows have them. */
  public List<String> descriptions() {
    List<String> lines = new ArrayList<>();
    modelColumns.forEach(
        (i, known) -> {
          List<String> labels =
              IntStream.range(0, rows.rows())
                  .filter(r -> isUnseen(r, i))
                  .mapToObj(
                      r -> Messages.quoted(rows.schema().columns().get(i).spell(rows.get(r, i))))
                  .toList();
          if (!labels.isEmpty()) {
            lines.add(
                "The column %s has a label that the model has not seen in %s (%s)"
                    .formatted(
                        Messages.quoted(known.name()),
                        Messages.count(labels.size(), "row"),
                        Messages.listed(new LinkedHashSet<>(labels))));
          }
        });
    return lines;
  }

  public Table blanked() {
    return replacedBy(Double.NaN);
  }

  /**
   * Works on the rows with those cells blank or, if the model cannot, with its first label in them.
   */
  public <T> T without(Function<Table, T> work) {
    try {
      return work.apply(blanked());
    } catch (BlanksException refusal) {
      if (modelColumns.isEmpty()) {
        throw refusal;
      }
      return work.apply(replacedBy(0));
    }
  }

  /** Rows under the model's schema, with those cells put back and their labels added to it. */
  public Table restoredIn(Table filled) {
    Table result = filled;
    for (Map.Entry<Integer, Column> entry : modelColumns.entrySet()) {
      Column own = rows.schema().columns().get(entry.getKey());
      Column known = entry.getValue();
      Column wide =
          Column.categorical(
              known.name(),
              Stream.concat(known.labels().stream(), own.stateNames().stream())
                  .distinct()
                  .toList());
      int place = filled.schema().names().indexOf(known.name());
      Table.Builder builder =
          new Table.Builder(
              result.schema().map(column -> column.equals(known) ? wide : column), rows.rows());
      for (int r = 0; r < rows.rows(); r++) {
        double[] row = result.row(r);
        row[place] =
            isUnseen(r, entry.getKey())
                ? wide.labels().indexOf(own.spell(rows.get(r, entry.getKey())))
                : row[place];
        builder.add(row);
      }
      result = builder.build();
    }
    return result;
  }

  private boolean isUnseen(int row, int column) {
    return !Double.isNaN(rows.get(row, column))
        && requireNonNull(states.get(column))[(int) rows.get(row, column)] < 0;
  }

  private Table replacedBy(double standIn) {
    if (modelColumns.isEmpty()) {
      return rows;
    }
    List<Column> columns = new ArrayList<>(rows.schema().columns());
    modelColumns.forEach(
        (i, known) ->
            columns.set(i, new Column(columns.get(i).name(), known.type(), known.labels())));
    Table.Builder result = new Table.Builder(rows.schema().withColumns(columns), rows.rows());
    for (int r = 0; r < rows.rows(); r++) {
      double[] row = rows.row(r);
      states.forEach(
          (i, known) ->
              row[i] =
                  Double.isNaN(row[i])
                      ? row[i]
                      : known[(int) row[i]] < 0 ? standIn : known[(int) row[i]]);
      result.add(row);
    }
    return result.build();
  }
}
