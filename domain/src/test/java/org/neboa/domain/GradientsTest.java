package org.neboa.domain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;
import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Kernel;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.api.testing.Numbers;
import org.neboa.api.testing.PrimitiveCases;
import org.neboa.api.testing.ReferenceBackend;
import org.neboa.domain.testing.FiniteDifferences;

class GradientsTest {
  private final Engine engine = ReferenceBackend.engine();

  @TestFactory
  Stream<DynamicTest> everyPrimitiveMatchesFiniteDifferences() {
    return PrimitiveCases.all().stream()
        .filter(PrimitiveCases.Case::isSmall)
        .map(
            example ->
                dynamicTest(
                    example.toString(), () -> check(example.operands(), example.function())));
  }

  @Test
  void slicesMayOverlapLeaveGapsAndCrossAxes() {
    check(
        Named.of("x", Numbers.normal(new Random(1), 6, 6)),
        in -> {
          Tensor x = in.get("x");
          return x.slice(0, 4, 6)
              .times(x.slice(0, 0, 2))
              .times(x.slice(0, 1, 3))
              .plus(x.slice(1, 2, 4).transpose())
              .plus(x.sum(0));
        });
  }

  @Test
  void aKernelPassesGradientsToItsDataAndToOneTensorGivenTwice() {
    UnaryOperator<List<Tensor>> product =
        in -> List.of(in.get(0).times(in.get(1)).times(in.get(2).exp()));
    Named<Array> point = Named.of("x", Array.vector(0.3, -1)).with("y", Array.vector(2, 0.5));
    Tensor data = Tensor.constant(Array.vector(1, 3));
    check(
        point,
        in ->
            Tensor.fused(Kernel.NADE_RELU, List.of(in.get("x"), in.get("y"), in.get("y")), product)
                .get(0));
    check(
        point,
        in ->
            Tensor.fused(Kernel.NADE_RELU, List.of(data, in.get("y"), in.get("y")), product)
                .get(0));
  }

  @Test
  void aMatrixMayServeManyStepsOfARecurrence() {
    Random random = new Random(1);
    check(
        Named.of("h", Numbers.normal(random, 2, 6)).with("U", Numbers.normal(random, 6, 6)),
        in ->
            Stream.iterate(in.get("h"), h -> h.matmul(in.get("U")).sigmoid())
                .limit(10)
                .reduce(Tensor::plus)
                .orElseThrow());
  }

  @Test
  void aGradientCanBeDifferentiatedAgain() {
    check(
        Named.of("x", Array.vector(0.3, -1)),
        in -> Gradients.of(in.get("x").sigmoid().sum(), in).get("x"));
  }

  @Test
  void stopGradientAndUnusedVariablesGiveZero() {
    Step step =
        (state, in) ->
            new Step.Result(
                Named.none(),
                Gradients.of(in.get("x").times(in.get("x").stopGradient()).sum(), in));
    assertThat(
            engine.run(
                Named.none(),
                step,
                Named.of("x", Array.vector(3)).with("unused", Array.vector(1, 2))))
        .isEqualTo(Named.of("x", Array.vector(3)).with("unused", Array.vector(0, 0)));
  }

  @Test
  void tiedMaximaShareTheGradient() {
    Step step = (state, in) -> new Step.Result(Named.none(), Gradients.of(in.get("x").max(0), in));
    assertThat(engine.run(Named.none(), step, Named.of("x", Array.vector(2, 1, 2))).get("x"))
        .isEqualTo(Array.vector(0.5, 0, 0.5));
  }

  /** Random weights on the result make every element of it count, each in its own way. */
  private void check(Named<Array> point, Function<Named<Tensor>, Tensor> function) {
    FiniteDifferences.check(
        engine,
        point,
        in -> {
          Tensor result = function.apply(in).cast(FLOAT64);
          return result
              .times(Tensor.constant(Numbers.normal(new Random(2), result.shape().extents())))
              .sum();
        });
  }
}
