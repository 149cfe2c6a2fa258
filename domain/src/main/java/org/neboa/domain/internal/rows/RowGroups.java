package org.neboa.domain.internal.rows;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.neboa.api.CellException;
import org.neboa.api.Table;

/** Work on a table whose rows fall into groups, such as classes or the members of an ensemble. */
public final class RowGroups {
  private RowGroups() {}

  public static int[] members(int[] groupOfRow, int group) {
    return IntStream.range(0, groupOfRow.length).filter(row -> groupOfRow[row] == group).toArray();
  }

  /** A group for each pattern of blanks, numbered as they first come. */
  public static int[] byBlanks(Table rows) {
    Map<BitSet, Integer> patterns = new HashMap<>();
    return IntStream.range(0, rows.rows())
        .map(row -> patterns.computeIfAbsent(blanks(rows.row(row)), pattern -> patterns.size()))
        .toArray();
  }

  /** The rows, each as a function leaves it that is given its index too. */
  public static Table edited(Table rows, ObjIntConsumer<double[]> edit) {
    Table.Builder result = new Table.Builder(rows.schema(), rows.rows());
    for (int r = 0; r < rows.rows(); r++) {
      double[] row = rows.row(r);
      edit.accept(row, r);
      result.add(row);
    }
    return result.build();
  }

  /** The rows with one value all down a column. */
  public static Table withColumnSet(Table rows, int column, double value) {
    return edited(rows, (row, r) -> row[column] = value);
  }

  /** One row, many times. */
  public static Table repeated(Table rows, int row, int count) {
    return rows.selectRows(IntStream.generate(() -> row).limit(count).toArray());
  }

  public static BitSet blanks(double[] row) {
    BitSet blanks = new BitSet();
    for (int column = 0; column < row.length; column++) {
      blanks.set(column, Double.isNaN(row[column]));
    }
    return blanks;
  }

  /** Changes each group's rows together, and puts them back in their places. */
  public static Table map(Table rows, int[] groupOfRow, BiFunction<Integer, Table, Table> change) {
    Map<Integer, Iterator<double[]>> changed = new HashMap<>();
    all(groupOfRow)
        .forEach(
            (group, members) -> {
              try {
                Table own = change.apply(group, rows.selectRows(members));
                changed.put(group, IntStream.range(0, own.rows()).mapToObj(own::row).iterator());
              } catch (CellException fault) {
                throw new CellException(members[fault.row()], fault.column(), fault.problem());
              }
            });
    Table.Builder result = new Table.Builder(rows.schema(), rows.rows());
    Arrays.stream(groupOfRow)
        .forEach(group -> result.add(requireNonNull(changed.get(group)).next()));
    return result.build();
  }

  /** A number for each row, worked out for each group's rows together. */
  public static double[] collect(Table rows, int[] groupOfRow, Function<Table, double[]> work) {
    double[] results = new double[rows.rows()];
    for (int[] members : all(groupOfRow).values()) {
      double[] own = work.apply(rows.selectRows(members));
      IntStream.range(0, members.length).forEach(i -> results[members[i]] = own[i]);
    }
    return results;
  }

  private static Map<Integer, int[]> all(int[] groupOfRow) {
    Map<Integer, IntStream.Builder> growing = new LinkedHashMap<>();
    for (int row = 0; row < groupOfRow.length; row++) {
      growing.computeIfAbsent(groupOfRow[row], group -> IntStream.builder()).add(row);
    }
    Map<Integer, int[]> groups = new LinkedHashMap<>();
    growing.forEach((group, members) -> groups.put(group, members.build().toArray()));
    return groups;
  }
}
