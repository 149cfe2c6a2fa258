package org.neboa.api;

/**
 * A table's cells in row-major order: a byte each if every column has few states, else a float64.
 */
sealed interface CellStore {
  /** Byte 255 is the blank. */
  int MOST_BYTE_STATES = 255;

  static CellStore allocate(Schema schema, int size) {
    boolean small =
        schema.columns().stream()
            .allMatch(column -> column.hasStates() && column.states() <= MOST_BYTE_STATES);
    return small ? new Bytes(new byte[size]) : new Doubles(new double[size]);
  }

  int size();

  double get(int index);

  void set(int index, double value);

  /** The offset of the first blank in a range of cells, or -1. */
  default int firstBlank(int from, int length) {
    for (int i = 0; i < length; i++) {
      if (Double.isNaN(get(from + i))) {
        return i;
      }
    }
    return -1;
  }

  /** Copies a range of cells as float32, with a number in place of each blank. */
  default void narrow(int from, float[] target, int to, int length, float blank) {
    for (int i = 0; i < length; i++) {
      double value = get(from + i);
      target[to + i] = Double.isNaN(value) ? blank : (float) value;
    }
  }

  /** Copies a range of cells into a store of the same kind. */
  void copy(int from, CellStore target, int to, int length);

  /** One byte for each cell, when no column has more than 255 states. */
  final class Bytes implements CellStore {
    private final byte[] cells;

    Bytes(byte[] cells) {
      this.cells = cells;
    }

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
    public void copy(int from, CellStore target, int to, int length) {
      System.arraycopy(cells, from, ((Bytes) target).cells, to, length);
    }
  }

  /** One float64 for each cell. */
  final class Doubles implements CellStore {
    private final double[] cells;

    Doubles(double[] cells) {
      this.cells = cells;
    }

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
    public void copy(int from, CellStore target, int to, int length) {
      System.arraycopy(cells, from, ((Doubles) target).cells, to, length);
    }
  }
}
