package org.neboa.internal.verbs;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToDoubleFunction;

/** What a verb says of a batch of rows, in typed columns. */
public record Results(List<ResultColumn> columns) {
  public int rows() {
    return columns.get(0).values().length;
  }

  public List<String> names() {
    return columns.stream().map(ResultColumn::name).toList();
  }

  public ResultColumn column(String name) {
    for (ResultColumn column : columns) {
      if (column.name().equals(name)) {
        return column;
      }
    }
    throw new IllegalArgumentException("no result is named " + name);
  }

  /** One row's cells, as a writer takes them. */
  public List<Object> row(int row) {
    List<Object> cells = new ArrayList<>(columns.size());
    columns.forEach(column -> cells.add(column.cell(row)));
    return cells;
  }

  static double[] values(int rows, IntToDoubleFunction value) {
    double[] values = new double[rows];
    Arrays.setAll(values, value);
    return values;
  }
}
