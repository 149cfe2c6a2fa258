package org.neboa.api;

import java.util.Arrays;
import java.util.List;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Shape;

/**
 * A table's cells in row-major order: a byte each if every column has few states, else a float64,
 * unless they are computed when asked for.
 */
sealed interface CellStore {
  /** Byte 255 is the blank. */
  int MOST_BYTE_STATES = 255;

  static Held allocate(Schema schema, int rows) {
    int size = checkedSize(schema, rows);
    IntStream states = schema.columns().stream().mapToInt(Column::states);
    boolean small = states.allMatch(count -> count > 0 && count <= MOST_BYTE_STATES);
    return small ? new Bytes(new byte[size]) : new Doubles(new double[size]);
  }

  /** Takes a tile of rows at a time, so that its cells stay in the cache from column to column. */
  static Held ofColumns(Schema schema, int rows, List<? extends ObjIntConsumer<double[]>> columns) {
    Held cells = allocate(schema, rows);
    int width = schema.width();
    int tile = Math.max(64, (1 << 14) / width);
    IntStream tiles = IntStream.range(0, (rows + tile - 1) / tile);
    (rows > 2 * tile ? tiles.parallel() : tiles)
        .forEach(
            index -> {
              int first = index * tile;
              double[] values = new double[Math.min(tile, rows - first)];
              for (int column = 0; column < width; column++) {
                columns.get(column).accept(values, first);
                for (int i = 0; i < values.length; i++) {
                  cells.set((first + i) * width + column, values[i]);
                }
              }
            });
    return cells;
  }

  static CellStore computed(Schema schema, int rows, Table.Cells cells) {
    return new Computed(checkedSize(schema, rows), schema.width(), cells);
  }

  private static int checkedSize(Schema schema, int rows) {
    if (rows < 0 || (long) rows * schema.width() > Table.MAX_CELLS) {
      throw new InputException(
          "%s rows of %s columns are outside a table's limit of %s cells"
              .formatted(rows, schema.width(), Table.MAX_CELLS));
    }
    return rows * schema.width();
  }

  int size();

  double get(int index);

  default double get(int row, int column, int width) {
    return get(row * width + column);
  }

  /** The rows that start at these cells as a matrix, with a number in place of each blank. */
  default Array toArray(int[] starts, int width, DType type, double blank) {
    Array.Builder matrix = new Array.Builder(type, Shape.of(starts.length, width));
    for (int i = 0; i < starts.length; i++) {
      copy(starts[i], matrix, i * width, width, blank);
    }
    return matrix.build();
  }

  private void copy(int from, Array.Builder target, int to, int length, double blank) {
    for (int i = 0; i < length; i++) {
      double value = get(from + i);
      target.set(to + i, Double.isNaN(value) ? blank : value);
    }
  }

  /** In a range of cells, or -1. */
  default int firstBlank(int from, int to) {
    for (int i = from; i < to; i++) {
      if (Double.isNaN(get(i))) {
        return i;
      }
    }
    return -1;
  }

  /** Copies a range of cells into a store that was allocated for the same schema. */
  default void copy(int from, Held target, int to, int length) {
    for (int i = 0; i < length; i++) {
      target.set(to + i, get(from + i));
    }
  }

  /** Cells on the heap. */
  sealed interface Held extends CellStore {
    void set(int index, double value);

    /** Makes every cell blank. */
    void clear();
  }

  /** Cells that come from a file or from another table, and take no room on the heap. */
  record Computed(int size, int width, Table.Cells cells) implements CellStore {
    @Override
    public double get(int index) {
      return cells.get(index / width, index % width);
    }

    @Override
    public double get(int row, int column, int width) {
      return cells.get(row, column);
    }
  }

  @SuppressWarnings("ArrayRecordComponent")
  record Bytes(byte[] cells) implements Held {
    @Override
    public int size() {
      return cells.length;
    }

    @Override
    public double get(int index) {
      return cells[index] == -1 ? Double.NaN : Byte.toUnsignedInt(cells[index]);
    }

    @Override
    public void set(int index, double value) {
      cells[index] = Double.isNaN(value) ? -1 : (byte) (int) value;
    }

    @Override
    public void clear() {
      Arrays.fill(cells, (byte) -1);
    }

    @Override
    public int firstBlank(int from, int to) {
      for (int i = from; i < to; i++) {
        if (cells[i] == -1) {
          return i;
        }
      }
      return -1;
    }

    @Override
    public void copy(int from, Held target, int to, int length) {
      System.arraycopy(cells, from, ((Bytes) target).cells, to, length);
    }
  }

  @SuppressWarnings("ArrayRecordComponent")
  record Doubles(double[] cells) implements Held {
    @Override
    public int size() {
      return cells.length;
    }

    @Override
    public double get(int index) {
      return cells[index];
    }

    /** Adding 0 turns -0 into 0, so that equal cells are equal bits. */
    @Override
    public void set(int index, double value) {
      cells[index] = value + 0.0;
    }

    @Override
    public void clear() {
      Arrays.fill(cells, Double.NaN);
    }

    @Override
    public void copy(int from, Held target, int to, int length) {
      System.arraycopy(cells, from, ((Doubles) target).cells, to, length);
    }
  }
}
