package org.neboa.domain.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;
import static org.neboa.api.tensor.DType.FLOAT32;
import static org.neboa.api.tensor.DType.FLOAT64;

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
import org.neboa.api.BitProbabilities;
import org.neboa.api.BlanksException;
import org.neboa.api.Family;
import org.neboa.api.FitContext;
import org.neboa.api.Imputer;
import org.neboa.api.InputException;
import org.neboa.api.Interval;
import org.neboa.api.Kind;
import org.neboa.api.Model;
import org.neboa.api.Scores;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Inputs;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Tensor;
import org.neboa.api.testing.Numbers;
import org.neboa.domain.Draws;
import org.neboa.domain.Objective;
import org.neboa.domain.Parameter;
import org.neboa.domain.TrainedModel;
import org.neboa.domain.internal.frameworks.autoregressive.Causality;
import org.neboa.domain.internal.verification.Grid;
import org.neboa.domain.internal.verification.Soundness.Claim;

/**
 * What every family must satisfy. Checks are chosen by the fitted model's capabilities, never by
 * its name. Return {@link #checks} from a JUnit test factory.
 */
public final class ContractSuite {
  private static final long SEED = 11;
  private static final int SAMPLES = 10_000;
  private static final double INTEGRAL_TOLERANCE = 2e-3;
  private static final double FLOAT32_TOLERANCE = 1e-4;

  private final Family family;
  private final Settings settings;
  private final Table data;
  private final List<Engine> engines;
  private final UnaryOperator<Snapshot> store;
  private final Engine engine;
  private final Model model;
  private final Grid grid;
  private final Table everyRow;
  private final double[] masses;
  private final Claim claim;

  /** Rows for the checks that need not cover everything. */
  private final Table someRows;

  /**
   * Fits the model that the checks examine.
   *
   * @param data a table narrow enough for a {@link Grid}, with the column types that the model will
   *     have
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
    this.grid = Grids.around(data);
    this.everyRow = grid.rows();
    Scores scores = model.score(everyRow, engine);
    this.masses = grid.masses(scores);
    this.claim = Claim.of(scores, grid.tolerance(INTEGRAL_TOLERANCE));
    this.someRows = everyRow.rows() <= 1024 ? everyRow : data.head(16);
  }

  public Stream<DynamicTest> checks() {
    Map<String, Runnable> checks = new LinkedHashMap<>();
    checks.put("probabilities sum to 1", this::probabilitiesSumToOne);
    checks.put("sample frequencies match the density", this::frequenciesMatch);
    checks.put("a score does not depend on its batch", this::batchIsIrrelevant);
    checks.put("a seed repeats", this::seedRepeats);
    checks.put("save and load change nothing", this::storageChangesNothing);
    checks.put("backends agree", this::backendsAgree);
    checks.put("float32 agrees with float64", this::float32Agrees);
    checks.put("it takes the blanks that it declares", this::blanksAreDeclared);
    if (model instanceof Autoregressive autoregressive) {
      checks.put("no conditional sees its own or a later input", () -> isCausal(autoregressive));
    }
    if (model instanceof Imputer imputer) {
      checks.put("blanks are summed out and filled", () -> blanksAreSummedAndFilled(imputer));
    }
    if (family.takesInputs()) {
      checks.put("given an input, it sums to 1 and samples as it scores", this::isConditional);
    }
    if (model instanceof TrainedModel differentiable) {
      checks.put("gradients match finite differences", () -> gradientsMatch(differentiable));
    }
    return checks.entrySet().stream()
        .map(check -> dynamicTest(check.getKey(), check.getValue()::run));
  }

  /** The last column is the input, so that a family which follows the file must reorder. */
  private void isConditional() {
    int input = data.width() - 1;
    Table rows = data.withInputs(data.schema().names().get(input));
    Model conditional;
    try {
      conditional = family.estimator(settings).fit(rows, new FitContext(engine, SEED));
    } catch (InputException refusal) {
      assertThat(refusal).hasMessageContaining("takes no inputs");
      return;
    }
    double[] given =
        given(Inputs.first(rows.schema(), IntStream.range(0, data.width()).toArray()), 1);
    Model loaded = family.restore(store.apply(conditional.snapshot()));
    int[] matching =
        IntStream.range(0, everyRow.rows()).filter(r -> matches(everyRow.row(r), given)).toArray();
    Scores scores = loaded.score(everyRow.selectRows(matching), engine);
    double cell = width(everyRow.row(0)) / width(given);
    double[] own = new double[everyRow.rows()];
    IntStream.range(0, matching.length)
        .forEach(k -> own[matching[k]] = Math.exp(scores.logDensity(k)) * cell);
    Claim claimed = Claim.of(scores, grid.tolerance(INTEGRAL_TOLERANCE));
    assertRatio(claimed, Arrays.stream(own).sum(), "the total probability");
    Table inputs = Table.of(rows.schema(), new double[][] {given}).selectRows(new int[SAMPLES]);
    assertFrequencies(
        ((Imputer) loaded).sampleFor(inputs, SEED, engine).alignedTo(data.schema()), own, claimed);
    assertThat(catchThrowable(() -> loaded.sample(1, SEED, engine)))
        .hasMessageContaining("conditional on");
  }

