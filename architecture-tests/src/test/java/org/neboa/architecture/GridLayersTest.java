package org.neboa.architecture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.neboa.api.tensor.DType.FLOAT32;
import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.api.testing.Numbers;
import org.neboa.api.testing.ReferenceBackend;
import org.neboa.domain.Gradients;
import org.neboa.domain.Parameter;
import org.neboa.domain.nn.CausalAttention;
import org.neboa.domain.nn.Convolution;
import org.neboa.domain.nn.Gate;
import org.neboa.domain.nn.Layer;
import org.neboa.domain.nn.LayerNorm;
import org.neboa.domain.nn.MaskedConvolution;
import org.neboa.domain.nn.MaskedConvolution.Mask;
import org.neboa.domain.testing.FiniteDifferences;

/** Layers that have kernels: definitions against plain loops, and kernels against those. */
class GridLayersTest {
  /** Sizes on both sides of every vector, tile, block and group that a kernel works in. */
  static Stream<Arguments> layers() {
    return Stream.of(
        Arguments.of(Convolution.pointwise("c", 1, 1), Shape.of(1, 1, 1, 1)),
        Arguments.of(Convolution.pointwise("c", 32, 64), Shape.of(3, 50, 32)),
        Arguments.of(new Convolution("c", 3, 5, 3, 70), Shape.of(2, 9, 11, 3)),
        Arguments.of(new Convolution("c", 5, 7, 2, 3), Shape.of(3, 2, 2, 2)),
        Arguments.of(new Convolution("c", 1, 3, 33, 2), Shape.of(2, 300, 33)),
        Arguments.of(new MaskedConvolution("c", Mask.A, 7, 1, 5), Shape.of(3, 28, 28, 1)),
        Arguments.of(new MaskedConvolution("c", Mask.A, 3, 2, 2), Shape.of(2, 6, 1, 2)),
        Arguments.of(new MaskedConvolution("c", Mask.B, 3, 32, 96), Shape.of(2, 9, 8, 32)),
        Arguments.of(new MaskedConvolution("c", Mask.B, 7, 3, 4), Shape.of(1, 5, 6, 3)),
        Arguments.of(new LayerNorm("n", 3), Shape.of(1, 3)),
        Arguments.of(new LayerNorm("n", 32), Shape.of(2, 5, 32)),
        Arguments.of(new LayerNorm("n", 171), Shape.of(101, 171)),
        Arguments.of(new Gate(), Shape.of(3, 2)),
        Arguments.of(new Gate(), Shape.of(5, 101, 74)),
        Arguments.of(new CausalAttention("a", 1, 1), Shape.of(1, 1, 1)),
        Arguments.of(new CausalAttention("a", 15, 3), Shape.of(3, 7, 19, 15)),
        Arguments.of(new CausalAttention("a", 64, 2), Shape.of(2, 64, 64)),
        Arguments.of(new CausalAttention("a", 70, 1), Shape.of(1, 65, 70)));
  }

