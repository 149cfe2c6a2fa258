package org.neboa.domain.internal.rows;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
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

    double[][] changed = new double[rows.rows()][];
    for (int[] members : by(rows.rows(), row -> groupOfRow[row])) {
      try {
        Table own = change.apply(groupOfRow[members[0]], rows.selectRows(members));
        IntStream.range(0, members.length).forEach(i -> changed[members[i]] = own.row(i));
      } catch (CellException fault) {
        throw new CellException(members[fault.row()], fault.column(), fault.problem());
      }
    }
    Table.Builder result = new Table.Builder(rows.schema(), rows.rows());
    Arrays.stream(changed).forEach(result::add);
    return result.build();
  }

  /** A number for each row, worked out for each group's rows together. */
  public static double[] collect(Table rows, int[] groupOfRow, Function<Table, double[]> work) {
    double[] results = new double[rows.rows()];
    for (int[] members : by(rows.rows(), row -> groupOfRow[row])) {
      double[] own = work.apply(rows.selectRows(members));
      IntStream.range(0, members.length).forEach(i -> results[members[i]] = own[i]);
    }
    return results;
  }

  /** The rows that share each key, in the order of their first. */
  static List<int[]> by(int rows, IntFunction<?> key) {
    Map<Object, List<Integer>> members = new LinkedHashMap<>();
    for (int row = 0; row < rows; row++) {
      members.computeIfAbsent(key.apply(row), first -> new ArrayList<>(1)).add(row);
    }
    return members.values().stream().map(Ints::toArray).toList();
  }
}