  private void blanksAreDeclared() {
    for (int column : new int[] {0, data.width() - 1}) {
      double[] cells = given(IntStream.range(0, data.width()).toArray(), data.width());
      cells[column] = Double.NaN;
      Table row = Table.of(data.schema(), new double[][] {cells});
      Throwable refusal = catchThrowable(() -> model.score(row, engine));
      if (refusal == null || refusal instanceof BlanksException) {
        assertThat(model.canScore(row, engine))
            .as("a blank in column %s", column)
            .isEqualTo(refusal == null);
      }
    }
  }

  private void probabilitiesSumToOne() {
    assertRatio(claim, Arrays.stream(masses).sum(), "the total probability");
  }

  private void frequenciesMatch() {
    assertFrequencies(model.sample(SAMPLES, SEED, engine), masses, claim);
  }

  private static void assertRatio(Claim claimed, double ratio, String what) {
    assertThat(ratio).as("%s, of the kind %s", what, claimed.kind()).matches(claimed::allows);
  }

  private void assertFrequencies(Table samples, double[] ofEveryRow, Claim claimed) {
    assertThat(samples.schema()).isEqualTo(data.schema());
    assertThat(samples.rows()).isEqualTo(SAMPLES);
    Frequencies.assertMatch(samples, grid, ofEveryRow, claimed.kind());
  }

  private void batchIsIrrelevant() {
    double[] together = scores(model, engine);
    for (int size : new int[] {1, 3, 300}) {
      int[] rows = new Random(size).ints(size, 0, together.length).toArray();
      assertThat(model.score(someRows.selectRows(rows), engine).logDensities())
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
      assertThat(model.sample(50, SEED, other).toArray().toDoubles())
          .as(name)
          .containsExactly(model.sample(50, SEED, engine).toArray().toDoubles(), within(1e-9));
      Numbers.assertClose(fit(other, SEED).snapshot().arrays(), model.snapshot().arrays(), 1e-7);
    }
  }

  /**
   * Scores agree on every backend; and a fit in float32 is normalised, and samples as it scores.
   */
  private void float32Agrees() {
    for (Engine wide : engines) {
      try (Engine narrow = inFloat32(wide)) {
        assertThat(Numbers.difference(scores(model, narrow), scores(model, engine)))
            .as(wide.backend().name())
            .isLessThan(FLOAT32_TOLERANCE);
      }
    }
    try (Engine narrow = inFloat32(engine)) {
      Model fitted = fit(narrow, SEED);
      Scores scores = fitted.score(everyRow, narrow);
      Claim claimed = Claim.of(scores, grid.tolerance(INTEGRAL_TOLERANCE) + FLOAT32_TOLERANCE);
      assertRatio(claimed, Arrays.stream(grid.masses(scores)).sum(), "the total probability");
      assertFrequencies(fitted.sample(SAMPLES, SEED, narrow), grid.masses(scores), claimed);
    }
  }

  private static Engine inFloat32(Engine wide) {
    return new Engine(wide.backend(), Engine.Kernels.FUSED, FLOAT32);
  }

  /**
   * A conditional that saw its own or a later input would not sum to the marginal of the cells
   * before it.
   */
  private void isCausal(Autoregressive autoregressive) {
    int[] order = autoregressive.order();
    for (int known = 1; known < order.length; known++) {
      double[] given = given(order, known);
      assertThat(
              Math.exp(
                      model
                          .score(Table.of(data.schema(), new double[][] {given}), engine)
                          .logDensity(0))
                  * width(given))
          .as("the first %s positions", known)
          .isCloseTo(
              Arrays.stream(matching(given)).sum(),
              withinPercentage(100 * grid.tolerance(INTEGRAL_TOLERANCE)));
    }
    Table rows = model instanceof BitProbabilities ? everyRow : someRows;
    assertThat(Causality.firstLeak(autoregressive, rows, rows.rows() * order.length, 1e-12, engine))
        .as("the first position that sees its own or a later cell")
        .isEmpty();
  }

