package org.neboa.architecture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.function.UnaryOperator;
import org.apache.commons.numbers.gamma.Digamma;
import org.apache.commons.numbers.gamma.Erf;
import org.apache.commons.numbers.gamma.LogGamma;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Gradients;

class SpecialFunctionsTest {
  @ParameterizedTest
  @EnumSource(Engines.class)
  void logGammaAndItsSlopeMatchCommonsNumbers(Engines backend) {
    double[] x = {1e-8, 0.01, 0.5, 1, 2, 3.7, 9.9, 55, 1e4, 1e12};
    Named<Array> found = withSlopes(backend, Tensor::logGamma, x);
    for (int i = 0; i < x.length; i++) {
      assertClose(found.get("y").get(i), LogGamma.value(x[i]));
      assertClose(found.get("slope").get(i), Digamma.value(x[i]));
    }
  }

  @ParameterizedTest
  @EnumSource(Engines.class)
  void erfAndItsSlopeMatchCommonsNumbers(Engines backend) {
    double[] x = {-1e9, -6.5, -3, -0.4, 0, 1e-6, 0.9, 2.2, 4.5, 5.9, 40};
    Named<Array> found = withSlopes(backend, Tensor::erf, x);
    for (int i = 0; i < x.length; i++) {
      assertThat(found.get("y").get(i)).isCloseTo(Erf.value(x[i]), within(1e-14));
      assertClose(found.get("slope").get(i), 2 / Math.sqrt(Math.PI) * Math.exp(-x[i] * x[i]));
    }
  }

  private static void assertClose(double found, double expected) {
    assertThat(found).isCloseTo(expected, within(1e-8 * Math.max(1e-4, Math.abs(expected))));
  }

  private static Named<Array> withSlopes(Engines backend, UnaryOperator<Tensor> f, double[] x) {
    Step step =
        (none, in) -> {
          Tensor y = f.apply(in.get("x"));
          return Step.Result.of("y", y).and("slope", Gradients.of(y.sum(), in).get("x"));
        };
    try (Engine engine = backend.open(DType.FLOAT64)) {
      return engine.run(Named.none(), step, Named.of("x", Array.vector(x)));
    }
  }
}
