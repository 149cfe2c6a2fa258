package org.neboa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.neboa.MadeRows.text;

import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.hipparchus.distribution.continuous.TDistribution;
import org.hipparchus.stat.StatUtils;
import org.hipparchus.stat.regression.SimpleRegression;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.neboa.api.Anomaly;
import org.neboa.api.Progress;
import org.neboa.api.Settings;
import org.neboa.api.Table;

/**
 * Seeded simulations in which stated rates must hold. They print the figures of docs/results.md,
 * the slow ones only under {@code -Dsimulations=all}.
 */
class CalibrationTest {
  private static final Neboa NEBOA = Neboa.open(Configuration.defaults(), Progress.SILENT);
  private static final int[] SIZES = {200, 300, 800, 2000, 5000};
  private static final int IMPUTATIONS = 20;

  /** What a table of orders has besides its plain columns. */
  private enum Extra {
    NOTHING,
    TIMES,
    COPIES,
    TOWNS,
    TIMES_AND_TOWNS;

    boolean hasTimes() {
      return this == TIMES || this == TIMES_AND_TOWNS;
    }

    boolean hasTowns() {
      return this == TOWNS || this == TIMES_AND_TOWNS;
    }
  }

  @AfterAll
  static void close() {
    NEBOA.close();
  }

  @Test
  void oneOrdinaryRowInAHundredIsFlaggedAndFewCleanBatchesDrift() {
    DoubleSummaryStatistics rates = new DoubleSummaryStatistics();
    DoubleSummaryStatistics ofLater = new DoubleSummaryStatistics();
    DoubleSummaryStatistics ofSameModels = new DoubleSummaryStatistics();
    DoubleSummaryStatistics drifted = new DoubleSummaryStatistics();
    for (int seed = 0; seed < 20; seed++) {
      Random random = new Random(100 + seed);
      Extra extra = Extra.values()[seed % 5];
      int size = SIZES[(seed + seed / 5) % SIZES.length];
      Table train =
          orders(extra, extra == Extra.COPIES ? Math.max(250, size / 3) : size, false, random);
      FittedModel model =
          NEBOA.fit(
              "table", extra == Extra.COPIES ? train.followedBy(train).followedBy(train) : train);
      for (boolean later : extra.hasTimes() ? List.of(false, true) : List.of(false)) {
        double rate = flagged(model, orders(extra, 3000, later, random));
        (later ? ofLater : rates).accept(rate);
        if (extra.hasTimes() && !later) {
          ofSameModels.accept(rate);
        }
        for (int rows : new int[] {50, 200, 1000}) {
          drifted.accept(model.drift(orders(extra, rows, later, random)).pValue() < 0.05 ? 1 : 0);
        }
      }
    }
    System.out.printf("Flagged: %s%nFlagged later: %s%nDrifted: %s%n", rates, ofLater, drifted);

    assertThat(rates.getAverage()).isBetween(0.005, 0.015);
    assertThat(rates.getMax()).isLessThanOrEqualTo(0.03);
    // Eight thresholds are too few for their own noise to average out, so like is set against like.
    assertThat(ofLater.getAverage()).isCloseTo(ofSameModels.getAverage(), within(0.005));
    assertThat(drifted.getAverage()).isLessThanOrEqualTo(0.07);
  }

  /** A label of three rows is kept, but a fourth row of a label of two meets none. */
  @Test
  void heldOutRowsMeetUnseenLabelsAsOftenAsNewRowsDo() {
    Random random = new Random(1);
    Function<Random, String> line = own -> town(own, 20_000) + text(",%.2f", own.nextGaussian());
    FitOptions options = FitOptions.of(Settings.of("holdout", 0.5));
    FittedModel model =
        NEBOA.fit("forest", options, MadeRows.read(NEBOA, "town,x", 4000, random, line));
    Table later = MadeRows.read(NEBOA, "town,x", 4000, random, line);

    assertThat(Arrays.stream(model.percentiles(later)).average().orElseThrow())
        .isCloseTo(50, within(2.5));
    assertThat(model.drift(later).pValue()).isGreaterThan(0.05);
  }

