package org.neboa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.neboa.api.Column;
import org.neboa.api.Figure;
import org.neboa.api.Interval;
import org.neboa.api.Kind;
import org.neboa.api.Progress;
import org.neboa.api.Schema;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.domain.internal.evaluation.Candidate;
import org.neboa.domain.testing.SmallNetworks;

/** Conditional rows, probabilities and predictions, against closed forms and enumeration. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ConditionalTest {
  private static final double RHO = 0.8;

  private final List<String> notes = new ArrayList<>();
  private final Neboa neboa =
      Neboa.open(
          Configuration.defaults(),
          new Progress() {
            @Override
            public void note(String message) {
              notes.add(message);
            }
          });

  /** A standard normal pair. */
  private final FittedModel pair = gmm(new double[] {1}, new double[] {0, 0}, 1, RHO, RHO, 1);

  @AfterAll
  void close() {
    neboa.close();
  }

  /** The tail areas are SciPy's. */
  @Test
  void oneRangeOfAGaussianIsExactEvenFarOut() {
    Figure p = pair.given("x0=1").probability("x1>1");

    assertThat(p.kind()).isEqualTo(Kind.EXACT);
    assertThat(p.value()).isCloseTo(0.36944134018176367, within(1e-10));
    assertThat(pair.given().probability("x0>=1.5").value())
        .isCloseTo(0.06680720126885807, within(1e-10));
    assertThat(pair.given("x0>7").probability("x0>8").value())
        .isCloseTo(4.860837318708667e-4, within(1e-10));
    assertThat(pair.given().probability("x0=1").value()).isZero();
  }

  /** Sheppard's formula gives the quadrant's probability. */
  @Test
  void twoRangesOfAGaussianAreWeighted() {
    double quadrant = 0.25 + Math.asin(-RHO) / (2 * Math.PI);
    Interval p = pair.given("x0>0").probability("x1<0").interval().orElseThrow();
    Table rows = pair.given("x0>0", "x1<0").sample(4000);

    assertThat(2 * quadrant).isBetween(p.low(), p.high());
    assertThat(p.high() - p.low()).isLessThan(0.015);
    assertThat(rows.known(0).distinct()).hasSize(4000).allMatch(x -> x > 0);
    assertThat(rows.known(1)).allMatch(y -> y < 0);
    // Without weights the mean would be that of half a normal, 0.80.
    assertThat(rows.known(0).average().orElseThrow())
        .isCloseTo((1 - RHO) / (2 * Math.sqrt(2 * Math.PI)) / quadrant, within(0.02));
  }

  @Test
  void oneRowInAMillionMillionIsDrawnAtOnce() {
    Table rows = pair.given("x0>7").sample(3000);

    assertThat(rows.known(0).average().orElseThrow()).isCloseTo(7.137545613226505, within(0.012));
    assertThat(rows.known(1).average().orElseThrow())
        .isCloseTo(RHO * 7.137545613226505, within(0.04));
  }

  @Test
  void aMixturePredictsByItsClosedForm() {
    FittedModel two =
        gmm(new double[] {0.5, 0.5}, new double[] {-1, 0, 1, 10}, 1, 0, 0, 1, 1, 0, 0, 1);
    Table inputs = Table.of(Schema.of(Column.real("x0")), new double[][] {{1}, {Double.NaN}});

    Prediction one = pair.predict(inputs, "x1").get(0);
    List<Prediction> mixed = two.predict(inputs, "x1", 0.5);

    assertThat(one.kind()).isEqualTo(Kind.EXACT);
    assertThat(one.value()).isCloseTo(RHO, within(1e-9));
    assertThat(one.interval().orElseThrow().high())
        .isCloseTo(RHO + 0.6 * 1.6448536269514722, within(1e-7));
    assertThat(mixed.get(0).value()).isCloseTo(10 / (1 + Math.exp(-2)), within(1e-9));
    assertThat(mixed.get(1).interval().orElseThrow().low()).isCloseTo(0, within(1e-7));
    assertThat(mixed.get(1).interval().orElseThrow().high()).isCloseTo(10, within(1e-7));
    assertThat(pair.given("x0=1").distribution("x1").quantile(0.5)).isCloseTo(RHO, within(1e-9));
  }

  @ParameterizedTest
  @CsvSource({
    "bayes-net, EXACT",
    "markov-net, EXACT",
    "bernoulli-mixture, EXACT",
    "latent-tree, EXACT",
    "larc, ESTIMATE",
    "nade, ESTIMATE",
    "made, ESTIMATE",
    "table, ESTIMATE"
  })
  void aModelOfBitsAgreesWithItsEnumeration(String family, Kind kind) {
    FittedModel model = bits(family);
    double truth =
        sum(model, row -> row[0] == 1 && row[1] == 0 && row[3] == 1)
            / sum(model, row -> row[3] == 1);

    Figure p = model.given("x3!=0").probability("x0>0", "x1=0");
    Table rows = model.given("x3=1").sample(4000);

    assertThat(p.kind()).isEqualTo(kind);
    Interval interval = p.interval().orElse(Interval.around(p.value(), 1e-7));
    assertThat(truth).isBetween(interval.low(), interval.high());
    assertThat(interval.high() - interval.low()).isLessThan(0.06);
    assertThat(model.given("x3=1").distribution("x0").probability(1, 1))
        .isCloseTo(
            sum(model, row -> row[0] == 1 && row[3] == 1) / sum(model, row -> row[3] == 1),
            within(0.025));
    assertThat(rows.known(3)).allMatch(bit -> bit == 1);
    assertThat(
            IntStream.range(0, 4000).filter(r -> rows.get(r, 0) == 1 && rows.get(r, 1) == 0).count()
                / 4000.0)
        .isCloseTo(truth, within(0.025));
  }

  @ParameterizedTest
  @ValueSource(strings = {"larc", "nade", "made", "rbm"})
  void aBlankBeforeAKnownCellIsPredictedAndFilled(String family) {
    FittedModel model = bits(family);
    double truth = sum(model, row -> row[0] == 1 && row[1] == 1) / sum(model, row -> row[1] == 1);
    double[][] gaps =
        Collections.nCopies(600, new double[] {Double.NaN, 1, Double.NaN, Double.NaN})
            .toArray(double[][]::new);
    Table rows = Table.of(model.schema(), gaps);
    notes.clear();

    assertThat(truth).isGreaterThan(0.7);
    assertThat(model.impute(rows, FittedModel.Fill.DRAW).known(0).average().orElseThrow())
        .isCloseTo(truth, within(0.06));
    assertThat(model.impute(rows.head(3), FittedModel.Fill.BEST).known(0)).containsOnly(1.0);
    assertThat(notes.stream().anyMatch(note -> note.contains("importance resampling")))
        .isEqualTo(!family.equals("rbm"));
    assertThat(model.predict(rows.head(1), "x0").get(0).probability(1))
        .isCloseTo(truth, within(0.06));
    Prediction fromAll =
        model.predict(Table.of(model.schema(), new double[][] {{0, 1, 1, 0}}), "x0").get(0);
    assertThat(fromAll.kind()).isEqualTo(Kind.EXACT);
    assertThat(fromAll.probabilities().get("1"))
        .isCloseTo(
            sum(model, row -> Arrays.equals(row, new double[] {1, 1, 1, 0}))
                / sum(model, row -> row[1] == 1 && row[2] == 1 && row[3] == 0),
            within(1e-5));
  }

  @Test
  void rnadeFillsItsFirstColumnAsQuadratureDoes() {
    FittedModel model = neboa.fit("rnade", Settings.of("epochs", 30), pair.sample(1000));
    double[][] line =
        IntStream.range(-400, 400)
            .mapToObj(i -> new double[] {i / 100.0, 1.5})
            .toArray(double[][]::new);
    double[] density = Arrays.stream(model.score(line).logDensities()).map(Math::exp).toArray();
    double mean =
        IntStream.range(0, line.length).mapToDouble(i -> line[i][0] * density[i]).sum()
            / Arrays.stream(density).sum();
    Table gaps =
        Table.of(
            model.schema(),
            Collections.nCopies(16, new double[] {Double.NaN, 1.5}).toArray(double[][]::new));

    assertThat(mean).isGreaterThan(0.8);
    assertThat(model.impute(gaps, FittedModel.Fill.BEST).known(0).average().orElseThrow())
        .isCloseTo(mean, within(0.05));
  }

  @Test
  void whatCannotBeAnsweredIsNamed() {
    FittedModel kde = neboa.fit("kde", pair.sample(50));
    FittedModel net = neboa.model(SmallNetworks.twoNodes());
    String first = net.schema().names().get(0);

    assertThat(kde.given("x0>0").sample(20).known(0)).allMatch(x -> x > 0);
    assertThatThrownBy(() -> kde.given("x0>30").sample(1))
        .hasMessageContaining("table and gmm can");
    assertThatThrownBy(() -> pair.given("x0>1", "x0<0").sample(1))
        .hasMessageContaining("given x0>1 and x0<0: no row can");
    assertThatThrownBy(() -> net.given(first + "=").sample(1)).hasMessageContaining("impossible");
    assertThatThrownBy(() -> pair.given("x0")).hasMessageContaining("COLUMN=VALUE");
    assertThatThrownBy(() -> pair.given("x0>1,5")).hasMessageContaining("decimal point");
    assertThatThrownBy(() -> pair.given("y=1")).hasMessageContaining("'y'");
    assertThatThrownBy(() -> pair.predict(pair.sample(1), "x0", 90))
        .hasMessageContaining("between 0 and 1");
  }

  private FittedModel gmm(double[] weights, double[] means, double... covariances) {
    int K = weights.length;
    Named<Array> arrays =
        Named.of("weights", Array.vector(weights))
            .with("means", Array.of(Shape.of(K, 2), means))
            .with("covariances", Array.of(Shape.of(K, 2, 2), covariances));
    return neboa.restore(
        new Snapshot(
            "gmm", Settings.defaults(), Schema.of(Column.real("x0"), Column.real("x1")), arrays));
  }

  /** Each bit copies the one before it, 85% of the time. */
  private FittedModel bits(String family) {
    Random random = new Random(3);
    double[][] rows = new double[600][4];
    for (double[] row : rows) {
      Arrays.setAll(
          row,
          i ->
              i == 0
                  ? random.nextInt(2)
                  : random.nextDouble() < 0.85 ? row[i - 1] : 1 - row[i - 1]);
    }
    Settings settings =
        Candidate.withItsOwn(
                neboa.family(family),
                Settings.of("hidden", 12).with("epochs", 60).with("learning-rate", 0.03))
            .settings();
    return neboa.fit(family, FitOptions.of(settings).withoutPercentiles(), Table.of(rows));
  }

  private static double sum(FittedModel model, Predicate<double[]> event) {
    double[][] rows =
        IntStream.range(0, 16)
            .mapToObj(i -> new double[] {i & 1, i >> 1 & 1, i >> 2 & 1, i >> 3})
            .filter(event)
            .toArray(double[][]::new);
    return Arrays.stream(model.score(rows).logDensities()).map(Math::exp).sum();
  }
}
