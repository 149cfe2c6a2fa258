package org.neboa.nd4j.internal.cpu.loops;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Device;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Step;
import org.neboa.nd4j.internal.Nd4jProvider;

class FunctionsTest {
  @ParameterizedTest
  @CsvSource({"FLOAT32, 86.9, 3e-7", "FLOAT64, 707, 7e-16"})
  void expAndSoftplusKeepTheirDigitsOverTheWholeRange(DType type, double reach, double tolerance) {
    // Cubes lie densely near 0, where softplus bends.
    Array x =
        Array.vector(
                IntStream.rangeClosed(-5000, 5000)
                    .mapToDouble(i -> reach * Math.pow(i / 5000.0, 3))
                    .toArray())
            .cast(type);
    Named<Array> y = expAndSoftplus(x);
    for (int i = 0; i < x.shape().size(); i++) {
      double softplus = Math.max(x.get(i), 0) + Math.log1p(Math.exp(-Math.abs(x.get(i))));
      assertThat(y.get("exp").get(i) / Math.exp(x.get(i))).isCloseTo(1, within(tolerance));
      assertThat(y.get("softplus").get(i) / softplus).isCloseTo(1, within(tolerance));
    }
  }

  @ParameterizedTest
  @CsvSource({"FLOAT32, -87.1", "FLOAT64, -708.2"})
  void expIsZeroRatherThanSubnormalAndKeepsNan(DType type, double edge) {
    Array x = Array.vector(edge, edge - 1, -1e30, Double.NaN, 1e30).cast(type);
    assertThat(expAndSoftplus(x).get("exp").toDoubles())
        .containsExactly(0, 0, 0, Double.NaN, Double.POSITIVE_INFINITY);
    assertThat(expAndSoftplus(x).get("softplus").get(3)).isNaN();
  }

  private static Named<Array> expAndSoftplus(Array x) {
    Step step =
        (none, in) ->
            Step.Result.of("exp", in.get("x").exp()).and("softplus", in.get("x").softplus());
    try (Engine engine =
        new Engine(new Nd4jProvider().open(Device.CPU, note -> {}), Engine.Kernels.FUSED)) {
      return engine.run(Named.none(), step, Named.of("x", x));
    }
  }
}
