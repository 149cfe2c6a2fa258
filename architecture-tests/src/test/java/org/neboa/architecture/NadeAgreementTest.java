package org.neboa.architecture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.neboa.api.tensor.DType.FLOAT32;
import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.neboa.api.Estimator;
import org.neboa.api.FitContext;
import org.neboa.api.Model;
import org.neboa.api.Schema;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Session;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.api.testing.Numbers;
import org.neboa.api.testing.ReferenceBackend;
import org.neboa.domain.Draws;
import org.neboa.domain.Gradients;
import org.neboa.domain.Objective;
import org.neboa.domain.Optimiser;
import org.neboa.domain.TrainedModel;
import org.neboa.domain.internal.families.nade.Nade;
import org.neboa.domain.testing.BitTables;

/** NADE's fused kernels and both backends, held against the definitions on the reference. */
class NadeAgreementTest {
  /** Sizes on both sides of every vector, tile, block and chunk that a kernel works in. */
  static Stream<Arguments> shapes() {
    return Stream.of(
        Arguments.of(1, 1, 1, 0.5, "sigmoid", false),
        Arguments.of(3, 5, 3, 1.0, "relu", false),
        Arguments.of(9, 17, 8, 0.0, "sigmoid", true),
        Arguments.of(4, 16, 64, 0.5, "relu", true),
        Arguments.of(61, 45, 139, 0.13, "relu", false),
        Arguments.of(58, 270, 5, 0.2, "sigmoid", false),
        Arguments.of(6, 130, 470, 0.3, "sigmoid", false),
        Arguments.of(113, 33, 125, 0.5, "sigmoid", false));
  }

  /** Under dropout each row starts from sums of its own, which is the kernels' other form. */
  @ParameterizedTest
  @MethodSource("shapes")
  void logDensitiesAndGradients(
      int rows, int columns, int hidden, double ones, String activation, boolean tied) {
    TrainedModel model = randomModel(columns, hidden, activation, tied);
    Step step =
        (parameters, in) -> {
          Objective.Batch batch =
              new Objective.Batch(
                  in.get("v"), new Draws(in.get("seed")), Named.none(), in.get("v").scalar(0));
          Tensor losses =
              model
                  .objective()
                  .loss(parameters, in.get("v"), batch.draws())
                  .plus(model.objective().trainingLoss(parameters, batch).perRow());
          return new Step.Result(
              Named.none(),
              Gradients.of(losses.times(in.get("weights")).sum(), parameters)
                  .with("losses", losses));
        };
    // Two batches, so that the second meets whatever the first left in the kernels' scratch space.
    for (DType type : List.of(FLOAT32, FLOAT64)) {
      List<Named<Array>> batches =
          List.of(batch(1, rows, columns, 0.3), batch(2, rows, columns, ones));
      Named<Array> expected =
          ReferenceBackend.engine().run(model.parameters(), step, batches.get(1));
      for (Engines kind : Engines.values()) {
        try (Engine engine = kind.open(type)) {
          engine.run(model.parameters(), step, Numbers.in(type, batches.get(0)));
          Numbers.assertClose(
              engine.run(model.parameters(), step, Numbers.in(type, batches.get(1))),
              expected,
              Numbers.tolerance(type));
        }
      }
    }
  }

