package org.neboa.domain.internal.frameworks.tabular;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.neboa.api.Fingerprints;
import org.neboa.api.Table;
import org.neboa.api.internal.privacy.Subjects;
import org.neboa.domain.internal.frameworks.tabular.columns.ColumnCodec;
import org.neboa.domain.internal.frameworks.tabular.rules.Rule;
import org.neboa.domain.internal.math.Vectors;

/**
 * Finds the few rows of a large table that a sample of it must have, if a codec is to hold for all
 * the rows. Each is the first with the least or the greatest value of some measure: a cell, a
 * variable, a cell's being blank or off its column's step, or a rule's being broken.
 */
final class ExtremeRows {
  private final int[] rows;
  private final double[] extremes;
  private int row;
  private int measure;

  private ExtremeRows(int measures) {
    this.rows = new int[2 * measures];
    this.extremes = Vectors.filled(2 * measures, Double.NEGATIVE_INFINITY);
  }

  /** The codec of a sample, joined by the rows that it missed until they change nothing. */
  static TableCodec codec(
      Table table, Table sample, int leastSubjects, Function<Table, TableCodec> codecOf) {
    int[] extreme =
        IntStream.range(0, table.width())
            .flatMap(i -> Arrays.stream(Subjects.firstRows(table, i, leastSubjects)))
            .distinct()
            .toArray();
    // A row that the sample has already would count as a second subject.
    Set<Long> sampled =
        IntStream.range(0, sample.rows())
            .mapToObj(r -> Fingerprints.of(sample.row(r)))
            .collect(Collectors.toSet());
    IntPredicate isNew = r -> !sampled.contains(Fingerprints.of(table.row(r)));
    Function<int[], Table> joined =
        rows -> sample.followedBy(table.selectRows(Arrays.stream(rows).filter(isNew).toArray()));
    TableCodec codec = codecOf.apply(joined.apply(extreme));
    for (List<Object> checked = List.of(); !checked.equals(decisions(codec)); ) {
      checked = decisions(codec);
      extreme = IntStream.concat(Arrays.stream(extreme), in(table, codec)).distinct().toArray();
      codec = codecOf.apply(joined.apply(extreme));
    }
    return codec;
  }

  /** What the measures depend on. */
  private static List<Object> decisions(TableCodec codec) {
    return List.of(
        codec.spelledRules(),
        codec.columns.stream()
            .limit(codec.schema.width())
            .map(each -> List.of(each.rounding(), each.offset(), each.fields()))
            .toList());
  }

  /** Their indices, found in one pass. */
  static IntStream in(Table table, TableCodec codec) {
    ExtremeRows found =
        new ExtremeRows(4 * table.width() + codec.variables.size() + codec.rules.size());
    for (; found.row < table.rows(); found.row++) {
      double[] cells = codec.extended(table.row(found.row));
      double[] variables = codec.encode(cells);
      found.measure = 0;
      for (int i = 0; i < table.width(); i++) {
        ColumnCodec column = codec.columns.get(i);
        boolean blank = Double.isNaN(cells[i]);
        found.add(cells[i]);
        found.add(blank ? 1 : 0);
        found.add(Math.abs(cells[i] - column.rounding().nearest(cells[i])));
        // A known cell has no variable if a term of its offset is blank.
        found.add(!blank && Double.isNaN(variables[codec.firstVariable(i)]) ? 1 : 0);
      }
      for (double value : variables) {
        found.add(value);
      }
      for (Rule rule : codec.rules) {
        found.add(rule.isBrokenBy(cells) ? 1 : 0);
      }
    }
    return Arrays.stream(found.rows);
  }

  private void add(double value) {
    keepIfGreatest(value);
    keepIfGreatest(-value);
  }

  private void keepIfGreatest(double value) {
    if (value > extremes[measure]) {
      extremes[measure] = value;
      rows[measure] = row;
    }
    measure++;
  }
}
