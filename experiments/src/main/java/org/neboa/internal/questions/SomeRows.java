package org.neboa.internal.questions;

import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.neboa.api.CellException;
import org.neboa.api.InputException;
import org.neboa.api.Table;

/** Some of a table's rows, which are worked on apart from the rest. */
public final class SomeRows {
  private static final int MOST_RESULTS = 1 << 20;

  private final int[] indices;

  /** The indices must ascend. */
  public SomeRows(IntStream indices) {
    this.indices = indices.toArray();
  }

  /** Runs of rows that have about a million results each. An empty table is one run. */
  public static List<SomeRows> inParts(int rows, int resultsPerRow) {
    int step = Math.max(1, MOST_RESULTS / Math.max(1, resultsPerRow));
    return IntStream.iterate(0, first -> first == 0 || first < rows, first -> first + step)
        .mapToObj(first -> new SomeRows(IntStream.range(first, Math.min(rows, first + step))))
        .toList();
  }

  public int size() {
    return indices.length;
  }

  /** The place in the table of one of these rows. */
  public int index(int row) {
    return indices[row];
  }

  /** A fault in a cell names its row in the whole table. */
  public <T> T apply(Table all, Function<Table, T> work) {
    if (size() == all.rows()) {
      return work.apply(all);
    }
    try {
      return work.apply(all.selectRows(indices));
    } catch (CellException fault) {
      throw new CellException(index(fault.row()), fault.column(), fault.problem());
    } catch (InputException fault) {
      throw index(0) == 0 ? fault : fault.at("counting from row " + (index(0) + 1));
    }
  }
}
