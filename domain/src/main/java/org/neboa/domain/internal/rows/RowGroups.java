package org.neboa.domain.internal.rows;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.primitives.Doubles;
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
import java.util.function.IntPredicate;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.neboa.api.Column;
import org.neboa.api.Fingerprints;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.CellException;
import org.neboa.api.internal.binding.Sequences;
import org.neboa.api.tensor.Engine;
import org.neboa.domain.internal.math.Vectors;

/** Work on a table whose rows fall into groups, such as classes or the members of an ensemble. */
public final class RowGroups {
  /** Among fewer different rows, or with more repeats, equal rows are a pattern to be learned. */
  private static final int LEAST_DISTINCT = 30;

  private static final int MOST_COPIES = 10;

  private RowGroups() {}

  public static int[] members(int[] groupOfRow, int group) {
    return Vectors.where(groupOfRow.length, row -> groupOfRow[row] == group);
  }

  /** A group for each pattern of blanks, numbered as they first come. */
  public static int[] byBlanks(Table rows) {
    Map<BitSet, Integer> patterns = new HashMap<>();
    return IntStream.range(0, rows.rows())
        .map(row -> patterns.computeIfAbsent(blanks(rows.row(row)), pattern -> patterns.size()))
        .toArray();
  }

  /** A table of the rows that a function gives for each index. */
  public static Table generated(Schema schema, int count, IntFunction<double[]> row) {
    Table.Builder result = new Table.Builder(schema, count);
    IntStream.range(0, count).mapToObj(row).forEach(result::add);
    return result.build();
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

  /** The rows whose indices pass a test. */
  public static Table where(Table rows, IntPredicate test) {
    return rows.selectRows(Vectors.where(rows.rows(), test));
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
    return generated(rows.schema(), rows.rows(), row -> changed[row]);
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

  /**
   * The rows that a split must keep on one side: those of one subject and, among rows that have no
   * subject, copies of one record. Held out alone, such a row would reward a model for recalling
   * the others. Groups are in the order of their first rows, and each row is alone if they would be
   * too few.
   */
  public static List<int[]> related(Table rows, int leastGroups) {
    if (rows.schema().isSequential()) {
      return Sequences.in(rows);
    }
    double[] keys = Vectors.of(rows.rows(), rows.fingerprints()::subject);
    // Rows of bits repeat by chance, and the benchmarks' published figures count on that.
    if (!rows.schema().allAre(Column.Type.BINARY) && Arrays.stream(keys).anyMatch(key -> key < 0)) {
      for (int[] copies : copies(rows)) {
        for (int row : copies) {
          keys[row] = keys[row] < 0 ? -1.0 - copies[0] : keys[row];
        }
      }
    }
    List<int[]> groups = by(keys.length, row -> keys[row]);
    return groups.size() >= leastGroups ? groups : by(keys.length, row -> row);
  }

  /** The groups of equal rows that are at least twice as large as chance would make them. */
  private static List<int[]> copies(Table rows) {
    List<int[]> equal = by(rows.rows(), row -> Fingerprints.of(rows.row(row)));
    List<int[]> few =
        equal.stream().filter(own -> own.length > 1 && own.length <= MOST_COPIES).toList();
    if (equal.size() < LEAST_DISTINCT || few.isEmpty()) {
      return List.of();
    }
    double[] expected = Vectors.filled(few.size(), rows.rows());
    for (int i = 0; i < rows.width(); i++) {
      Multiset<Double> counts = HashMultiset.create(Doubles.asList(rows.column(i)));
      for (int g = 0; g < expected.length; g++) {
        expected[g] *= counts.count(rows.get(few.get(g)[0], i)) / (double) rows.rows();
      }
    }
    int[] unlikely = Vectors.where(few.size(), g -> 2 * expected[g] <= few.get(g).length);
    return Arrays.stream(unlikely).mapToObj(few::get).toList();
  }

  /** The rows that share each key, in the order of their first. */
  public static List<int[]> by(int rows, IntFunction<?> key) {
    Map<Object, List<Integer>> members = new LinkedHashMap<>();
    for (int row = 0; row < rows; row++) {
      members.computeIfAbsent(key.apply(row), first -> new ArrayList<>(1)).add(row);
    }
    return members.values().stream().map(Ints::toArray).toList();
  }

  /** Each row's result of slow work, which is done once for all its copies, and side by side. */
  public static <T> List<T> onceForCopies(Table rows, Engine engine, Function<Table, T> work) {
    List<int[]> copies = by(rows.rows(), r -> Doubles.asList(rows.row(r)));
    List<T> found =
        engine
            .backend()
            .sideBySide(copies.size(), k -> work.apply(rows.selectRows(copies.get(k)[0])))
            .toList();
    int[] groups = new int[rows.rows()];
    IntStream.range(0, copies.size())
        .forEach(k -> Arrays.stream(copies.get(k)).forEach(r -> groups[r] = k));
    return Arrays.stream(groups).mapToObj(found::get).toList();
  }
}
