package org.neboa.domain.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.neboa.api.Autoregressive;
import org.neboa.api.BlanksException;
import org.neboa.api.Family;
import org.neboa.api.FitContext;
import org.neboa.api.Imputer;
import org.neboa.api.Kind;
import org.neboa.api.Model;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.api.testing.Numbers;
import org.neboa.domain.Differentiable;
import org.neboa.domain.Draws;
import org.neboa.domain.Objective;
import org.neboa.domain.Parameter;
import org.neboa.domain.Randomness;

/**
 * What every family must satisfy. Checks are chosen by the fitted model's capabilities, never by
 * its name. Return {@link #checks} from a JUnit test factory.
 */
public final class ContractSuite {
  private static final long SEED = 11;
  private static final int SAMPLES = 10_000;

  private final Family family;
  private final Settings settings;
  private final Table data;
  private final List<Engine> engines;
  private final UnaryOperator<Snapshot> store;
  private final Engine engine;
  private final Model model;
  private final Table everyRow;

  /**
   * Fits the model that the checks examine.
   *
   * @param data a table narrow enough to enumerate
   * @param engines float64 engines; the first does the work and the others must agree with it
   * @param store saves a snapshot and loads it again
   */
  public ContractSuite(
      Family family,
      Settings settings,
      Table data,
      List<Engine> engines,
      UnaryOperator<Snapshot> store) {
    this.family = family;
    this.settings = settings;
    this.data = data;
    this.engines = engines;
    this.store = store;
    this.engine = engines.get(0);
    this.model = fit(engine, SEED);
    this.everyRow = BitTables.all(data.schema());
  }

  public Stream<DynamicTest> checks() {
    Map<String, Runnable> checks = new LinkedHashMap<>();
    checks.put("probabilities sum to 1", this::probabilitiesSumToOne);
    checks.put("sample frequencies match the density", this::frequenciesMatch);
    checks.put("a score does not depend on its batch", this::batchIsIrrelevant);
    checks.put("a seed repeats", this::seedRepeats);
    checks.put("save and load change nothing", this::storageChangesNothing);
    checks.put("backends agree", this::backendsAgree);
    if (model instanceof Autoregressive autoregressive) {
      checks.put("no conditional sees its own or a later input", () -> isCausal(autoregressive));
    }
    if (model instanceof Imputer imputer) {
      checks.put("blanks are summed out and filled", () -> blanksAreSummedAndFilled(imputer));
    }
    if (model instanceof Differentiable differentiable) {
      checks.put("gradients match finite differences", () -> gradientsMatch(differentiable));
    }
    return checks.entrySet().stream()
        .map(check -> dynamicTest(check.getKey(), check.getValue()::run));
  }

  private void probabilitiesSumToOne() {
    assertThat(Arrays.stream(scores(model, engine)).map(Math::exp).sum())
        .isCloseTo(1, within(1e-9));
  }

  private void frequenciesMatch() {
    assertFrequencies(
        model.sample(SAMPLES, SEED, engine),
        Arrays.stream(scores(model, engine)).map(Math::exp).toArray());
  }

  /** Pearson's statistic, within five standard deviations of its mean. */
  private void assertFrequencies(Table samples, double[] probabilities) {
    assertThat(samples.schema()).isEqualTo(data.schema());
    assertThat(samples.rows()).isEqualTo(SAMPLES);
    int[] counts = new int[probabilities.length];
    IntStream.range(0, SAMPLES).forEach(row -> counts[BitTables.index(samples.row(row))]++);
    double statistic = 0;
    for (int i = 0; i < counts.length; i++) {
      double expected = SAMPLES * probabilities[i];
      statistic += Math.pow(counts[i] - expected, 2) / Math.max(expected, 1);
    }
    long cells = Arrays.stream(probabilities).filter(probability -> probability > 0).count();
    assertThat(statistic).isLessThan(cells + 5 * Math.sqrt(2.0 * cells));
  }

  private void batchIsIrrelevant() {
    double[] together = scores(model, engine);
    for (int size : new int[] {1, 3, 300}) {
      int[] rows = new Random(size).ints(size, 0, together.length).toArray();
      assertThat(model.score(everyRow.selectRows(rows), engine).logDensities())
          .containsExactly(
              Arrays.stream(rows).mapToDouble(row -> together[row]).toArray(), within(1e-10));
    }
  }

  private void seedRepeats() {
    assertThat(fit(engine, SEED).snapshot()).isEqualTo(model.snapshot());
    assertThat(model.sample(50, 1, engine))
        .isEqualTo(model.sample(50, 1, engine))
        .isNotEqualTo(model.sample(50, 2, engine));
  }