  /** 120 known cells with a deviation of 10 give their mean a standard error of about 0.92. */
  @Test
  void thePooledErrorIsThatOfTheKnownCells() {
    Table rows = withGaps(0, false, new Random(1));
    double[] known = rows.known(1).toArray();

    Pooled mean = Pooled.of(NEBOA.fit("table", rows).imputations(rows, 100), CalibrationTest::mean);

    assertThat(mean.error / Math.sqrt(StatUtils.variance(known) / known.length))
        .isCloseTo(1, within(0.15));
    assertThat(mean.estimate).isCloseTo(StatUtils.mean(known), within(0.3));
  }

  @ParameterizedTest
  @CsvSource({"0, false", "10, true"})
  void rubinsIntervalsCover(double slope, boolean dependsOnX) {
    assertThat(coverage("gmm", slope, dependsOnX, 200))
        .containsExactly(new double[] {0.95, 0.95}, within(0.03));
  }

  @ParameterizedTest
  @CsvSource({"5, false", "5, true"})
  @EnabledIfSystemProperty(named = "simulations", matches = "all")
  void soDoThoseOfTheDefaultFamily(double slope, boolean dependsOnX) {
    assertThat(coverage("table", slope, dependsOnX, 500))
        .containsExactly(new double[] {0.95, 0.95}, within(0.03));
  }

  @ParameterizedTest
  @ValueSource(doubles = {0, 2})
  void aClassifierOfFewRowsIsAsSureAsItIsRight(double signal) {
    int fits = "all".equals(System.getProperty("simulations")) ? 20 : 4;
    DoubleSummaryStatistics claimed = new DoubleSummaryStatistics();
    DoubleSummaryStatistics right = new DoubleSummaryStatistics();
    for (int seed = 0; seed < fits; seed++) {
      Random random = new Random(seed);
      Table train = customers(150, signal, random);
      FittedModel model = NEBOA.fit(FitOptions.of(Settings.defaults()).withLabel("left"), train);
      Table test = customers(1000, signal, random);
      List<Prediction> predictions = model.predict(test, "left");
      for (int r = 0; r < test.rows(); r++) {
        double p = predictions.get(r).probabilities().get("yes");
        claimed.accept(Math.max(p, 1 - p));
        right.accept((p > 0.5) == test.schema().spell(4, test.get(r, 4)).equals("yes") ? 1 : 0);
      }
      assertThat(model.model().snapshot().family()).isEqualTo("table");
      assertThat(model.sample(500).column(1))
          .satisfies(
              spends -> {
                assertThat(StatUtils.min(spends))
                    .isGreaterThanOrEqualTo(StatUtils.min(train.column(1)));
                assertThat(StatUtils.max(spends))
                    .isLessThanOrEqualTo(StatUtils.max(train.column(1)));
              });
    }
    System.out.printf(
        "Signal %s: claimed %.3f, right %.3f%n", signal, claimed.getAverage(), right.getAverage());

    assertThat(claimed.getAverage()).isCloseTo(right.getAverage(), within(0.06));
  }

  /** An estimate by Rubin's rules, from each imputation's estimate and its variance. */
  private record Pooled(double estimate, double error, double freedom) {
    static Pooled of(List<Table> imputations, Function<Table, double[]> analysis) {
      List<double[]> each = imputations.stream().map(analysis).toList();
      double[] estimates = each.stream().mapToDouble(own -> own[0]).toArray();
      double between = StatUtils.variance(estimates) * (1 + 1.0 / estimates.length);
      double total = between + each.stream().mapToDouble(own -> own[1]).average().orElseThrow();
      return new Pooled(
          StatUtils.mean(estimates),
          Math.sqrt(total),
          (estimates.length - 1) * Math.pow(total / between, 2));
    }

    boolean covers(double truth) {
      return Math.abs(estimate - truth)
          < new TDistribution(freedom).inverseCumulativeProbability(0.975) * error;
    }
  }

