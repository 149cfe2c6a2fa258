package org.neboa.domain.nn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Kernel;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Origin;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.api.testing.Numbers;
import org.neboa.api.testing.ReferenceBackend;
import org.neboa.domain.Gradients;
import org.neboa.domain.Parameter;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.testing.FiniteDifferences;

class LayersTest {
  private static final Array X = Array.of(Shape.of(2, 3), new double[] {1, 2, 6, -4, 0, 4});

  private final Engine engine = ReferenceBackend.engine();

  @Test
  void aLinearLayerAndItsTransposeGiveTheProductPlusTheBias() {
    Named<Array> p =
        Named.of("l_W", Array.vector(1, 10, 100).reshape(Shape.of(3, 1)))
            .with("l_b", Array.vector(0.5));
    Layer transposed = Linear.transposed(Parameter.zeros("l_W", 1, 3), Parameter.zeros("l_b", 1));

    assertThat(apply(new Linear("l", 3, 1), p, X)).containsExactly(621.5, 396.5);
    assertThat(apply(transposed, p.with("l_W", p.get("l_W").reshape(Shape.of(1, 3))), X))
        .containsExactly(621.5, 396.5);
  }

  @Test
  void aMaskedUnitReadsTheInputsUpToItsDegree() {
    Named<Array> p =
        Named.of("m_W", Array.of(Shape.of(3, 3), Vectors.filled(9, 1)))
            .with("m_b", Array.vector(0, 0, 0));

    assertThat(apply(new MaskedLinear("m", new int[] {1, 2, 3}, new int[] {0, 1, 2}), p, X))
        .containsExactly(0, 1, 3, 0, -4, -4);
    assertThatThrownBy(() -> new MaskedLinear(new Linear("m", 3, 3), new int[2], new int[3]))
        .hasMessageContaining("one degree");
  }

  @Test
  void anEmbeddingJoinsItsTokensVectors() {
    assertThat(
            apply(
                new Embedding("e", 2, 3),
                Named.of("e", X),
                Array.vector(1, 0).reshape(Shape.of(1, 2))))
        .containsExactly(-4, 0, 4, 1, 2, 6);
  }

  @Test
  void layerNormStandardisesEachRowAndAResidualAddsItsInput() {
    Named<Array> p =
        Named.of("n_gain", Array.vector(1, 1, 2)).with("n_bias", Array.vector(0, 7, 0));
    double first = Math.sqrt(14 / 3.0 + 1e-5);
    double second = Math.sqrt(32 / 3.0 + 1e-5);
    double[] expected = {-2 / first, 7 - 1 / first, 6 / first, -4 / second, 7, 8 / second};

    assertThat(apply(new LayerNorm("n", 3), p, X)).containsExactly(expected, within(1e-12));
    Arrays.setAll(expected, i -> expected[i] + X.get(i));
    assertThat(apply(new Residual(new LayerNorm("n", 3)), p, X))
        .containsExactly(expected, within(1e-12));
  }

  @Test
  void stackedBlocksHaveTheGradientsOfFiniteDifferencesAndUseTheAdjointKernelAtEach() {
    Layer stack = Residual.block("a", 3, 0).then(Residual.block("b", 3, 0));
    Random random = new Random(1);
    Named<Array> at = Named.of("x", X);
    for (Parameter parameter : stack.parameters()) {
      at = at.with(parameter.name(), Numbers.normal(random, parameter.shape().extents()));
    }
    Function<Named<Tensor>, Tensor> loss = in -> stack.apply(in, in.get("x")).tanh().sum();
    List<Tensor> adjoints = new ArrayList<>();
    Step gradients =
        (none, in) -> {
          Tensor toInput = Gradients.of(loss.apply(in), in).get("x");
          Tensor.ancestry(
                  List.of(toInput),
                  each ->
                      each.origin() instanceof Origin.Fused fused
                          ? fused.arguments()
                          : each.origin().operands())
              .stream()
              .filter(
                  each ->
                      each.origin() instanceof Origin.Fused fused
                          && fused.kernel() == Kernel.LAYER_NORM_ADJOINT
                          && fused.result() == 0)
              .forEach(adjoints::add);
          return Step.Result.of("x", toInput);
        };

    FiniteDifferences.check(engine, at, loss);
    engine.run(Named.none(), gradients, at);
    assertThat(adjoints).hasSize(2);
  }

  private double[] apply(Layer layer, Named<Array> p, Array x) {
    return engine
        .run(
            p,
            (weights, in) -> Step.Result.of("y", layer.apply(weights, in.get("x"))),
            Named.of("x", x))
        .get("y")
        .toDoubles();
  }
}