  private void storageChangesNothing() {
    Model loaded = family.restore(store.apply(model.snapshot()));
    assertThat(loaded.snapshot()).isEqualTo(model.snapshot());
    assertThat(scores(loaded, engine)).isEqualTo(scores(model, engine));
    assertThat(loaded.sample(50, SEED, engine)).isEqualTo(model.sample(50, SEED, engine));
  }

  private void backendsAgree() {
    for (Engine other : engines.subList(1, engines.size())) {
      String name = other.backend().name();
      assertThat(Numbers.difference(scores(model, other), scores(model, engine)))
          .as(name)
          .isLessThan(1e-9);
      assertThat(model.sample(50, SEED, other)).as(name).isEqualTo(model.sample(50, SEED, engine));
      Numbers.assertClose(fit(other, SEED).snapshot().arrays(), model.snapshot().arrays(), 1e-7);
    }
  }

  private void isCausal(Autoregressive autoregressive) {
    int[] order = autoregressive.order();
    Array probabilities = autoregressive.probabilities(everyRow, engine);
    for (int row = 0; row < everyRow.rows(); row++) {
      for (int flipped = 0; flipped < order.length; flipped++) {
        int other = row ^ (1 << order[flipped]);
        for (int position = 0; position <= flipped; position++) {
          assertThat(probabilities.get(other * order.length + order[position]))
              .as("position %s after flipping position %s", position, flipped)
              .isCloseTo(probabilities.get(row * order.length + order[position]), within(1e-12));
        }
      }
    }
  }

  private void gradientsMatch(Differentiable differentiable) {
    Tensor rows = Tensor.constant(data.head(8).toArray());
    Tensor seed = Tensor.constant(Randomness.of(SEED).seed());
    // A dead rectifier sits exactly on its kink, where there is no derivative to compare with.
    Random random = new Random(SEED);
    Named<Array> nearby =
        differentiable
            .parameters()
            .map(array -> Numbers.map(array, x -> x + 0.01 * random.nextGaussian()));
    Objective objective = differentiable.objective();
    Named<Tensor> fixed = nearby.only(name -> !Parameter.isLearned(name)).map(Tensor::constant);
    Named<Tensor> memory = objective.firstMemory(data.head(8).toArray()).map(Tensor::constant);
    FiniteDifferences.check(
        engine,
        nearby.only(Parameter::isLearned),
        learned ->
            objective
                .trainingLoss(
                    learned.with(fixed),
                    new Objective.Batch(rows, new Draws(seed), memory, rows.scalar(0)))
                .perRow()
                .sum());
  }

  /** Where a model says that it sums blanks out exactly, it must; and so must its fills follow. */
  private void blanksAreSummedAndFilled(Imputer imputer) {
    int width = data.width();
    int[] order =
        model instanceof Autoregressive autoregressive
            ? autoregressive.order()
            : IntStream.range(0, width).toArray();
    double[] given = everyRow.row(1 << order[0]);
    Arrays.stream(order, width / 2, width).forEach(column -> given[column] = Double.NaN);
    Table row = Table.of(data.schema(), new double[][] {given});
    double[] all = scores(model, engine);
    double[] matching = new double[all.length];
    Arrays.setAll(matching, i -> matches(everyRow.row(i), given) ? Math.exp(all[i]) : 0);
    double marginal = Arrays.stream(matching).sum();

    Table filled = imputer.draw(row.selectRows(new int[SAMPLES]), SEED, engine);
    assertThat(IntStream.range(0, SAMPLES).mapToObj(filled::row))
        .allMatch(drawn -> matches(drawn, given));
    assertThat(imputer.guess(row, SEED, engine).row(0)).matches(guessed -> matches(guessed, given));
    boolean scoresIt =
        model instanceof Autoregressive
            || family.withAnyBlanks().contains(BlanksException.Task.SCORE);
    if (scoresIt && model.score(row, engine).kind() == Kind.APPROXIMATE) {
      return;
    }
    if (scoresIt) {
      assertThat(model.score(row, engine).logDensity(0))
          .isCloseTo(Math.log(marginal), within(1e-9));
    }
    assertFrequencies(
        filled, Arrays.stream(matching).map(probability -> probability / marginal).toArray());
  }

  private static boolean matches(double[] complete, double[] given) {
    return IntStream.range(0, given.length)
        .allMatch(
            i -> Double.isNaN(given[i]) ? !Double.isNaN(complete[i]) : complete[i] == given[i]);
  }

  private Model fit(Engine on, long seed) {
    return family.estimator(settings).fit(data, new FitContext(on, seed));
  }

  private double[] scores(Model scored, Engine on) {
    return scored.score(everyRow, on).logDensities();
  }
}