  /** Of the mean of y, and of its slope on x. */
  private static double[] coverage(String family, double slope, boolean dependsOnX, int tables) {
    double[] covered = new double[2];
    for (int seed = 0; seed < tables; seed++) {
      Table rows = withGaps(slope, dependsOnX, new Random(1000 + seed));
      Settings settings = family.equals("gmm") ? Settings.of("components", 1) : Settings.defaults();
      List<Table> filled =
          NEBOA
              .fit(family, FitOptions.of(settings).withoutPercentiles(), rows)
              .imputations(rows, IMPUTATIONS, seed);
      covered[0] += Pooled.of(filled, CalibrationTest::mean).covers(50) ? 1 : 0;
      covered[1] += Pooled.of(filled, CalibrationTest::slope).covers(slope) ? 1 : 0;
    }
    double[] shares = Arrays.stream(covered).map(count -> count / tables).toArray();
    System.out.printf(
        "%s, slope %s, by x %s: %s%n", family, slope, dependsOnX, Arrays.toString(shares));
    return shares;
  }

  private static double[] mean(Table rows) {
    double[] y = rows.column(1);
    return new double[] {StatUtils.mean(y), StatUtils.variance(y) / y.length};
  }

  private static double[] slope(Table rows) {
    SimpleRegression line = new SimpleRegression();
    line.addData(MadeRows.numbers(rows).toArray(double[][]::new));
    return new double[] {line.getSlope(), Math.pow(line.getSlopeStdErr(), 2)};
  }

  /** 70% of y is blank at random, or half of it, and more where x is high. */
  private static Table withGaps(double slope, boolean dependsOnX, Random random) {
    return MadeRows.read(
        NEBOA,
        "x,y",
        400,
        random,
        own -> {
          double x = own.nextGaussian();
          double y = 50 + slope * x + 10 * own.nextGaussian();
          return text("%.3f,", x)
              + (own.nextDouble() < (dependsOnX ? logistic(x) : 0.7) ? "" : text("%.2f", y));
        });
  }

  private static Table customers(int rows, double signal, Random random) {
    return MadeRows.read(
        NEBOA,
        "age,spend,plan,visits,left",
        rows,
        random,
        own -> {
          double x = own.nextGaussian();
          double y = own.nextGaussian();
          int plan = own.nextInt(3);
          boolean left = own.nextDouble() < logistic(signal * (x + y / 2 + (plan - 1) / 2.0));
          return text(
              "%d,%.2f,%s,%d,%s",
              (int) (45 + 10 * x),
              Math.exp(3 + y),
              "abc".charAt(plan),
              own.nextInt(9),
              left ? "yes" : "no");
        });
  }

  /** Those with times are from January to June or, if later, from July. */
  private static Table orders(Extra extra, int rows, boolean later, Random random) {
    String header =
        (extra.hasTimes() ? "start,end," : "")
            + (extra.hasTowns() ? "town," : "")
            + "plan,seats,amount,rating";
    return MadeRows.read(
        NEBOA,
        header,
        rows,
        random,
        own -> {
          LocalDateTime start =
              LocalDateTime.of(2025, later ? 7 : 1, 1, 8, 0)
                  .plusDays(own.nextInt(later ? 31 : 181))
                  .plusMinutes((long) own.nextInt(300) + own.nextInt(300));
          LocalDateTime end = start.plusMinutes(5 + (long) Math.exp(3 + 0.6 * own.nextGaussian()));
          int plan = own.nextInt(10) < 6 ? 0 : 1 + own.nextInt(2);
          int seats = 1 + (int) (3 * own.nextExponential());
          return (extra.hasTimes() ? start + "," + end + "," : "")
              + (extra.hasTowns() ? town(own, 600) + "," : "")
              + text(
                  "%s,%d,%.2f,%.3f",
                  List.of("basic", "express", "team").get(plan),
                  seats,
                  (3 + 4 * plan) * seats * Math.exp(0.2 * own.nextGaussian()),
                  plan + own.nextGaussian());
        });
  }

  /** By Zipf's law. */
  private static String town(Random random, int towns) {
    int rank = (int) Math.pow(towns, random.nextDouble());
    return text(
        "%c%c%c%cton",
        'a' + rank % 26, 'a' + rank / 26 % 26, 'a' + rank / 676 % 26, 'a' + rank / 17_576);
  }

  private static double flagged(FittedModel model, Table rows) {
    return (double) model.anomalies(rows).stream().filter(Anomaly::flagged).count() / rows.rows();
  }

  private static double logistic(double x) {
    return 1 / (1 + Math.exp(-x));
  }
}
