package org.neboa.domain.internal.monitoring;

import com.google.common.primitives.Doubles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.ToDoubleBiFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.neboa.domain.internal.codecs.Packed;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.monitoring.ShareChange.Share;
import org.neboa.domain.internal.monitoring.ShareChange.Spread;

/**
 * How much the shares that an aspect is tested by varied among the training rows themselves.
 *
 * @param designEffects for each test
 * @param correlations for each length of period, and then for each test
 * @param periods how many there were of each length
 * @param wasEmpty whether the column was ever blank throughout a period, and not by chance
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Variation(
    double[] designEffects, List<double[]> correlations, double[] periods, boolean wasEmpty) {
  static final Variation NONE = new Variation(new double[0], List.of(), new double[0], false);

  /** An estimate from few periods is raised by this many of its standard errors. */
  private static final double CAUTION = 1;

  /** The spread must be such that this share of histories has a period as odd as the oddest. */
  private static final double ODDEST = 0.2;

  /**
   * Given the values of some rows, and the rows of each group as {@link Periods#groups} has them.
   */
  static Variation of(Watched aspect, double[] values, List<List<int[]>> groups) {
    Histogram all = Histogram.of(aspect.before().bins(), values);
    List<List<Histogram>> counted = new ArrayList<>();
    for (List<int[]> each : groups) {
      counted.add(
          each.stream().map(rows -> Histogram.of(all.bins(), Vectors.at(values, rows))).toList());
    }
    List<List<Histogram>> ofPeriods = counted.subList(1, counted.size());
    double blanks = 1 - (double) all.known() / (double) all.rows();
    boolean wasEmpty =
        ofPeriods.stream()
            .flatMap(List::stream)
            .anyMatch(own -> own.known() == 0 && Math.pow(blanks, (double) own.rows()) < 0.01);
    return new Variation(
        byTest(aspect, all, counted.get(0), Variation::designEffect),
        ofPeriods.stream().map(each -> byTest(aspect, all, each, Variation::correlation)).toList(),
        ofPeriods.stream().mapToDouble(each -> Math.max(1, each.size())).toArray(),
        wasEmpty);
  }

  private static double[] byTest(
      Watched aspect,
      Histogram all,
      List<Histogram> groups,
      ToDoubleBiFunction<Share, List<Share>> estimate) {
    List<Watched.Test> tests = aspect.tests();
    double[] own = new double[tests.size()];
    for (int t = 0; t < own.length; t++) {
      List<Share> shares =
          groups.stream().map(tests.get(t)::in).filter(share -> share.rows() > 0).toList();
      own[t] = estimate.applyAsDouble(tests.get(t).in(all), shares);
    }
    // A rare property shows too little of itself, and borrows from the column's others.
    double usual = own.length == 0 ? 0 : LogSurvival.quantile(own, 0.5);
    return Arrays.stream(own).map(x -> Math.max(x, usual)).toArray();
  }

  static Variation read(Packed.Reader in, int tests, int lengths) {
    Variation read =
        new Variation(
            in.next(tests),
            Stream.generate(() -> in.next(tests)).limit(lengths).toList(),
            in.next(lengths),
            in.nextNumber() == 1);
    in.require(
        Arrays.stream(Doubles.concat(read.designEffects, read.periods)).allMatch(x -> x >= 1));
    read.correlations.forEach(own -> in.require(Arrays.stream(own).allMatch(x -> x >= 0)));
    return read;
  }

  void write(Packed.Writer out) {
    out.add(designEffects);
    correlations.forEach(out::add);
    out.add(periods).add(wasEmpty ? 1.0 : 0.0);
  }

  /** For a batch that is like the periods of one length, or like a sample of them all. */
  Spread spread(int test, OptionalInt length) {
    if (designEffects.length == 0) {
      return Spread.NONE;
    }
    return length.isEmpty()
        ? new Spread(designEffects[test], 0, 1)
        : new Spread(
            designEffects[test],
            correlations.get(length.getAsInt())[test],
            periods[length.getAsInt()]);
  }

  /** 1, and what the pairs of related rows add to the variance. */
  private static double designEffect(Share all, List<Share> groups) {
    double p = all.value();
    double pairs = 0;
    for (Share own : groups) {
      pairs +=
          Math.pow(own.hits() - p * own.rows(), 2)
              - own.hits() * (1 - p) * (1 - p)
              - own.ofMisses().hits() * p * p;
    }
    return pairs > 0 ? 1 + pairs / (all.rows() * p * (1 - p)) : 1;
  }

  /** From Pearson's statistic (Kleinman 1973), and then raised until no period would alarm. */
  private static double correlation(Share all, List<Share> periods) {
    double p = all.value();
    int count = periods.size();
    if (count < 2 || p == 0 || p == 1) {
      return 0;
    }
    ToDoubleFunction<Share> z = own -> (own.value() - p) * Math.sqrt(own.rows() / (p * (1 - p)));
    double pearson =
        periods.stream().mapToDouble(z).map(x -> x * x).sum()
            * (1 + CAUTION * Math.sqrt(2.0 / (count - 1)));
    double rows = periods.stream().mapToDouble(Share::rows).sum();
    double others =
        rows
            - periods.stream().mapToDouble(own -> own.rows() * own.rows()).sum() / rows
            - (count - 1);
    double rho = others < 1 ? 0 : Math.max(0, (pearson - (count - 1)) / others);
    for (Share odd :
        List.of(
            Collections.min(periods, Comparator.comparingDouble(z)),
            Collections.max(periods, Comparator.comparingDouble(z)))) {
      while (rho < Spread.MOST_CORRELATION
          && odd.rows() > 1
          && new ShareChange(all, odd, new Spread(1, rho, count)).logP()
              < Math.log(ODDEST / count)) {
        rho = Math.max(1.2 * rho, 0.2 / odd.rows());
      }
    }
    return Math.min(Spread.MOST_CORRELATION, rho);
  }
}
