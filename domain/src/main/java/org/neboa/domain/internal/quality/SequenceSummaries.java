package org.neboa.domain.internal.quality;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Stream;
import org.hipparchus.stat.StatUtils;
import org.neboa.api.Column;
import org.neboa.api.Fingerprints;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Sequences;
import org.neboa.domain.internal.math.Vectors;

/**
 * Turns each sequence into one row, so that the checks of rows judge whole sequences. It holds the
 * length; each column's first value, mean, spread and number of values; and one of the rows, with
 * its position and its change from the row before. Equal sequences give equal rows.
 */
final class SequenceSummaries {
  private final Table rows;
  private final List<int[]> all;
  private final List<Column> columns = new ArrayList<>();
  private final List<double[]> cells = new ArrayList<>();

  private SequenceSummaries(Table rows, Schema keyed) {
    this.rows = rows;
    this.all = Sequences.in(rows, keyed);
    int[] chosen = Vectors.ints(all.size(), this::chosen);
    add(Column.real("length"), s -> all.get(s).length);
    add(Column.real("position"), s -> chosen[s]);
    for (int i = 0; i < rows.width(); i++) {
      double[] column = rows.column(i);
      describe(
          rows.schema().columns().get(i),
          Vectors.list(all.size(), s -> Vectors.at(column, all.get(s))),
          chosen);
    }
  }

  static MatchedTables of(MatchedTables tables) {
    List<Table> each =
        Stream.of(tables.train(), tables.heldOut(), tables.synthetic())
            .map(own -> new SequenceSummaries(own, tables.original()).table())
            .toList();
    return new MatchedTables(each.get(0).schema(), each.get(0), each.get(1), each.get(2));
  }

  private void describe(Column column, List<double[]> values, int[] chosen) {
    BiFunction<String, Column, Column> named =
        (what, like) ->
            new Column(what + " " + column.name(), like.type(), like.labels(), like.notation());
    Column number = Column.real("number");
    IntFunction<double[]> known =
        s -> Arrays.stream(values.get(s)).filter(Double::isFinite).toArray();
    IntToDoubleFunction change =
        s -> chosen[s] == 0 ? Double.NaN : values.get(s)[chosen[s]] - values.get(s)[chosen[s] - 1];
    add(named.apply("any", column), s -> values.get(s)[chosen[s]]);
    add(named.apply("first", column), s -> values.get(s)[0]);
    add(
        named.apply("values of", number),
        s -> (double) Arrays.stream(values.get(s)).distinct().count());
    add(
        named.apply("change in", number),
        s ->
            column.hasStates()
                ? Math.abs(Math.signum(change.applyAsDouble(s)))
                : change.applyAsDouble(s));
    if (!column.hasStates()) {
      add(
          named.apply("mean", column),
          s -> Arrays.stream(known.apply(s)).average().orElse(Double.NaN));
      add(
          named.apply("spread of", number),
          s -> Math.sqrt(StatUtils.populationVariance(known.apply(s))));
    }
  }

  /** The last bits are dropped, since sums in another order may differ in them. */
  private void add(Column column, IntToDoubleFunction ofSequence) {
    double[] own =
        Vectors.of(
            all.size(),
            s -> {
              double cell = ofSequence.applyAsDouble(s);
              return Double.isFinite(cell)
                  ? Double.longBitsToDouble((Double.doubleToLongBits(cell + 0.0) + 128) & -256)
                  : Double.NaN;
            });
    columns.add(column);
    cells.add(own);
  }

  private int chosen(int sequence) {
    long hash = 0;
    for (int row : all.get(sequence)) {
      hash = Fingerprints.mixed(hash, (double) Fingerprints.of(rows.row(row)));
    }
    return Math.floorMod(hash >> 16, all.get(sequence).length);
  }

  private Table table() {
    return Table.computed(
        Schema.of(columns.toArray(Column[]::new)), all.size(), (s, i) -> cells.get(i)[s]);
  }
}
