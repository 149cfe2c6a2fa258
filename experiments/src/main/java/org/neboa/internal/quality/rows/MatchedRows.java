package org.neboa.internal.quality.rows;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.neboa.api.Column;

/** All the rows of one table, in the training rows' columns and with their labels' codes. */
public final class MatchedRows {
  private final List<Column> columns;
  private final List<IntToDoubleFunction> cells;
  private final int rows;

  MatchedRows(List<Column> columns, List<IntToDoubleFunction> cells, int rows) {
    this.columns = columns;
    this.cells = cells;
    this.rows = rows;
  }

  public int rows() {
    return rows;
  }

  public List<Column> columns() {
    return columns;
  }

  public DoubleStream cells(int column) {
    return IntStream.range(0, rows).mapToDouble(cells.get(column));
  }

  /** At most this many rows, drawn without replacement. */
  public Sample sample(int most, Random random) {
    int count = Math.min(most, rows);
    int[] order = IntStream.range(0, rows).toArray();
    for (int i = 0; i < count; i++) {
      int other = i + random.nextInt(rows - i);
      int picked = order[other];
      order[other] = order[i];
      order[i] = picked;
    }
    return new Sample(
        columns,
        cells.stream()
            .map(column -> Arrays.stream(order, 0, count).mapToDouble(column).toArray())
            .toArray(double[][]::new));
  }
}
