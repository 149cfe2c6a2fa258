package org.neboa.api.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assertions.assertAll;
import static org.neboa.api.tensor.DType.FLOAT32;
import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Backend;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Philox;
import org.neboa.api.tensor.Session;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;

/** The forward-only suite that every backend must pass. Extend it and name the backend. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class BackendSuite {
  private static final double INFINITY = Double.POSITIVE_INFINITY;

  private final Engine reference = new Engine(new ReferenceBackend(), Engine.Kernels.COMPOSED);
  private Engine engine;

  protected abstract Backend backend();

  /** A backend with code of its own for the primitives runs the suite once more, without it. */
  protected Engine.Kernels kernels() {
    return Engine.Kernels.FUSED;
  }

  @BeforeAll
  void open() {
    engine = new Engine(backend(), kernels());
  }

  @AfterAll
  void close() {
    engine.close();
  }

  @ParameterizedTest
  @EnumSource(names = {"FLOAT32", "FLOAT64"})
  void everyPrimitiveEqualsTheReference(DType type) {
    assertAll(PrimitiveCases.all().stream().map(example -> () -> agrees(example, type)));
  }

  private void agrees(PrimitiveCases.Case example, DType type) {
    Named<Array> operands = Numbers.in(type, example.operands());
    Array expected = once(reference, example.step(), operands).get("result");
    assertThatCode(
            () -> {
              try (Session session = engine.open(Named.none())) {
                Step step = example.step();
                // The second run meets buffers that the first has dirtied.
                session.run(step, operands);
                Array actual = session.run(step, operands).get("result");
                assertThat(actual.type()).isEqualTo(expected.type());
                Numbers.assertClose(
                    Named.of("result", actual),
                    Named.of("result", expected),
                    type == FLOAT32 ? 1e-5 : 1e-12);
              }
            })
        .as(example.toString())
        .doesNotThrowAnyException();
  }

  @ParameterizedTest
  @EnumSource(names = {"FLOAT32", "FLOAT64"})
  void extremeArgumentsGiveTheLimits(DType type) {
    double[] far = {-INFINITY, -1e30, -800, 800, 1e30, INFINITY};
    assertThat(compute(type, Tensor::sigmoid, far))
        .containsExactly(new double[] {0, 0, 0, 1, 1, 1}, within(1e-30));
    assertThat(compute(type, Tensor::tanh, far))
        .containsExactly(new double[] {-1, -1, -1, 1, 1, 1}, within(1e-7));
    assertThat(compute(type, Tensor::softplus, -INFINITY, -800, 100, 800, 0x1p100, INFINITY))
        .containsExactly(0, 0, 100, 800, 0x1p100, INFINITY);
    assertThat(compute(type, Tensor::softplus, -30)[0]).isCloseTo(Math.exp(-30), within(1e-18));
    assertThat(compute(type, Tensor::exp, -INFINITY, -800, 800)).containsExactly(0, 0, INFINITY);
    assertThat(compute(type, Tensor::log, 0, 1, INFINITY)).containsExactly(-INFINITY, 0, INFINITY);
    assertThat(compute(type, x -> x.max(0), -INFINITY, -INFINITY)).containsExactly(-INFINITY);
    assertThat(compute(type, x -> x.sum(0), -INFINITY, 1)).containsExactly(-INFINITY);
  }

  @ParameterizedTest
  @EnumSource(names = {"FLOAT32", "FLOAT64"})
  void comparisonsAreExactAndTiesGoToTheFirstIndex(DType type) {
    assertThat(compute(type, x -> x.equalTo(x.scalar(0)), 0, 1e-20, -INFINITY))
        .containsExactly(1, 0, 0);
    assertThat(compute(type, x -> x.greaterThan(x.scalar(0)), 0, 1e-20, -INFINITY))
        .containsExactly(0, 1, 0);
    assertThat(compute(type, x -> x.argmax(0), 1, 7, 7, 2)).containsExactly(1);
  }

  @Test
  void selectIgnoresWhatItDoesNotChoose() {
    assertThat(compute(FLOAT64, x -> x.select(x.dividedBy(x), x.scalar(5)), 0, 2))
        .containsExactly(5, 1);
  }

  @ParameterizedTest
  @EnumSource(names = {"FLOAT32", "FLOAT64"})
  void uniformsAreThePhiloxStreamBitForBit(DType type) {
    for (long[] seed :
        new long[][] {{0, 0}, {7, 3}, {-1, Long.MIN_VALUE}, {Long.MAX_VALUE, 1L << 40}}) {
      Step step =
          (state, in) ->
              Step.Result.of("u", Tensor.uniform(in.get("seed"), 2, type, Shape.of(3, 11_111)));
      float[] expected = new float[33_333];
      new Philox(seed[0] + 2, seed[1]).uniforms(expected, 0, expected.length);
      Array drawn = once(engine, step, Named.of("seed", Array.of(Shape.of(2), seed))).get("u");
      assertThat(drawn).isEqualTo(Array.of(Shape.of(3, 11_111), expected).cast(type));
    }
  }

  @Test
  void updatesTakeEffectTogetherAfterTheOutputs() {
    Step fibonacci =
        (state, in) -> {
          Tensor a = state.get("a");
          Tensor b = state.get("b");
          return new Step.Result(
              Named.of("b", a.plus(b)).with("a", b), Named.of("before", a).with("also", b));
        };
    Step swap =
        (state, in) ->
            new Step.Result(Named.of("a", state.get("b")).with("b", state.get("a")), Named.none());
    try (Session session =
        engine.open(
            Named.of("a", Array.vector(0)).with("b", Array.vector(1)).with("c", Array.vector(9)))) {
      assertThat(
              IntStream.range(0, 7)
                  .mapToDouble(i -> session.run(fibonacci, Named.none()).get("before").get(0)))
          .containsExactly(0.0, 1.0, 1.0, 2.0, 3.0, 5.0, 8.0);
      session.run(swap, Named.none());
      assertThat(session.state())
          .isEqualTo(
              Named.of("a", Array.vector(21))
                  .with("b", Array.vector(13))
                  .with("c", Array.vector(9)));
    }
  }

  @Test
  void stepsShareStateAndMayReturnWhatTheyWereGiven() {
    Step store = (state, in) -> new Step.Result(Named.of("kept", in.get("x")), Named.none());
    Step read =
        (state, in) ->
            Step.Result.of("kept", state.get("kept"))
                .and("same", in.get("x"))
                .and("twice", in.get("x"))
                .and("one", Tensor.constant(Array.vector(1)));
    Array large = Array.of(Shape.of(2), new long[] {Long.MAX_VALUE, -3});
    try (Session session = engine.open(Named.of("kept", Array.indices(0, 0)))) {
      session.run(store, Named.of("x", large));
      assertThat(session.run(read, Named.of("x", Array.vector(4)).with("unused", Array.vector(5))))
          .isEqualTo(
              Named.of("kept", large)
                  .with("same", Array.vector(4))
                  .with("twice", Array.vector(4))
                  .with("one", Array.vector(1)));
    }
  }

  @Test
  void longRandomProgramsEqualTheReference() {
    for (int seed = 0; seed < 10; seed++) {
      Step step = randomProgram(seed);
      Named<Array> state = Named.of("s", Numbers.normal(new Random(seed), 4, 4));
      try (Session actual = engine.open(state);
          Session expected = reference.open(state)) {
        for (int run = 0; run < 3; run++) {
          Named<Array> inputs = Named.of("x", Numbers.normal(new Random(100 + run), 4, 4));
          Numbers.assertClose(actual.run(step, inputs), expected.run(step, inputs), 1e-9);
        }
      }
    }
  }

  @Test
  void programsOverRandomShapesAndExtremeValuesEqualTheReference() {
    for (int seed = 0; seed < 25; seed++) {
      Step step = RandomShapes.program(seed);
      Named<Array> inputs = RandomShapes.inputs(seed);
      Numbers.assertClose(once(engine, step, inputs), once(reference, step, inputs), 1e-9);
    }
  }

  /** Values that are used again after long gaps, which is where reused buffers go wrong. */
  private static Step randomProgram(int seed) {
    List<BinaryOperator<Tensor>> operations =
        List.of(
            Tensor::plus,
            (a, b) -> a.times(b).tanh(),
            (a, b) -> a.matmul(b).sigmoid(),
            (a, b) -> a.reshape(2, 8).transpose().reshape(4, 4),
            (a, b) -> a.reshape(16).reshape(4, 4),
            (a, b) -> a.minus(b.sum(0).times(0.25)),
            (a, b) -> a.greaterThan(a.scalar(0.123)).select(a, b));
    return (state, in) -> {
      Random random = new Random(seed);
      List<Tensor> made = new ArrayList<>(List.of(state.get("s"), in.get("x")));
      for (int i = 0; i < 40; i++) {
        BinaryOperator<Tensor> operation = operations.get(random.nextInt(operations.size()));
        made.add(
            operation.apply(
                made.get(random.nextInt(made.size())), made.get(random.nextInt(made.size()))));
      }
      return new Step.Result(
          Named.of("s", made.get(30)),
          Named.of("early", made.get(5))
              .with("total", made.stream().reduce(Tensor::plus).orElseThrow()));
    };
  }

  @Test
  void manyThreadsRunOneReadOnlyProgram() throws Exception {
    Named<Array> weights = Named.of("w", Numbers.normal(new Random(0), 30, 30));
    Step step =
        (state, in) -> Step.Result.of("y", in.get("x").matmul(state.get("w")).tanh().sum(1));
    List<Callable<Boolean>> calls = new ArrayList<>();
    for (int i = 0; i < 200; i++) {
      Named<Array> inputs = Named.of("x", Numbers.normal(new Random(i), 1 + i % 3, 30));
      calls.add(
          () -> {
            Numbers.assertClose(
                engine.run(weights, step, inputs), reference.run(weights, step, inputs), 1e-12);
            return true;
          });
    }
    ExecutorService threads = Executors.newFixedThreadPool(8);
    try {
      for (Future<Boolean> result : threads.invokeAll(calls)) {
        assertThat(result.get()).isTrue();
      }
    } finally {
      threads.shutdown();
    }
  }

  private double[] compute(DType type, UnaryOperator<Tensor> function, double... values) {
    Step step = (state, in) -> Step.Result.of("y", function.apply(in.get("x")));
    return once(engine, step, Named.of("x", Array.vector(values).cast(type))).get("y").toDoubles();
  }

  private static Named<Array> once(Engine engine, Step step, Named<Array> inputs) {
    try (Session session = engine.open(Named.none())) {
      return session.run(step, inputs);
    }
  }
}
