package org.neboa.api.tensor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.neboa.api.testing.ReferenceBackend;

/** The operations that are composed from primitives, and the ways to look inside a step. */
class TensorTest {
  private static final Array X =
      Array.of(Shape.of(2, 2), new double[] {1000, 1000 + Math.log(3), -1, -1});

  private final Engine engine = ReferenceBackend.engine();

  @Test
  void softmaxAndItsLogsDoNotOverflow() {
    assertThat(of(x -> x.softmax(-1)))
        .containsExactly(new double[] {0.25, 0.75, 0.5, 0.5}, within(1e-12));
    assertThat(of(x -> x.logSoftmax(0)))
        .containsExactly(new double[] {0, 0, -1001, -1001 - Math.log(3)}, within(1e-12));
    assertThat(of(x -> x.logSumExp(1)))
        .containsExactly(new double[] {1000 + Math.log(4), Math.log(2) - 1}, within(1e-12));
    assertThat(of(x -> x.times(0).log().logSumExp(1))).containsOnly(Double.NEGATIVE_INFINITY);
  }

  @Test
  void meansAndPadding() {
    assertThat(of(x -> x.slice(1, 0, 1).mean(0))).containsExactly(499.5);
    assertThat(of(Tensor::mean))
        .containsExactly(new double[] {(1998 + Math.log(3)) / 4}, within(1e-12));
    assertThat(of(x -> x.slice(0, 1, 2).pad(-1, 1, 2))).containsExactly(0, -1, -1, 0, 0);
  }

  @Test
  void aNegativeAxisCountsFromTheLast() {
    List<BiFunction<Tensor, Integer, Tensor>> operations =
        List.of(
            Tensor::sum,
            Tensor::max,
            Tensor::argmax,
            (x, axis) -> x.cumsum(axis, true),
            (x, axis) -> x.slice(axis, 1, 2),
            (x, axis) -> Tensor.concat(axis, List.of(x, x.negate())),
            (x, axis) -> x.permute(axis, 0));

    for (BiFunction<Tensor, Integer, Tensor> operation : operations) {
      assertThat(of(x -> operation.apply(x, -1))).isEqualTo(of(x -> operation.apply(x, 1)));
    }
    assertThatThrownBy(() -> of(x -> x.sum(-3))).hasMessage("the shape [2, 2] has no axis -3");
  }

  @Test
  void twoTransposesCancel() {
    Step step =
        (state, in) -> Step.Result.of("y", in.get("x").transpose().transpose().transpose().exp());

    assertThat(
            Tracer.trace(step, Named.none(), Named.of("x", Tracer.Signature.of(X)), Set.of())
                .nodes())
        .hasSize(2);
    assertThat(of(x -> x.transpose().transpose().transpose())).isEqualTo(of(Tensor::transpose));
  }

  @Test
  void aPrintedTensorIsShownAndIsNoOutput() {
    PrintStream before = System.err;
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    System.setErr(new PrintStream(printed, true, StandardCharsets.UTF_8));
    try {
      Step step =
          (state, in) ->
              Step.Result.of("y", in.get("x").slice(1, 0, 1).sqrt().print("roots").sum());

      assertThat(engine.run(Named.none(), step, Named.of("x", X)).names()).containsExactly("y");
    } finally {
      System.setErr(before);
    }
    assertThat(printed.toString(StandardCharsets.UTF_8).strip())
        .isEqualTo("roots: float64 [2, 1], from 31.6228 to 31.6228, 1 NaN: 31.6228 NaN");
  }

  @Test
  void theFirstNaNThatReachesAResultIsNamed() {
    UnaryOperator<Tensor> guarded = x -> x.greaterThan(x.scalar(0)).select(x.sqrt(), x);
    try (Engine checking = engine.checkingNaN()) {
      assertThat(run(checking, guarded)).isEqualTo(of(guarded));
      assertThatThrownBy(() -> run(checking, x -> guarded.apply(x).log().exp().sum()))
          .hasMessageMatching(
              "NaN first comes from log of float64 \\[2, 2], at TensorTest.java:\\d+");
      assertThatThrownBy(() -> run(checking, x -> x.plus(Double.NaN)))
          .hasMessageContaining("already in a weight, input or constant");
    }
  }

  private double[] of(UnaryOperator<Tensor> function) {
    return run(engine, function);
  }

  private static double[] run(Engine on, UnaryOperator<Tensor> function) {
    return on.run(
            Named.none(),
            (state, in) -> Step.Result.of("y", function.apply(in.get("x"))),
            Named.of("x", X))
        .get("y")
        .toDoubles();
  }
}