  private void gradientsMatch(TrainedModel differentiable) {
    Objective objective = differentiable.objective();
    Array encoded = objective.encode(data, IntStream.range(0, 8).toArray(), FLOAT64);
    Tensor rows = Tensor.constant(encoded);
    Tensor seed = Tensor.constant(Randomness.of(SEED).seed());
    // A dead rectifier sits exactly on its kink, where there is no derivative to compare with.
    Random random = new Random(SEED);
    Named<Array> nearby =
        differentiable
            .parameters()
            .map(array -> Numbers.map(array, x -> x + 0.01 * random.nextGaussian()));
    Named<Tensor> fixed = nearby.only(name -> !Parameter.isLearned(name)).map(Tensor::constant);
    Named<Tensor> memory = objective.firstMemory(encoded).map(Tensor::constant);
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

  /**
   * The score of a row with blanks is its marginal, as nearly as its kind claims; and so are its
   * fills.
   */
  private void blanksAreSummedAndFilled(Imputer imputer) {
    int width = data.width();
    int[] order =
        model instanceof Autoregressive autoregressive
            ? autoregressive.order()
            : IntStream.range(0, width).toArray();
    double[] given = given(order, width / 2);
    Table row = Table.of(data.schema(), new double[][] {given});
    double[] matching = matching(given);
    double marginal = Arrays.stream(matching).sum();

    Table filled = imputer.draw(row.selectRows(new int[SAMPLES]), SEED, engine);
    assertThat(IntStream.range(0, SAMPLES).mapToObj(filled::row))
        .allMatch(drawn -> matches(drawn, given));
    assertThat(imputer.guess(row, SEED, engine).row(0)).matches(guessed -> matches(guessed, given));
    boolean scoresIt =
        model instanceof Autoregressive
            || family.withAnyBlanks().contains(BlanksException.Task.SCORE);
    Claim ofFills = ratio(claim, claim);
    if (scoresIt) {
      Scores partial = model.score(row, engine);
      ofFills = ratio(Claim.of(partial, 2 * grid.tolerance(INTEGRAL_TOLERANCE)), claim);
      assertRatio(
          ofFills,
          Math.exp(partial.logDensity(0)) * width(given) / marginal,
          "the score over the marginal");
    }
    assertFrequencies(
        filled,
        Arrays.stream(matching).map(probability -> probability / marginal).toArray(),
        ofFills.kind() == Kind.EXACT ? ofFills : new Claim(Kind.APPROXIMATE, Interval.NONE, 0));
  }

  /** The likeliest row of the grid, with only its first cells in an order known. */
  private double[] given(int[] order, int known) {
    double[] row =
        everyRow.row(
            IntStream.range(0, masses.length)
                .reduce((a, b) -> masses[b] > masses[a] ? b : a)
                .orElseThrow());
    Arrays.stream(order, known, order.length).forEach(column -> row[column] = Double.NaN);
    return row;
  }

  /** The mass of each row of the grid that has these known cells, and 0 for the others. */
  private double[] matching(double[] given) {
    return IntStream.range(0, masses.length)
        .mapToDouble(i -> matches(everyRow.row(i), given) ? masses[i] : 0)
        .toArray();
  }

  private double width(double[] given) {
    return IntStream.range(0, given.length)
        .filter(i -> !Double.isNaN(given[i]))
        .mapToDouble(i -> grid.axes().get(i).step())
        .reduce(1, (a, b) -> a * b);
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
    return scored.score(someRows, on).logDensities();
  }

  /** What is claimed of a ratio of two scores. */
  private static Claim ratio(Claim above, Claim below) {
    Kind inverse =
        switch (below.kind()) {
          case LOWER_BOUND -> Kind.UPPER_BOUND;
          case UPPER_BOUND -> Kind.LOWER_BOUND;
          default -> below.kind();
        };
    return new Claim(
        above.kind().and(inverse), above.error(), Math.max(above.tolerance(), below.tolerance()));
  }
}
