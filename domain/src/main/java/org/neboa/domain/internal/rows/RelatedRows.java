package org.neboa.domain.internal.rows;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.primitives.Doubles;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.neboa.api.Column;
import org.neboa.api.Fingerprints;
import org.neboa.api.Table;
import org.neboa.domain.internal.math.Vectors;

/**
 * Groups the rows that a split must keep on one side: those of one subject and, among rows that
 * have no subject, copies of one record. Held out alone, such a row would reward a model for
 * recalling the others.
 */
public final class RelatedRows {
  /** Among fewer different rows, or with more repeats, equal rows are a pattern to be learned. */
  private static final int LEAST_DISTINCT = 30;

  private static final int MOST_COPIES = 10;

  private RelatedRows() {}

  /** The groups in the order of their first rows, or each row alone if they would be too few. */
  public static List<int[]> of(Table rows, int leastGroups) {
    double[] keys = Vectors.of(rows.rows(), rows.fingerprints()::subject);
    // Rows of bits repeat by chance, and the benchmarks' published figures count on that.
    if (!rows.schema().allAre(Column.Type.BINARY) && Arrays.stream(keys).anyMatch(key -> key < 0)) {
      for (int[] copies : copies(rows)) {
        Arrays.stream(copies)
            .filter(row -> keys[row] < 0)
            .forEach(row -> keys[row] = -1.0 - copies[0]);
      }
    }
    List<int[]> groups = RowGroups.by(keys.length, row -> keys[row]);
    return groups.size() >= leastGroups ? groups : RowGroups.by(keys.length, row -> row);
  }

  /** The groups of equal rows that are at least twice as large as chance would make them. */
  private static List<int[]> copies(Table rows) {
    List<int[]> equal = RowGroups.by(rows.rows(), row -> Fingerprints.of(rows.row(row)));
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
    return IntStream.range(0, few.size())
        .filter(g -> 2 * expected[g] <= few.get(g).length)
        .mapToObj(few::get)
        .toList();
  }
}
