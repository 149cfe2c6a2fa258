package org.neboa.domain.internal.families.flow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.hipparchus.linear.LUDecomposition;
import org.hipparchus.linear.MatrixUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.neboa.api.BlanksException;
import org.neboa.api.FitContext;
import org.neboa.api.Kind;
import org.neboa.api.Schema;
import org.neboa.api.Scores;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Step;
import org.neboa.api.testing.Numbers;
import org.neboa.api.testing.ReferenceBackend;
import org.neboa.domain.testing.NumberTables;

/** Flows with random weights, which are far from the identity that training starts at. */
class FlowTest {
  private static final Engine ENGINE = ReferenceBackend.engine();
  private static final int ROWS = 30;

  @AfterAll
  static void close() {
    ENGINE.close();
  }

  @ParameterizedTest
  @CsvSource({"1,1,2", "1,3,8", "4,1,5", "4,3,8"})
  void theLogDeterminantIsThatOfTheJacobianByFiniteDifferences(
      int width, int transforms, int bins) {
    FlowModel model = random(width, transforms, bins);
    Array x = points(width);
    double step = 1e-6;
    double[][][] jacobians = new double[ROWS][width][width];
    for (int j = 0; j < width; j++) {
      Array above = forward(model, moved(x, j, step)).get("u");
      Array below = forward(model, moved(x, j, -step)).get("u");
      for (int at = 0; at < ROWS * width; at++) {
        jacobians[at / width][at % width][j] = (above.get(at) - below.get(at)) / (2 * step);
      }
    }
    double[] expected =
        Arrays.stream(jacobians)
            .mapToDouble(
                J ->
                    Math.log(new LUDecomposition(MatrixUtils.createRealMatrix(J)).getDeterminant()))
            .toArray();

    assertThat(forward(model, x).get("log-det").toDoubles())
        .containsExactly(expected, within(1e-5));
    assertThat(Arrays.stream(expected).map(Math::abs).max().orElseThrow()).isGreaterThan(0.3);
  }

  @ParameterizedTest
  @CsvSource({"1,1,2", "1,3,8", "4,1,5", "4,3,8"})
  void theInverseUndoesTheForwardMap(int width, int transforms, int bins) {
    FlowModel model = random(width, transforms, bins);
    Array x = points(width);
    Array u = forward(model, x).get("u");

    assertThat(Numbers.difference(u.toDoubles(), x.toDoubles())).isGreaterThan(0.05);
    assertThat(model.invert(u, ENGINE).toDoubles()).containsExactly(x.toDoubles(), within(1e-8));
  }

  /** Two bins, which meet at (0, 2) with the derivative 1; the first has the slope 3/2. */
  @Test
  void aSplineMatchesItsFormulaAndIsTheIdentityOutside() {
    double logit = 1.5 * Math.log((3 + Math.log(3)) / (3 - Math.log(3)));
    Step step =
        (p, in) -> {
          Spline.Image y =
              new Spline(p.get("spline").broadcastTo(Shape.of(5, 6))).forward(in.get("x"));
          return Step.Result.of("y", y.values()).and("slope", y.logDerivatives().exp());
        };

    Named<Array> found =
        ENGINE.run(
            Named.of("spline", Array.vector(0, 0, logit, 0, 0).reshape(Shape.of(5, 1))),
            step,
            Named.of("x", Array.vector(-9, -4, -2, 0, 4, 1e9)));

    assertThat(found.get("y").toDoubles())
        .containsExactly(new double[] {-9, -4, -1, 2, 4, 1e9}, within(1e-12));
    assertThat(found.get("slope").toDoubles())
        .containsExactly(new double[] {1, 1, 1.8, 1, 1, 1}, within(1e-12));
  }

  @Test
  void aFarRowScoresLowAndABlankIsRefused() {
    FlowModel model = random(2, 3, 8);
    Scores scores =
        model.score(NumberTables.reals(new double[] {1e9, -1e9}, new double[] {1e300, 0}), ENGINE);

    assertThat(Arrays.stream(scores.logDensities()).boxed()).allMatch(x -> x < -1e6 && x > -1e300);
    assertThat(scores.kind(0)).isEqualTo(Kind.EXACT);
    assertThat(scores.kind(1)).isEqualTo(Kind.APPROXIMATE);
    assertThatThrownBy(() -> model.score(Table.blank(Schema.real(2), 1), ENGINE))
        .isInstanceOf(BlanksException.class);
  }

  /** Blurred by 0.3, two equal spikes at -1 and 1 are two normals, with a known peak. */
  @Test
  void theMinScaleKeepsItFromShrinkingOntoRepeatedValues() {
    Table spikes =
        NumberTables.column(IntStream.range(0, 400).mapToDouble(r -> r % 2 * 2 - 1).toArray());
    Settings settings =
        Settings.of("transforms", 2)
            .with("hidden", 1)
            .with("layers", 1)
            .with("epochs", 40)
            .with("learning-rate", 0.05);
    double[] peaks =
        Arrays.stream(new double[] {0.3, 0})
            .map(
                floor ->
                    new Flow()
                        .estimator(settings.with("min-scale", floor))
                        .fit(spikes, new FitContext(ENGINE, 1))
                        .score(spikes.head(2), ENGINE)
                        .evaluation()
                        .meanLogDensity())
            .toArray();

    assertThat(peaks[0]).isCloseTo(Math.log(0.5 / 0.3 / Math.sqrt(2 * Math.PI)), within(0.3));
    assertThat(peaks[1]).isGreaterThan(peaks[0] + 2);
  }

  private static FlowModel random(int width, int transforms, int bins) {
    Random random = new Random(width);
    Settings settings =
        Settings.of("transforms", transforms)
            .with("bins", bins)
            .with("hidden", 6)
            .with("epochs", 1);
    double[][] rows = new double[10][];
    Arrays.setAll(rows, r -> random.doubles(width).toArray());
    FlowModel start =
        (FlowModel)
            new Flow().estimator(settings).fit(NumberTables.reals(rows), new FitContext(ENGINE, 1));
    Snapshot snapshot = start.snapshot();
    Named<Array> weights =
        start.parameters().map(array -> Numbers.map(array, x -> 0.4 * random.nextGaussian()));
    return (FlowModel) new Flow().restore(snapshot.withArrays(snapshot.arrays().with(weights)));
  }

  /** Some lie in the splines' tails. */
  private static Array points(int width) {
    return Array.of(Shape.of(ROWS, width), new Random(1).doubles(ROWS * width, -6, 6).toArray());
  }

  private static Array moved(Array x, int column, double step) {
    double[] cells = x.toDoubles();
    Arrays.setAll(cells, at -> cells[at] + (at % x.shape().extent(1) == column ? step : 0));
    return Array.of(x.shape(), cells);
  }

  private static Named<Array> forward(FlowModel model, Array x) {
    Step step =
        (p, in) -> {
          Spline.Image u = model.objective().forward(p, in.get("x"), Optional.empty());
          return Step.Result.of("u", u.values()).and("log-det", u.logDerivatives().sum(1));
        };
    return ENGINE.run(model.parameters(), step, Named.of("x", x));
  }
}
