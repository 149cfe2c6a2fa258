package org.neboa.internal.quality.rows;

import java.util.Arrays;
import java.util.List;
import org.neboa.api.Column;

/**
 * Rows in random order, held by column. A cell is a number or a label's code, and NaN when blank.
 */
public final class Sample {
  private final List<Column> columns;
  private final double[][] cells;

  public Sample(List<Column> columns, double[][] cellsByColumn) {
    this.columns = columns;
    this.cells = cellsByColumn;
  }

  public int rows() {
    return cells[0].length;
  }

  public int width() {
    return cells.length;
  }

  /** The column as the training rows have it. Codes past its labels are labels that it lacks. */
  public Column column(int index) {
    return columns.get(index);
  }

  /** The array is shared, and must not be changed. */
  public double[] cells(int column) {
    return cells[column];
  }

  /** A smaller random sample. */
  public Sample head(int most) {
    int count = Math.min(most, rows());
    return new Sample(
        columns,
        Arrays.stream(cells).map(all -> Arrays.copyOf(all, count)).toArray(double[][]::new));
  }

  /** These rows, followed by the others. */
  public Sample and(Sample others) {
    double[][] joined = new double[width()][];
    for (int i = 0; i < width(); i++) {
      joined[i] = Arrays.copyOf(cells[i], rows() + others.rows());
      System.arraycopy(others.cells[i], 0, joined[i], rows(), others.rows());
    }
    return new Sample(columns, joined);
  }
}
