package org.neboa.domain.internal.frameworks.tabular.columns;

import java.util.Arrays;
import java.util.function.DoublePredicate;
import java.util.function.DoubleUnaryOperator;
import org.neboa.api.Fingerprints;
import org.neboa.domain.internal.codecs.Microaggregation;
import org.neboa.domain.internal.codecs.ValueCounts;

/**
 * A column of integers as a saved model may know it, which is without any value that too few
 * subjects hold.
 *
 * @param cells the counts, with the cells beyond the ends moved to the ends
 * @param shared whether enough subjects hold a value, so that it may be kept as it is
 * @param means the counts of the means that take the place of the other values
 * @param distinctMeans the same, with each different value counted once
 * @param under how many cells lie below the lower end
 */
public record SharedCounts(
    ValueCounts cells,
    DoublePredicate shared,
    ValueCounts means,
    ValueCounts distinctMeans,
    long under,
    long over) {

  /** For some rows' cells, of which a value is shared if {@code least} subjects hold it. */
  public static SharedCounts of(double[] cells, Fingerprints rows, int least) {
    Microaggregation groups = new Microaggregation(cells, rows, least);
    double low = groups.low(Math::rint);
    double high = groups.high(Math::rint);
    DoubleUnaryOperator inside = x -> Math.max(low, Math.min(high, x));
    DoubleUnaryOperator mean = x -> inside.applyAsDouble(groups.mean(x, Math::rint));
    ValueCounts counts = groups.counts();
    return new SharedCounts(
        counts.map(inside),
        groups::isCommon,
        counts.map(mean),
        counts.distinct().map(mean),
        Arrays.stream(cells).filter(x -> x < low).count(),
        Arrays.stream(cells).filter(x -> x > high).count());
  }

  /** With nothing withheld, for a distribution that is not saved. */
  public static SharedCounts whole(ValueCounts cells) {
    return new SharedCounts(cells, value -> true, cells, cells.distinct(), 0, 0);
  }
}