  @ParameterizedTest
  @MethodSource("layers")
  void everyBackendGivesTheDefinitionAndItsGradients(Layer layer, Shape shape) {
    Step step =
        (none, in) -> {
          Tensor y = layer.apply(in, in.get("x"));
          // Adding to all of a query's scores changes nothing, so this gradient is only rounding.
          Named<Tensor> variables = in.only(name -> !name.equals("a_key_b"));
          return new Step.Result(Named.none(), Gradients.of(y.cos().sum(), variables).with("y", y));
        };
    Named<Array> none = Named.none();
    Named<Array> expected = ReferenceBackend.engine().run(none, step, operands(layer, shape, 2));
    for (Engines kind : Engines.values()) {
      for (DType type : List.of(FLOAT32, FLOAT64)) {
        try (Engine engine = kind.open(type)) {
          // The second run meets whatever the first left in the kernels' scratch space.
          engine.run(none, step, Numbers.in(type, operands(layer, shape, 1)));
          Numbers.assertClose(
              engine.run(none, step, Numbers.in(type, operands(layer, shape, 2))),
              expected,
              Numbers.tolerance(type));
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void gradientsMatchFiniteDifferences(Engines kind) {
    Layer network =
        new MaskedConvolution("a", Mask.A, 5, 2, 3)
            .then(new MaskedConvolution("b", Mask.B, 3, 3, 2))
            .then(new Convolution("c", 3, 3, 2, 8))
            .then(new Gate())
            .then(new CausalAttention("d", 4, 2));
    try (Engine engine = kind.open(FLOAT64)) {
      FiniteDifferences.check(
          engine,
          operands(network, Shape.of(2, 3, 4, 2), 1),
          in -> network.apply(in, in.get("x")).cos().sum());
    }
  }

  static Stream<Arguments> windows() {
    return Stream.of(
        Arguments.of(new Convolution("c", 3, 5, 2, 3), 3, 5, 15),
        Arguments.of(new MaskedConvolution("c", Mask.A, 5, 2, 3), 5, 5, 12),
        Arguments.of(new MaskedConvolution("c", Mask.B, 3, 2, 3), 3, 3, 5));
  }

  @ParameterizedTest
  @MethodSource("windows")
  void aConvolutionSumsOverItsWindow(Layer layer, int height, int width, int taps) {
    Named<Array> in = operands(layer, Shape.of(1, 4, 6, 2), 1);
    double[] expected = new double[4 * 6 * 3];
    for (int at = 0; at < expected.length; at++) {
      expected[at] = in.get("c_b").get(at % 3);
      for (int tap = 0; tap < taps; tap++) {
        int y = at / 18 + tap / width - height / 2;
        int x = at / 3 % 6 + tap % width - width / 2;
        for (int c = 0; c < 2 && y >= 0 && y < 4 && x >= 0 && x < 6; c++) {
          expected[at] +=
              in.get("x").get((y * 6 + x) * 2 + c) * in.get("c_W").get((tap * 2 + c) * 3 + at % 3);
        }
      }
    }
    assertThat(output(layer, in)).containsExactly(expected, within(1e-12));
  }

  @Test
  void attentionAveragesTheValuesSoFar() {
    Layer layer = new CausalAttention("a", 6, 2);
    Named<Array> in = operands(layer, Shape.of(1, 5, 6), 1);
    double[] q = output(Convolution.pointwise("a_query", 6, 6), in);
    double[] k = output(Convolution.pointwise("a_key", 6, 6), in);
    double[] v = output(Convolution.pointwise("a_value", 6, 6), in);
    double[] y = new double[30];
    for (int at = 0; at < y.length; at++) {
      int i = at / 6;
      int head = at % 6 / 3 * 3;
      double total = 0;
      for (int j = 0; j <= i; j++) {
        int key = j * 6 + head;
        double score =
            IntStream.range(0, 3).mapToDouble(c -> q[i * 6 + head + c] * k[key + c]).sum();
        total += Math.exp(score / Math.sqrt(3));
        y[at] += Math.exp(score / Math.sqrt(3)) * v[j * 6 + at % 6];
      }
      y[at] /= total;
    }
    assertThat(output(layer, in))
        .containsExactly(
            output(
                Convolution.pointwise("a_out", 6, 6), in.with("x", Array.of(Shape.of(1, 5, 6), y))),
            within(1e-12));
  }

  @Test
  void aGateOpensTheFirstHalfByTheSecond() {
    Array x = Array.of(Shape.of(1, 4), new double[] {6, 8, 0, Math.log(3)});

    assertThat(output(new Gate(), Named.of("x", x)))
        .containsExactly(new double[] {3, 6}, within(1e-12));
  }

  @Test
  void whatCannotWorkIsRefused() {
    Layer layer = Convolution.pointwise("c", 2, 3);

    assertThatThrownBy(() -> new Convolution("c", 2, 3, 1, 1)).hasMessageContaining("odd");
    assertThatThrownBy(() -> new MaskedConvolution("c", Mask.A, 1, 1, 1))
        .hasMessageContaining("odd");
    assertThatThrownBy(() -> new CausalAttention("a", 5, 2)).hasMessageContaining("2 heads");
    assertThatThrownBy(() -> output(layer, operands(layer, Shape.of(4, 2), 1)))
        .hasMessageContaining("[n, length, 2], not [4, 2]");
  }

  private static double[] output(Layer layer, Named<Array> operands) {
    Step step = (none, in) -> Step.Result.of("y", layer.apply(in, in.get("x")));
    return ReferenceBackend.engine().run(Named.none(), step, operands).get("y").toDoubles();
  }

  /** An input, and weights that keep the outputs about as large. */
  private static Named<Array> operands(Layer layer, Shape shape, int seed) {
    Random random = new Random(seed);
    Named<Array> all = Named.of("x", Numbers.normal(random, shape.extents()));
    for (Parameter parameter : layer.parameters()) {
      Shape own = parameter.shape();
      double scale = Math.sqrt((double) own.extent(-1) / own.size());
      all =
          all.with(
              parameter.name(), Numbers.map(Numbers.normal(random, own.extents()), z -> z * scale));
    }
    return all;
  }
}