  /** Sums pass a thousand in both directions and come back, far beyond where exp is finite. */
  @ParameterizedTest
  @EnumSource
  void largeWeightsKeepToTheDefinition(Engines kind) {
    Snapshot usual = randomModel(150, 40, "sigmoid", false).snapshot();
    Array large = Numbers.map(usual.arrays().get("W"), x -> Math.rint(400 * x));
    Model model = new Nade().restore(usual.withArrays(usual.arrays().with("W", large)));
    Table rows = BitTables.chain(19, 150, 0.5, 1);
    try (Engine engine = kind.open(FLOAT32)) {
      assertThat(model.score(rows, engine).logDensities())
          .containsExactly(
              model.score(rows, ReferenceBackend.engine()).logDensities(), within(1e-4));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"sigmoid", "relu"})
  void samplesAcrossSeveralBlocks(String activation) {
    Model model = randomModel(131, 53, activation, false);
    Table expected = model.sample(20, 1, ReferenceBackend.engine());
    for (Engines kind : Engines.values()) {
      for (DType type : List.of(FLOAT32, FLOAT64)) {
        try (Engine engine = kind.open(type)) {
          // In float32 a uniform within rounding of its probability would flip a bit; none of these
          // is.
          assertThat(model.sample(300, 1, engine).head(20))
              .as("%s %s", kind, type)
              .isEqualTo(expected);
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"sigmoid", "relu"})
  void fiftyUpdatesFromOneSeed(String activation) {
    Table rows = BitTables.chain(95, 20, 0.8, 1);
    Estimator estimator =
        new Nade()
            .estimator(
                Settings.of("hidden", 13)
                    .with("activation", activation)
                    .with("batch", 10)
                    .with("epochs", 5)
                    .with("order", "random"));
    Engine reference = ReferenceBackend.engine();
    Model expected = estimator.fit(rows, new FitContext(reference, 3).withValidation(rows));
    for (Engines kind : Engines.values()) {
      try (Engine engine = kind.open(FLOAT64)) {
        Model model = estimator.fit(rows, new FitContext(engine, 3).withValidation(rows));
        Numbers.assertClose(model.snapshot().arrays(), expected.snapshot().arrays(), 1e-7);
        assertThat(model.sample(100, 4, engine)).isEqualTo(expected.sample(100, 4, reference));
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void allRowsOfTenInputsSumToOne(Engines kind) {
    Model model = randomModel(10, 20, "sigmoid", false);
    for (DType type : List.of(FLOAT32, FLOAT64)) {
      try (Engine engine = kind.open(type)) {
        double total =
            Arrays.stream(model.score(BitTables.all(model.schema()), engine).logDensities())
                .map(Math::exp)
                .sum();
        assertThat(total).isCloseTo(1, within(type == FLOAT32 ? 1e-6 : 1e-13));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 7, 64, 70_001})
  void theAdamKernelEqualsItsDefinition(int size) {
    Optimiser adam = Optimiser.ADAMW;
    Named<Array> parameters = Named.of("p", Numbers.normal(new Random(1), size, 1));
    Step step =
        (state, in) -> {
          Named<Tensor> p = state.only("p"::equals);
          Optimiser.Update next = adam.update(p, p.map(Tensor::tanh), state, in);
          return new Step.Result(next.state().with(next.parameters()), Named.none());
        };
    BiFunction<Engine, DType, Named<Array>> threeUpdates =
        (engine, type) -> {
          try (engine;
              Session session =
                  engine.open(Numbers.in(type, parameters.with(adam.init(parameters))))) {
            IntStream.rangeClosed(1, 3)
                .forEach(t -> session.run(step, Numbers.in(type, adam.inputs(t, 0.1, 0.1))));
            return session.state();
          }
        };
    Named<Array> expected = threeUpdates.apply(ReferenceBackend.engine(), FLOAT64);
    for (DType type : List.of(FLOAT32, FLOAT64)) {
      Numbers.assertClose(
          threeUpdates.apply(Engines.ND4J_FUSED.open(type), type),
          expected,
          Numbers.tolerance(type));
    }
  }

  private static Named<Array> batch(int seed, int rows, int columns, double ones) {
    Random random = new Random(seed);
    return Named.of("v", Numbers.bits(random, ones, rows, columns))
        .with("weights", Numbers.normal(random, rows))
        .with("seed", Randomness.of(0).seed());
  }

  private static TrainedModel randomModel(
      int columns, int hidden, String activation, boolean tied) {
    Random random = new Random(7);
    Named<Array> parameters =
        Named.of("W", Numbers.normal(random, columns, hidden))
            .with("V", Numbers.normal(random, columns, hidden))
            .with("c", Numbers.normal(random, hidden))
            .with("b", Numbers.normal(random, columns))
            .map(array -> Numbers.map(array, x -> 0.3 * x));
    Settings settings =
        Settings.of("hidden", hidden)
            .with("activation", activation)
            .with("tied", tied)
            .with("dropout", 0.25);
    return (TrainedModel)
        new Nade().restore(new Snapshot("nade", settings, Schema.binary(columns), parameters));
  }
}
