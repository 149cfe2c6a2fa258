package org.neboa.api.internal.binding;

import java.util.List;
import java.util.function.Function;
import java.util.function.IntToLongFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.neboa.api.InputException;
import org.neboa.api.Table;

/** Some of a table's rows, by their ascending indices, which are worked on apart from the rest. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record RowSubset(int[] indices) {
  private static final int MOST_RESULTS = 1 << 20;

  /** Runs of rows that have about a million results each. An empty table is one run. */
  public static List<RowSubset> inParts(int rows, int resultsPerRow) {
    int step = Math.max(1, resultsPerRow == 0 ? rows : MOST_RESULTS / resultsPerRow);
    return IntStream.iterate(0, first -> first == 0 || first < rows, first -> first + step)
        .mapToObj(first -> IntStream.range(first, Math.min(rows, first + step)).toArray())
        .map(RowSubset::new)
        .toList();
  }

  /** Runs work on some rows, so that an error names its row by its place among all the rows. */
  public static <T> T located(IntToLongFunction place, Supplier<T> work) {
    try {
      return work.get();
    } catch (CellException fault) {
      throw new CellException(place.applyAsLong(fault.row()), fault.column(), fault.problem());
    } catch (InputException fault) {
      long first = place.applyAsLong(0);
      throw first == 0 ? fault : fault.at("counting from row " + (first + 1));
    }
  }

  public int size() {
    return indices.length;
  }

  /** The place in the table of one of these rows. */
  public int index(int row) {
    return indices[row];
  }

  public <T> T apply(Table all, Function<Table, T> work) {
    return size() == all.rows()
        ? work.apply(all)
        : located(this::index, () -> work.apply(all.selectRows(indices)));
  }
}
