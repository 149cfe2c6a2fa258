package org.neboa.internal.scoring;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.neboa.api.BlanksException;
import org.neboa.api.CellException;
import org.neboa.api.Column;
import org.neboa.api.Schema;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.privacy.Subjects;

/** The cells of some rows that hold a label which a model has never seen. */
public final class UnseenLabels {
  private static final int MOST_COMPLETIONS = 64;

  private final Table rows;

  /**
   * The model's version of each column that has such a label, by the column's index in the rows.
   */
  private final Map<Integer, Column> modelColumns = new TreeMap<>();

  /** For the same columns, the model's index of each of the rows' labels, or -1 if it is unseen. */
  private final Map<Integer, int[]> states = new HashMap<>();

  /** Whether the rows lack a column of the model, as they may lack a classifier's label. */
  private boolean lacksColumn;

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
    found.lacksColumn = !byPosition && !data.names().containsAll(model.names());
    for (int i = 0; i < data.width(); i++) {
      Column own = data.columns().get(i);
      Column known = byPosition ? model.columns().get(i) : byName.get(own.name());
      if (known != null
          && !known.isNumeric()
          && !known.name().equals(except)
          && own.hasStates()
          && !known.labels().equals(own.stateNames())) {
        Map<String, Integer> indices = indices(known.labels());
        int[] states =
            own.stateNames().stream().mapToInt(label -> indices.getOrDefault(label, -1)).toArray();
        if (Arrays.stream(states).anyMatch(state -> state < 0)) {
          found.modelColumns.put(i, known);
          found.states.put(i, states);
        }
      }
    }
    return found;
  }

  /** How many such cells a row has. */
  public long count(int row) {
    return columnsIn(row).size();
  }

  /** Visits each such cell, by its row and the model's name for its column. */
  public void forEach(BiConsumer<Integer, String> action) {
    for (int row = 0; row < rows.rows(); row++) {
      for (int column : columnsIn(row)) {
        action.accept(row, requireNonNull(modelColumns.get(column)).name());
      }
    }
  }

  /**
   * For each column that has any, how many rows have them. It names only the labels that the model
   * would not have withheld.
   */
  public List<String> descriptions(Snapshot model) {
    int least = Subjects.leastIn(model);
    boolean countable =
        least == 1
            || model.schema().subject().isEmpty()
            || rows.fingerprints().subjects().isPresent();
    List<String> lines = new ArrayList<>();
    for (int i : modelColumns.keySet()) {
      int[] own = IntStream.range(0, rows.rows()).filter(r -> isUnseen(r, i)).toArray();
      boolean[] shared = Subjects.share(rows, i, least);
      List<String> labels =
          Arrays.stream(own)
              .filter(r -> countable && shared[(int) rows.get(r, i)])
              .mapToObj(r -> quoted(r, i))
              .distinct()
              .toList();
      if (own.length > 0) {
        lines.add(
            "The column %s has a label that the model has not seen in %s%s"
                .formatted(
                    Messages.quoted(requireNonNull(modelColumns.get(i)).name()),
                    Messages.count(own.length, "row"),
                    labels.isEmpty() ? "" : " (" + Messages.listed(labels) + ")"));
      }
    }
    return lines;
  }

  /** The rows under the model's labels, with those cells blank. */
  public Table blanked() {
    return recoded(row -> Double.NaN);
  }

  /** Works with those cells blank or, if the model refuses the blanks, on their completions. */
  public <T> T summedOut(Function<Table, T> withBlanks, Function<Completions, T> byEnumeration) {
    try {
      return withBlanks.apply(blanked());
    } catch (BlanksException refusal) {
      if (modelColumns.isEmpty()) {
        throw refusal;
      }
      return byEnumeration.apply(completions());
    }
  }

  /**
   * Fills the rows' blanks as if those cells were blank too, and then puts their labels back.
   *
   * @throws CellException naming such a cell, if the model cannot fill its row without it
   */
  public Table fill(UnaryOperator<Table> filler) {
    // A row with nothing to fill comes back as it was, so any known label may stand in there.
    Table known = recoded(row -> lacksColumn || rows.firstBlank(row).isPresent() ? Double.NaN : 0);
    try {
      return restoredIn(filler.apply(known));
    } catch (BlanksException refusal) {
      // The refusal is for all the rows; trying each alone shows whether such a cell is the cause.
      for (int row : known.rowsWithBlanks().filter(r -> count(r) > 0).toArray()) {
        try {
          requireNonNull(filler.apply(known.selectRows(row)));
        } catch (BlanksException ofThisRow) {
          throw fault(row, "this model cannot fill the row's blanks without that cell");
        }
      }
      throw refusal;
    }
  }

  private Completions completions() {
    Table first = recoded(row -> 0);
    Table.Builder all = new Table.Builder(first.schema(), rows.rows());
    IntStream.Builder rowOf = IntStream.builder();
    for (int r = 0; r < rows.rows(); r++) {
      all.add(first.row(r));
      rowOf.add(r);
    }
    for (int r = 0; r < rows.rows(); r++) {
      List<double[]> ways = new ArrayList<>(List.of(first.row(r)));
      for (int column : columnsIn(r)) {
        int labels = first.schema().columns().get(column).states();
        int before = ways.size();
        if (before * labels > MOST_COMPLETIONS) {
          throw fault(
              r, "the row's new labels pass the limit of " + MOST_COMPLETIONS + " combinations");
        }
        for (int way = before; way < before * labels; way++) {
          double[] row = ways.get(way % before).clone();
          int state = way / before;
          row[column] = state;
          ways.add(row);
          all.add(row);
          rowOf.add(r);
        }
      }
    }
    return new Completions(all.build(), rowOf.build().toArray(), rows.rows());
  }

  private CellException fault(int row, String problem) {
    int index = columnsIn(row).get(0);
    return new CellException(
        row,
        rows.schema().names().get(index),
        "the label %s is new to the model, and %s; correct it, or fit a family that takes any blanks"
            .formatted(quoted(row, index), problem));
  }

  private String quoted(int row, int column) {
    return Messages.quoted(rows.schema().columns().get(column).spell(rows.get(row, column)));
  }

  private List<Integer> columnsIn(int row) {
    return modelColumns.keySet().stream().filter(column -> isUnseen(row, column)).toList();
  }

  /** Rows under the model's schema, with those cells put back and their labels added to it. */
  private Table restoredIn(Table filled) {
    Table result = filled;
    for (Map.Entry<Integer, Column> entry : modelColumns.entrySet()) {
      Column own = rows.schema().columns().get(entry.getKey());
      Column known = entry.getValue();
      Set<String> labels = new LinkedHashSet<>(known.labels());
      labels.addAll(own.stateNames());
      Column wide = Column.categorical(known.name(), List.copyOf(labels));
      Map<String, Integer> indices = indices(wide.labels());
      int place = filled.schema().names().indexOf(known.name());

      Table.Builder builder =
          new Table.Builder(result.schema().map(column -> column.equals(known) ? wide : column));
      for (int r = 0; r < rows.rows(); r++) {
        double[] row = result.row(r);
        if (isUnseen(r, entry.getKey())) {
          row[place] = requireNonNull(indices.get(own.spell(rows.get(r, entry.getKey()))));
        }
        builder.add(row);
      }
      result = builder.build();
    }
    return result;
  }

  private static Map<String, Integer> indices(List<String> labels) {
    Map<String, Integer> indices = new HashMap<>();
    labels.forEach(label -> indices.put(label, indices.size()));
    return indices;
  }

  private boolean isUnseen(int row, int column) {
    return !Double.isNaN(rows.get(row, column))
        && requireNonNull(states.get(column))[(int) rows.get(row, column)] < 0;
  }

  /** The rows under the model's labels, with each row's own stand-in for the unseen ones. */
  private Table recoded(IntToDoubleFunction standIn) {
    if (modelColumns.isEmpty()) {
      return rows;
    }
    List<Column> columns = new ArrayList<>(rows.schema().columns());
    modelColumns.forEach(
        (i, known) ->
            columns.set(i, new Column(columns.get(i).name(), known.type(), known.labels())));
    if (rows.isLarge()) {
      return Table.computed(
          rows.schema().withColumns(columns), rows.rows(), (r, i) -> recoded(r, i, standIn));
    }
    Table.Builder result = new Table.Builder(rows.schema().withColumns(columns), rows.rows());
    for (int r = 0; r < rows.rows(); r++) {
      double[] row = rows.row(r);
      for (int i : states.keySet()) {
        row[i] = recoded(r, i, standIn);
      }
      result.add(row);
    }
    return result.build();
  }

  private double recoded(int row, int column, IntToDoubleFunction standIn) {
    double cell = rows.get(row, column);
    int[] own = states.get(column);
    return own == null || Double.isNaN(cell)
        ? cell
        : own[(int) cell] < 0 ? standIn.applyAsDouble(row) : own[(int) cell];
  }
}
