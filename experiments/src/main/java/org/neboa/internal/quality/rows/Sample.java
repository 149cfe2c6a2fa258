package org.neboa.internal.quality.rows;

import com.google.common.primitives.Doubles;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.neboa.api.Column;

/**
 * Rows in random order, held by column. A cell is a number or a label's code, and NaN when blank.
 */
public final class Sample {
  private final List<Column> columns;
  private final double[][] cells;

  private final double[] subjects;

  /** Rows that are each their own subject. */
  public Sample(List<Column> columns, double[][] cellsByColumn) {
    this(
        columns,
        cellsByColumn,
        IntStream.range(0, cellsByColumn[0].length).mapToDouble(row -> Double.NaN).toArray());
  }

  Sample(List<Column> columns, double[][] cellsByColumn, double[] subjects) {
    this.subjects = subjects;
    this.columns = columns;
    this.cells = cellsByColumn;
  }

  public int rows() {
    return cells[0].length;
  }

  /** NaN for a row that is its own. */
  public double subject(int row) {
    return subjects[row];
  }

  /**
   * How many independent rows would vary as much, if a subject's rows are all alike (Kish 1965).
   */
  public int effectiveRows() {
    Map<Double, Integer> sizes = new HashMap<>();
    Arrays.stream(subjects).forEach(subject -> sizes.merge(subject, 1, Integer::sum));
    double squares =
        sizes.entrySet().stream()
            .mapToDouble(own -> Math.pow(own.getValue(), own.getKey().isNaN() ? 1 : 2))
            .sum();
    return (int) Math.round((double) rows() * rows() / squares);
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
        Arrays.stream(cells).map(all -> Arrays.copyOf(all, count)).toArray(double[][]::new),
        Arrays.copyOf(subjects, count));
  }

  /** These rows, followed by the others. */
  public Sample and(Sample others) {
    double[][] joined = new double[width()][];
    for (int i = 0; i < width(); i++) {
      joined[i] = Arrays.copyOf(cells[i], rows() + others.rows());
      System.arraycopy(others.cells[i], 0, joined[i], rows(), others.rows());
    }
    return new Sample(columns, joined, Doubles.concat(subjects, others.subjects));
  }
}
