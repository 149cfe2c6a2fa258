package org.neboa.api;

import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Shape;

/** Immutable rows of bits under a schema, held one byte to a cell. */
public final class Table {
  /** The most cells that one table holds. */
  public static final int MAX_CELLS = 2_000_000_000;

  private final Schema schema;
  private final int width;
  private final byte[] cells;

  private Table(Schema schema, byte[] cells) {
    this.schema = schema;
    this.width = schema.width();
    this.cells = cells;
  }

  /** Rows of 0s and 1s, with no header. */
  public static Table of(double[][] rows) {
    if (rows.length == 0) {
      throw new InputException("a table needs at least one row");
    }
    return of(Schema.binary(rows[0].length), rows);
  }

  public static Table of(Schema schema, double[][] rows) {
    Builder builder = new Builder(schema);
    for (double[] row : rows) {
      builder.add(row);
    }
    return builder.build();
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
    return cells[Objects.checkIndex(row, rows()) * width + Objects.checkIndex(column, width)];
  }

  public double[] row(int row) {
    double[] values = new double[width];
    Arrays.setAll(values, column -> get(row, column));
    return values;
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

  /** The columns at these indices, in that order. */
  public Table selectColumns(int... indices) {
    return rearranged(
        new Schema(Arrays.stream(indices).mapToObj(schema.columns()::get).toList(), schema.named()),
        indices);
  }

  /**
   * These rows under a model's schema. Columns match by name, in any order, or by position when
   * either side had no header.
   *
   * @throws InputException if the columns do not match
   */
  public Table alignedTo(Schema target) {
    return target.equals(schema) ? this : rearranged(target, target.locateIn(schema));
  }

  /** The first rows, or all of them if there are no more than {@code most}. */
  public Table head(int most) {
    return selectRows(IntStream.range(0, Math.min(most, rows())).toArray());
  }

  /** All the rows as a float64 matrix. */
  public Array toArray() {
    return toArray(IntStream.range(0, rows()).toArray(), FLOAT64);
  }

  /** The rows at these indices as a matrix of floats. */
  public Array toArray(int[] indices, DType type) {
    Shape shape = Shape.of(indices.length, width);
    float[] values = new float[shape.size()];
    for (int i = 0; i < indices.length; i++) {
      int start = Objects.checkIndex(indices[i], rows()) * width;
      for (int column = 0; column < width; column++) {
        values[i * width + column] = cells[start + column];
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

  private Table rearranged(Schema target, int[] sources) {
    if (Arrays.equals(sources, IntStream.range(0, width).toArray())) {
      return new Table(target, cells);
    }
    int rows = rows();
    byte[] moved = new byte[cellCount(rows, sources.length)];
    for (int row = 0; row < rows; row++) {
      for (int i = 0; i < sources.length; i++) {
        moved[row * sources.length + i] = cells[row * width + sources[i]];
      }
    }
    return new Table(target, moved);
  }

  private static int cellCount(int rows, int width) {
    if ((long) rows * width > MAX_CELLS) {
      throw new InputException(
          "%s rows of %s columns pass a table's limit of %s cells"
              .formatted(rows, width, MAX_CELLS));
    }
    return rows * width;
  }

  /** Collects a table row by row. */
  public static final class Builder {
    private final Schema schema;
    private byte[] cells;
    private int rows;

    public Builder(Schema schema) {
      this(schema, 0);
    }

    /** A builder with room for this many rows, which refuses at once a number that is too large. */
    public Builder(Schema schema, int expectedRows) {
      this.schema = schema;
      this.cells = new byte[cellCount(expectedRows, schema.width())];
    }

    public Builder add(double[] row) {
      int width = schema.width();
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
        if (row[column] != 0 && row[column] != 1) {
          throw new InputException(
              "row %s, column %s: %s is not 0 or 1".formatted(rows + 1, column + 1, row[column]));
        }
        cells[end - width + column] = (byte) row[column];
      }
      rows++;
      return this;
    }

    public Table build() {
      return new Table(schema, Arrays.copyOf(cells, rows * schema.width()));
    }
  }
}
