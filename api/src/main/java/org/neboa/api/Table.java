package org.neboa.api;

import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.function.ObjIntConsumer;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.binding.CellException;
import org.neboa.api.internal.binding.Matching;
import org.neboa.api.internal.binding.Recoding;
import org.neboa.api.internal.binding.Sequences;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Philox;

/**
 * Immutable rows under a schema. A cell's value is its number or the index of its label, and NaN
 * when it is blank.
 */
public final class Table {
  /** The most cells that one table holds. */
  public static final int MAX_CELLS = 2_000_000_000;

  /** A table of up to this many rows is never {@link #isLarge}, and a fit samples this many. */
  public static final int SAMPLE_ROWS = 100_000;

  private static final int MOST_SMALL_ROWS = 1_000_000;
  private static final int MOST_SMALL_CELLS = 10_000_000;

  /** A table that is made from a computed one is copied to the heap up to this many cells. */
  private static final int MOST_COPIED_CELLS = 2_000_000;

  /** The cells of a {@link #computed} table. */
  @FunctionalInterface
  public interface Cells {
    double get(int row, int column);
  }

  private final Schema schema;
  private final int width;
  private final int rows;
  private final CellStore cells;
  private final Fingerprints fingerprints;

  private Table(Schema schema, CellStore cells, Fingerprints fingerprints) {
    this.fingerprints = fingerprints;
    this.schema = schema;
    this.width = schema.width();
    this.rows = cells.size() / width;
    this.cells = cells;
  }

  /** Rows with no header. Each column is binary, integer or real: the narrowest that holds it. */
  public static Table of(double[][] rows) {
    if (rows.length == 0) {
      throw new InputException("a table needs at least one row");
    }
    Table real = of(Schema.real(rows[0].length), rows);
    List<Column> narrowest = new ArrayList<>();
    for (int i = 0; i < real.width; i++) {
      narrowest.add(new Column("x" + i, Column.Type.holding(real.known(i)), List.of()));
    }
    return real.alignedTo(new Schema(narrowest, false));
  }

  public static Table of(Schema schema, double[][] rows) {
    Builder builder = new Builder(schema, rows.length);
    Arrays.stream(rows).forEach(builder::add);
    return builder.build();
  }

  /**
   * Rows that are not held on the heap, such as those of a mapped file. The function may be called
   * from any thread, and must always give the same value, which its column {@link Column#holds}.
   * Tables that are made from this one are computed too, unless they are small.
   */
  public static Table computed(Schema schema, int rows, Cells cells) {
    return new Table(schema, CellStore.computed(schema, rows, cells), Fingerprints.NONE);
  }

  /** Each column fills an array with its cells from a row on, by the rules of {@link #computed}. */
  public static Table ofColumns(
      Schema schema, int rows, List<? extends ObjIntConsumer<double[]>> columns) {
    return new Table(schema, CellStore.ofColumns(schema, rows, columns), Fingerprints.NONE);
  }

  /** Rows in which every cell is blank. */
  public static Table blank(Schema schema, int rows) {
    CellStore.Held store = CellStore.allocate(schema, rows);
    store.clear();
    return new Table(schema, store, Fingerprints.NONE);
  }

  public Schema schema() {
    return schema;
  }

  /** They follow the rows into tables made from this one, and {@code equals} ignores them. */
  public Fingerprints fingerprints() {
    return fingerprints;
  }

  public Table with(Fingerprints others) {
    return new Table(schema, cells, others);
  }

  public int rows() {
    return rows;
  }

  public int width() {
    return width;
  }

  /**
   * Whether it is {@link #computed}, and has over a million rows, or over {@link #SAMPLE_ROWS} rows
   * and ten million cells. A fit to such a table keeps nothing for each row.
   */
  public boolean isLarge() {
    return cells instanceof CellStore.Computed
        && (rows > MOST_SMALL_ROWS || (rows > SAMPLE_ROWS && cells.size() > MOST_SMALL_CELLS));
  }

  public double get(int row, int column) {
    return cells.get(Objects.checkIndex(row, rows), Objects.checkIndex(column, width), width);
  }

  public double[] row(int row) {
    Objects.checkIndex(row, rows);
    double[] values = new double[width];
    for (int column = 0; column < width; column++) {
      values[column] = cells.get(row, column, width);
    }
    return values;
  }

  public double[] column(int column) {
    return IntStream.range(0, rows).mapToDouble(row -> get(row, column)).toArray();
  }

