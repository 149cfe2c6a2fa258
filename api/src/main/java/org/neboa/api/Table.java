package org.neboa.api;

import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.neboa.api.internal.Spelling;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Shape;

/**
 * Immutable rows under a schema, held one byte to a cell. A cell's value is its bit or the index of
 * its label, and NaN when it is blank.
 */
public final class Table {
  /** The most cells that one table holds. */
  public static final int MAX_CELLS = 2_000_000_000;

  private static final byte BLANK = -1;

  private final Schema schema;
  private final int width;
  private final byte[] cells;

  private Table(Schema schema, byte[] cells) {
    this.schema = schema;
    this.width = schema.width();
    this.cells = cells;
  }

  /** Rows of 0s, 1s and NaNs, with no header. */
  public static Table of(double[][] rows) {
    if (rows.length == 0) {
      throw new InputException("a table needs at least one row");
    }
    return of(Schema.binary(rows[0].length), rows);
  }

  public static Table of(Schema schema, double[][] rows) {
    Builder builder = new Builder(schema, rows.length);
    Arrays.stream(rows).forEach(builder::add);
    return builder.build();
  }

  /** Rows in which every cell is blank. */
  public static Table blank(Schema schema, int rows) {
    byte[] cells = new byte[cellCount(rows, schema.width())];
    Arrays.fill(cells, BLANK);
    return new Table(schema, cells);
  }

  public Schema schema() {
    return schema;
  }

  public int rows() {
    return cells.length / width;
  }

  public int width() {
    return width;
  }

  public double get(int row, int column) {
    return value(
        cells[Objects.checkIndex(row, rows()) * width + Objects.checkIndex(column, width)],
        Double.NaN);
  }

  public double[] row(int row) {
    int start = Objects.checkIndex(row, rows()) * width;
    double[] values = new double[width];
    for (int column = 0; column < width; column++) {
      values[column] = value(cells[start + column], Double.NaN);
    }
    return values;
  }

  public double[] column(int column) {
    return IntStream.range(0, rows()).mapToDouble(row -> get(row, column)).toArray();
  }

  /** The index of a row's first blank cell, if it has one. */
  public OptionalInt firstBlank(int row) {
    int start = Objects.checkIndex(row, rows()) * width;
    for (int column = 0; column < width; column++) {
      if (cells[start + column] == BLANK) {
        return OptionalInt.of(column);
      }
    }
    return OptionalInt.empty();
  }

  /** The indices of the rows that have a blank cell. */
  public IntStream rowsWithBlanks() {
    return IntStream.range(0, rows()).filter(row -> firstBlank(row).isPresent());
  }

  /** The rows at these indices, in that order. */
  public Table selectRows(int... indices) {
    byte[] selected = new byte[cellCount(indices.length, width)];
    for (int i = 0; i < indices.length; i++) {
      System.arraycopy(
          cells, Objects.checkIndex(indices[i], rows()) * width, selected, i * width, width);
    }
    return new Table(schema, selected);
  }

  /** The first rows, or all of them if there are no more than {@code most}. */
  public Table head(int most) {
    return selectRows(IntStream.range(0, Math.min(most, rows())).toArray());
  }

  /** The columns at these indices, in that order. */
  public Table selectColumns(int... indices) {
    return rearranged(
        schema.withColumns(Arrays.stream(indices).mapToObj(schema.columns()::get).toList()),
        indices);
  }

  public Table withoutColumn(int index) {
    return selectColumns(IntStream.range(0, width).filter(column -> column != index).toArray());
  }

  /** This table with one more column, which takes the index given. */
  public Table withColumn(int index, Column column, double[] values) {
    List<Column> columns = new ArrayList<>(schema.columns());
    columns.add(index, column);
    Builder builder = new Builder(schema.withColumns(columns), rows());
    for (int r = 0; r < rows(); r++) {
      double[] row = Arrays.copyOf(row(r), width + 1);
      System.arraycopy(row, index, row, index + 1, width - index);
      row[index] = values[r];
      builder.add(row);
    }
    return builder.build();
  }

  /**
   * These rows under a model's schema. Columns match by name, in any order, or by position when
   * either side had no header; labels match by their text.
   *
   * @throws InputException if the columns do not match, or a label is unknown
   */
  public Table alignedTo(Schema target) {
    return target.equals(schema) ? this : rearranged(target, target.locateIn(schema));
  }

