package org.neboa.domain.internal.quality;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.neboa.api.Column;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.Unmodelled;
import org.neboa.api.internal.privacy.RareLabels;
import org.neboa.api.internal.privacy.Subjects;
import org.neboa.domain.internal.codecs.ValueCounts;
import org.neboa.domain.internal.math.Vectors;

/**
 * Looks in each column, withheld or not, for copies of rare values: those that so few training
 * subjects hold that a copy points to them.
 *
 * @param strangers the held-out rows whose subjects are not in the training rows
 * @param subjects how many independent rows the training rows are worth
 */
record Leaks(MatchedTables tables, Table strangers, int subjects) {
  private static final int LEAST_SUBJECTS = 3;

  /** The function gives the chance that a withheld column's stand-in is one given real value. */
  List<Finding> all(ToDoubleFunction<Unmodelled> chanceOfEach) {
    List<Finding> found = new ArrayList<>();
    for (Unmodelled column : tables.withheld()) {
      if (isChecked(column)) {
        OptionalDouble chance = OptionalDouble.of(chanceOfEach.applyAsDouble(column));
        found.add(of(column.name(), rows -> withheld(rows, column.name()), chance));
      }
    }
    Schema shared = tables.train().schema();
    for (Column column : tables.original().columns()) {
      int i = shared.names().indexOf(column.name());
      if (i >= 0 && (!column.hasStates() || RareLabels.areText(column))) {
        found.add(of(column.name(), rows -> rows.column(i), OptionalDouble.empty()));
      }
    }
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
  private Finding of(String name, Function<Table, double[]> cells, OptionalDouble chanceOfEach) {
    Table train = tables.train();
    double[] training = cells.apply(train);
    double[] values = new ValueCounts(Arrays.stream(training)).values;
    int[] places = places(training, values);
    IntFunction<boolean[]> heldBy =
        least -> Subjects.share(train, values.length, row -> places[row], least);
    boolean[] common = heldBy.apply(LEAST_SUBJECTS);
    IntPredicate isRare = value -> !common[value];
    double real = share(places(cells.apply(strangers), values), isRare);
    // New subjects would get about the training rows' own share, each without its own subject.
    boolean[] repeated = heldBy.apply(2);
    boolean[] stillCommon = heldBy.apply(LEAST_SUBJECTS + 1);
    double usual = Math.max(real, share(places, value -> repeated[value] && !stillCommon[value]));
    int rows = tables.synthetic().rows();
    int checks = train.width() + tables.withheld().size();
    // Subjects share a value in pairs, so the training rows count half.
    boolean isUnique = usual == 0 && chanceOfEach.isPresent();
    double ofSubjects =
        isUnique ? 0 : ChanceLimits.shareLimit(usual, (subjects + 1) / 2, rows, checks);
    double rare = Vectors.where(values.length, isRare).length;
    double ofStandIns = ChanceLimits.countLimit(chanceOfEach.orElse(0) * rare, rows, checks);
    double drawn = share(places(cells.apply(tables.synthetic()), values), isRare);
    return new Finding(List.of(name), drawn, real, Math.max(ofSubjects, ofStandIns));
  }

  /** Each cell's index among the training values, or -1. */
  private static int[] places(double[] cells, double[] values) {
    return Vectors.ints(cells.length, i -> Math.max(-1, Arrays.binarySearch(values, cells[i])));
  }

  private static double share(int[] places, IntPredicate counts) {
    return Arrays.stream(places).map(at -> at >= 0 && counts.test(at) ? 1 : 0).average().orElse(0);
  }

  private static double[] withheld(Table rows, String name) {
    return Vectors.of(
        rows.rows(), rows.fingerprints().withheld().getOrDefault(name, r -> Double.NaN));
  }
}