  /** A column's cells without the blank ones. */
  public DoubleStream known(int column) {
    DoubleStream all = IntStream.range(0, rows).mapToDouble(row -> get(row, column));
    return all.filter(x -> !Double.isNaN(x));
  }

  /** The index of a row's first blank cell, if it has one. */
  public OptionalInt firstBlank(int row) {
    int start = start(row);
    int blank = cells.firstBlank(start, start + width);
    return blank < 0 ? OptionalInt.empty() : OptionalInt.of(blank - start);
  }

  /** The indices of the rows that have a blank cell. */
  public IntStream rowsWithBlanks() {
    return IntStream.range(0, rows).filter(row -> firstBlank(row).isPresent());
  }

  public boolean hasBlanks() {
    return rowsWithBlanks().findAny().isPresent();
  }

  /** The rows at these indices, in that order. */
  public Table selectRows(int... indices) {
    if (staysComputed(indices.length, width)) {
      int[] kept = Arrays.stream(indices).map(row -> Objects.checkIndex(row, rows)).toArray();
      return computed(schema, kept.length, (row, column) -> get(kept[row], column))
          .with(fingerprints.select(kept));
    }
    CellStore.Held selected = CellStore.allocate(schema, indices.length);
    for (int i = 0; i < indices.length; i++) {
      cells.copy(start(indices[i]), selected, i * width, width);
    }
    return new Table(schema, selected, fingerprints.select(indices));
  }

  /** The first rows, or all of them if there are no more than {@code most}. */
  public Table head(int most) {
    return selectRows(IntStream.range(0, Math.min(most, rows)).toArray());
  }

  /**
   * At most this many rows, evenly spaced, since files are often sorted. Each row of a large table
   * has a fixed random place within its stretch, since they may also be periodic.
   */
  public Table spread(int most) {
    if (most >= rows) {
      return this;
    }
    Philox places = new Philox(0, 0);
    int[] chosen = new int[most];
    for (int i = 0; i < most; i++) {
      int start = (int) ((long) i * rows / most);
      int end = (int) ((i + 1L) * rows / most);
      chosen[i] = start + (isLarge() ? Math.floorMod(places.bits(i), end - start) : 0);
    }
    return selectRows(chosen);
  }

  /** These rows and then another table's, which are first {@link #alignedTo} this schema. */
  public Table followedBy(Table more) {
    Table aligned = more.alignedTo(schema);
    int total = Math.addExact(rows, more.rows);
    Fingerprints joined = fingerprints.followedBy(rows, more.fingerprints);
    if (staysComputed(total, width) || aligned.staysComputed(total, width)) {
      Cells both = (row, i) -> row < rows ? get(row, i) : aligned.get(row - rows, i);
      return computed(schema, total, both).with(joined);
    }
    return new Builder(schema, total).addAll(this).addAll(aligned).build().with(joined);
  }

  /** The columns at these indices, in that order. */
  public Table selectColumns(int... indices) {
    if (Arrays.equals(indices, IntStream.range(0, width).toArray())) {
      return this;
    }
    List<Column> kept = Arrays.stream(indices).mapToObj(schema.columns()::get).toList();
    return rearranged(schema.withColumns(kept), indices);
  }

  public Table withoutColumn(int index) {
    return selectColumns(IntStream.range(0, width).filter(column -> column != index).toArray());
  }

  /** This table with one more column, which takes the index given. */
  public Table withColumn(int index, Column column, double[] values) {
    List<Column> columns = new ArrayList<>(schema.columns());
    columns.add(index, column);
    Builder builder = new Builder(schema.withColumns(columns), rows);
    for (int r = 0; r < rows; r++) {
      double[] row = Arrays.copyOf(row(r), width + 1);
      System.arraycopy(row, index, row, index + 1, width - index);
      row[index] = values[r];
      builder.add(row);
    }
    return builder.build().with(fingerprints);
  }

  /**
   * These rows under a model's schema. Columns match by name, in any order and among any others, or
   * by position when either side had no header. Labels match by their text.
   *
   * @throws InputException if the columns do not match, or a cell has no place in its column
   */
  public Table alignedTo(Schema target) {
    // Equal schemas may still differ in their spelling, and the target's is wanted.
    return target.equals(schema)
        ? new Table(target, cells, fingerprints)
        : rearranged(target, Matching.locate(target, schema));
  }

  /** The same rows, for a fit that models the other columns given these. */
  public Table withInputs(String... columns) {
    return alignedTo(schema.withInputs(List.of(columns)));
  }