  /** All the rows as a float64 matrix. */
  public Array toArray() {
    return toArray(IntStream.range(0, rows()).toArray(), FLOAT64, Double.NaN);
  }

  /** The rows at these indices as a matrix of floats, with {@code blank} in the blank cells. */
  public Array toArray(int[] indices, DType type, double blank) {
    Shape shape = Shape.of(indices.length, width);
    float[] values = new float[shape.size()];
    for (int i = 0; i < indices.length; i++) {
      int start = Objects.checkIndex(indices[i], rows()) * width;
      for (int column = 0; column < width; column++) {
        values[i * width + column] = (float) value(cells[start + column], blank);
      }
    }
    return Array.of(shape, values).cast(type);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Table table
        && schema.equals(table.schema)
        && Arrays.equals(cells, table.cells);
  }

  @Override
  public int hashCode() {
    return 31 * schema.hashCode() + Arrays.hashCode(cells);
  }

  @Override
  public String toString() {
    return rows() + " rows of " + width + " columns";
  }

  private static double value(byte cell, double blank) {
    return cell == BLANK ? blank : Byte.toUnsignedInt(cell);
  }

  private Table rearranged(Schema target, int[] sources) {
    int rows = rows();
    byte[] moved = new byte[cellCount(rows, sources.length)];
    for (int row = 0; row < rows; row++) {
      for (int i = 0; i < sources.length; i++) {
        moved[row * sources.length + i] = cells[row * width + sources[i]];
      }
    }
    for (int i = 0; i < sources.length; i++) {
      Column from = schema.columns().get(sources[i]);
      Column to = target.columns().get(i);
      if (from.type() != to.type() || !from.labels().equals(to.labels())) {
        recode(moved, i, sources.length, from, to);
      }
    }
    return new Table(target, moved);
  }

  private static void recode(byte[] cells, int column, int width, Column from, Column to) {
    List<String> known = IntStream.range(0, to.states()).mapToObj(to::spell).toList();
    for (int at = column; at < cells.length; at += width) {
      if (cells[at] != BLANK) {
        String label = from.spell(Byte.toUnsignedInt(cells[at]));
        if (!known.contains(label)) {
          throw new InputException(
              "row %s, column %s: %s"
                  .formatted(
                      at / width + 1,
                      Spelling.quoted(from.name()),
                      Spelling.unknown("label", label, known)));
        }
        cells[at] = (byte) known.indexOf(label);
      }
    }
  }

  private static int cellCount(int rows, int width) {
    if (rows < 0 || (long) rows * width > MAX_CELLS) {
      throw new InputException(
          "%s rows of %s columns are outside a table's limit of %s cells"
              .formatted(rows, width, MAX_CELLS));
    }
    return rows * width;
  }

  /** Collects a table row by row. */
  public static final class Builder {
    private final Schema schema;
    private final int[] states;
    private byte[] cells;
    private int rows;

    public Builder(Schema schema) {
      this(schema, 0);
    }

    /** A builder with room for this many rows, which refuses at once a number that is too large. */
    public Builder(Schema schema, int expectedRows) {
      this.schema = schema;
      this.states = schema.columns().stream().mapToInt(Column::states).toArray();
      this.cells = new byte[cellCount(expectedRows, schema.width())];
    }

    public Builder add(double[] row) {
      int width = states.length;
      if (row.length != width) {
        throw new InputException(
            "row %s has %s values, but the table has %s columns"
                .formatted(rows + 1, row.length, width));
      }
      int end = cellCount(rows + 1, width);
      if (end > cells.length) {
        cells = Arrays.copyOf(cells, (int) Math.min(MAX_CELLS, end + end / 2L));
      }
      for (int column = 0; column < width; column++) {
        double value = row[column];
        if (value < 0
            || value >= states[column]
            || (value != (int) value && !Double.isNaN(value))) {
          throw new InputException(
              "row %s, column %s: %s is not a whole number from 0 to %s"
                  .formatted(rows + 1, column + 1, value, states[column] - 1));
        }
        cells[end - width + column] = Double.isNaN(value) ? BLANK : (byte) (int) value;
      }
      rows++;
      return this;
    }

    public Table build() {
      return new Table(schema, Arrays.copyOf(cells, rows * states.length));
    }
  }
}
