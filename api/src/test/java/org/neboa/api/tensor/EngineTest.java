package org.neboa.api.tensor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.neboa.api.tensor.DType.FLOAT32;
import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.neboa.api.testing.ReferenceBackend;

class EngineTest {
  private static final Step READ = (state, in) -> Step.Result.of("w", state.get("w"));
  private static final Step SIGMOID_KERNEL =
      (state, in) ->
          Step.Result.of(
              "y",
              Tensor.fused(
                      Kernel.SIGMOID_ADJOINT, List.of(in.get("x")), x -> List.of(x.get(0).exp()))
                  .get(0));

  private final Recorder backend = new Recorder();

  @Test
  void aStepIsCompiledOncePerShapeAndWeightsAreUploadedOnce() {
    Named<Array> weights = Named.of("w", Array.vector(1));
    try (Engine engine = new Engine(backend, Engine.Kernels.FUSED)) {
      for (Array input :
          List.of(Array.vector(1), Array.vector(2), Array.vector(1, 2), Array.vector(3))) {
        engine.run(weights, READ, Named.of("x", input));
      }
      assertThat(backend.compiled).hasSize(2);
      assertThat(backend.open).isEqualTo(1);
    }
    assertThat(backend.open).isZero();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void carriedTensorsPassBetweenStepsAndEachWalkStartsAfresh(boolean isLarge) {
    Step start = (p, in) -> new Step.Result(Named.of("sum", in.get("x")), Named.none());
    Step add =
        (p, in) ->
            new Step.Result(
                Named.of("sum", in.get("sum").plus(p.get("w"))), Named.of("before", in.get("sum")));
    Named<Array> weights = Named.of("w", Array.vector(10));
    try (Engine engine = ReferenceBackend.engine()) {
      for (double x : new double[] {1, 2}) {
        List<Double> seen =
            engine.carrying(
                weights,
                isLarge,
                start,
                Named.of("x", Array.vector(x)),
                carry ->
                    Stream.generate(() -> carry.run(add, Named.none()).get("before").get(0))
                        .limit(3)
                        .toList());

        assertThat(seen).containsExactly(x, x + 10, x + 20);
      }
    }
  }

  @Test
  void aSessionThatCarriesIsUsedAgainAndClosedWithTheEngine() {
    Step start = (p, in) -> new Step.Result(Named.of("sum", p.get("w")), Named.none());
    Named<Array> weights = Named.of("w", Array.vector(10));
    try (Engine engine = new Engine(backend, Engine.Kernels.FUSED)) {
      for (int walk = 0; walk < 3; walk++) {
        assertThat(
                engine.<Integer>carrying(weights, true, start, Named.none(), carry -> backend.open))
            .isEqualTo(2);
      }
      assertThat(backend.compiled).hasSize(1);
    }
    assertThat(backend.open).isZero();
  }

  @Test
  void theCacheIsBounded() {
    try (Engine engine = new Engine(backend, Engine.Kernels.FUSED)) {
      for (int i = 0; i < 100; i++) {
        engine.run(Named.of("w", Array.vector(i)), READ, Named.none());
      }
      assertThat(backend.open).isEqualTo(Engine.CACHED_MODELS);
    }
  }

  @Test
  void weightsInUseOutliveTheEnginesClosing() {
    Engine engine = new Engine(backend, Engine.Kernels.FUSED);
    backend.duringRun =
        () -> {
          engine.close();
          assertThat(backend.open).isEqualTo(1);
        };
    engine.run(Named.of("w", Array.vector(1)), READ, Named.none());

    assertThat(backend.open).isZero();
    assertThatThrownBy(() -> engine.open(Named.none())).hasMessageContaining("closed");
  }

  @ParameterizedTest
  @EnumSource
  void anOfferedKernelReplacesItsDefinitionUnlessComposed(Engine.Kernels kernels) {
    try (Engine engine = new Engine(backend, kernels)) {
      engine.run(Named.none(), SIGMOID_KERNEL, Named.of("x", Array.vector(1)));
    }
    assertThat(backend.compiled.get(0).nodes())
        .singleElement()
        .isInstanceOf(kernels == Engine.Kernels.FUSED ? Graph.Call.class : Graph.Apply.class);
  }

  @Test
  void weightsTakeTheEnginesPrecision() {
    try (Engine engine = ReferenceBackend.engine()) {
      assertThat(
              engine
                  .run(Named.of("w", Array.scalar(FLOAT32, 1)), READ, Named.none())
                  .get("w")
                  .type())
          .isEqualTo(FLOAT64);
    }
  }

  @Test
  void misuseIsRefusedWhenTraced() {
    Named<Array> weights = Named.of("w", Array.vector(1, 2));
    try (Engine engine = ReferenceBackend.engine();
        Session session = engine.open(weights)) {
      assertThatThrownBy(
              () ->
                  engine.run(
                      weights, (state, in) -> new Step.Result(state, Named.none()), Named.none()))
          .hasMessageContaining("cannot update");
      assertThatThrownBy(
              () ->
                  session.run(
                      (state, in) -> new Step.Result(state.map(Tensor::sum), Named.none()),
                      Named.none()))
          .hasMessageContaining("the state 'w' is float64 [2]");
    }
    Tensor two = Tensor.constant(Array.vector(1, 2));
    assertThatThrownBy(() -> two.plus(Tensor.constant(Array.vector(1, 2, 3))))
        .hasMessageContaining("cannot broadcast");
    assertThatThrownBy(() -> two.plus(two.cast(FLOAT32))).hasMessageContaining("one type");
    assertThatThrownBy(() -> two.reshape(1, 2).matmul(two.reshape(1, 2)))
        .hasMessageContaining("inner extents");
    assertThatThrownBy(() -> Shape.of(100_000, 100_000))
        .isInstanceOf(Shape.TooLargeException.class);
  }

  private static final class Recorder implements Backend {
    final List<Graph> compiled = new ArrayList<>();
    Runnable duringRun = () -> {};
    int open;

    @Override
    public String name() {
      return "recorder";
    }

    @Override
    public String version() {
      return "1";
    }

    @Override
    public Device device() {
      return Device.CPU;
    }

    @Override
    public Set<Kernel> kernels() {
      return Set.of(Kernel.SIGMOID_ADJOINT);
    }

    @Override
    public Memory upload(Named<Array> state) {
      open++;
      return new Memory() {
        @Override
        public Program compile(Graph graph) {
          compiled.add(graph);
          return inputs -> {
            duringRun.run();
            return inputs;
          };
        }

        @Override
        public Named<Array> download() {
          return state;
        }

        @Override
        public void close() {
          open--;
        }
      };
    }
  }
}