  /** The same rows, of which those with one value in a column follow one another. */
  public Table inSequences(String key) {
    return Sequences.by(this, key);
  }

  /** All the rows as a float64 matrix. */
  public Array toArray() {
    return toArray(IntStream.range(0, rows).toArray(), FLOAT64, Double.NaN);
  }

  /** The rows at these indices as a matrix of floats, with {@code blank} in the blank cells. */
  public Array toArray(int[] indices, DType type, double blank) {
    return cells.toArray(Arrays.stream(indices).map(this::start).toArray(), width, type, blank);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Table table
        && schema.equals(table.schema)
        && rows == table.rows
        && IntStream.range(0, cells.size())
            .allMatch(i -> Double.compare(cells.get(i), table.cells.get(i)) == 0);
  }

  @Override
  public int hashCode() {
    return IntStream.range(0, rows)
        .reduce(schema.hashCode(), (hash, r) -> 31 * hash + Arrays.hashCode(row(r)));
  }

  @Override
  public String toString() {
    return Messages.count(rows, "row") + " of " + Messages.count(width, "column");
  }

  private int start(int row) {
    return Objects.checkIndex(row, rows) * width;
  }

  private Table rearranged(Schema target, int[] sources) {
    boolean computes = staysComputed(rows, sources.length);
    Cells recoded = Recoding.of(this, target, sources, computes);
    return (computes ? computed(target, rows, recoded) : held(target, rows, recoded))
        .with(fingerprints);
  }

  private static Table held(Schema schema, int rows, Cells cells) {
    CellStore.Held store = CellStore.allocate(schema, rows);
    int width = schema.width();
    for (int row = 0; row < rows; row++) {
      for (int column = 0; column < width; column++) {
        store.set(row * width + column, cells.get(row, column));
      }
    }
    return new Table(schema, store, Fingerprints.NONE);
  }

  private boolean staysComputed(int newRows, int newWidth) {
    return cells instanceof CellStore.Computed
        && (newRows > MOST_SMALL_ROWS || (long) newRows * newWidth > MOST_COPIED_CELLS);
  }

  /** Collects a table row by row. */
  public static final class Builder {
    private final Schema schema;
    private final int[] states;
    private CellStore.Held cells;
    private int rows;

    public Builder(Schema schema) {
      this(schema, 0);
    }

    /** A builder with room for this many rows, which refuses at once a number that is too large. */
    public Builder(Schema schema, int expectedRows) {
      this.schema = schema;
      this.states = schema.columns().stream().mapToInt(Column::states).toArray();
      this.cells = CellStore.allocate(schema, expectedRows);
    }

    public Builder add(double[] row) {
      int width = schema.width();
      if (row.length != width) {
        throw new InputException(
            "row %s has %s values, but the table has %s columns"
                .formatted(rows + 1, row.length, width));
      }
      makeRoom(1);
      for (int i = 0; i < width; i++) {
        int state = (int) row[i];
        // A state is known to be right with no look at its column, which is most of the cost.
        if ((state != row[i] || state < 0 || state >= states[i])
            && !schema.columns().get(i).holds(row[i])) {
          Column column = schema.columns().get(i);
          throw new CellException(
              rows, column.name(), Messages.number(row[i]) + " is not " + column.expected());
        }
        cells.set(rows * width + i, row[i]);
      }
      rows++;
      return this;
    }

    /** Adds all of a table's rows, which are first {@link #alignedTo} this schema. */
    public Builder addAll(Table more) {
      CellStore added = more.alignedTo(schema).cells;
      makeRoom(more.rows);
      added.copy(0, cells, rows * schema.width(), added.size());
      rows += more.rows;
      return this;
    }

    /** A full store need not be copied, since adding another row would move to a new one. */
    public Table build() {
      CellStore full = rows * schema.width() == cells.size() ? cells : resized(rows);
      return new Table(schema, full, Fingerprints.NONE);
    }

    private void makeRoom(int more) {
      int needed = Math.addExact(rows, more);
      if ((long) needed * schema.width() > cells.size()) {
        cells = resized(Math.max(needed, Math.min(MAX_CELLS / schema.width(), rows + rows / 2)));
      }
    }

    private CellStore.Held resized(int capacity) {
      CellStore.Held copy = CellStore.allocate(schema, capacity);
      cells.copy(0, copy, 0, rows * schema.width());
      return copy;
    }
  }
}
