package org.neboa.datasets.internal.tables.cells;

/** Puts a file's floating-point numbers into a column. */
public final class RealWriter {
  private final RawColumn column;
  private final Cell blank;
  private final int reals;
  private final int bytes;

  /** NaN becomes {@code blank}, whose type the numbers get too. */
  public RealWriter(RawColumn column, Cell blank) {
    this.column = column;
    this.blank = blank;
    this.reals = column.indexOf(StoredForm.reals(blank.type()));
    this.bytes = column.indexOf(StoredForm.counts(blank.type(), 0));
  }

  public void set(int row, double value) {
    if (Double.isNaN(value)) {
      column.set(row, blank);
    } else if (value == ((int) value & 0xff)) {
      // Bits and pixels then take a byte each.
      column.set(row, bytes, (long) value);
    } else {
      column.set(row, reals, Double.doubleToRawLongBits(value));
    }
  }
}
