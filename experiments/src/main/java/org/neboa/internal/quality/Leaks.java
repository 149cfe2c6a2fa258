package org.neboa.internal.quality;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.Column;
import org.neboa.api.Unmodelled;
import org.neboa.api.internal.privacy.RareLabels;
import org.neboa.datasets.internal.tables.people.StandIns;
import org.neboa.internal.quality.measures.Chance;
import org.neboa.internal.quality.measures.RareValues;
import org.neboa.internal.quality.rows.MatchedRows;
import org.neboa.internal.quality.rows.MatchedTables;

/**
 * Looks in each column, withheld or not, for copies of values that few training subjects hold.
 *
 * @param strangers the held-out rows whose subjects are not in the training rows
 * @param subjects how many independent rows the training rows are worth
 */
record Leaks(MatchedTables tables, MatchedRows strangers, int subjects) {
  List<Finding> all() {
    List<Finding> found = new ArrayList<>();
    for (Unmodelled column : tables.unmodelled()) {
      if (isChecked(column)) {
        double chanceOfEach =
            column
                .standIn()
                .map(format -> new StandIns(format, column.name(), 0).chanceOfEach())
                .orElse(0.0);
        found.add(
            of(
                column.name(),
                rows -> withheld(rows, column.name()),
                OptionalDouble.of(chanceOfEach)));
      }
    }
    List<Column> columns = tables.train().columns();
    IntStream.range(0, columns.size())
        .filter(i -> !columns.get(i).hasStates() || RareLabels.areText(columns.get(i)))
        .forEach(
            i ->
                found.add(
                    of(
                        columns.get(i).name(),
                        rows -> rows.cells(i).toArray(),
                        OptionalDouble.empty())));
    return found;
  }

  boolean isChecked(Unmodelled column) {
    return Stream.of(tables.train(), tables.synthetic())
        .allMatch(rows -> rows.fingerprints().withheld().containsKey(column.name()));
  }

  /**
   * If real subjects never share an identifier, a copy can only be a stand-in that happens to equal
   * one. For an e-mail address that is next to impossible, so a single copy fails.
   */
  private Finding of(
      String name, Function<MatchedRows, double[]> cells, OptionalDouble chanceOfEach) {
    RareValues rare = new RareValues(cells.apply(tables.train()), tables.train().fingerprints());
    double real = rare.shareOf(cells.apply(strangers));
    double usual = Math.max(real, rare.shareOfNewSubjects());
    int rows = tables.synthetic().rows();
    int checks = tables.train().columns().size() + tables.unmodelled().size();
    // Subjects share a value in pairs, so the training rows count half.
    double ofSubjects =
        usual == 0 && chanceOfEach.isPresent()
            ? 0
            : Chance.shareLimit(usual, (subjects + 1) / 2, rows, checks);
    double ofStandIns =
        Chance.countLimit(chanceOfEach.orElse(0) * (double) rare.count(), rows, checks);
    return new Finding(
        List.of(name),
        rare.shareOf(cells.apply(tables.synthetic())),
        real,
        Math.max(ofSubjects, ofStandIns));
  }

  private static double[] withheld(MatchedRows rows, String name) {
    IntToDoubleFunction cells =
        rows.fingerprints().withheld().getOrDefault(name, row -> Double.NaN);
    return IntStream.range(0, rows.rows()).mapToDouble(cells).toArray();
  }
}
