package org.neboa.domain.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.Arrays;
import java.util.function.Function;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Session;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.api.testing.Numbers;
import org.neboa.domain.Gradients;

/** Holds derived gradients against central differences. */
public final class FiniteDifferences {
  private static final double STEP = 1e-6;
  private static final double TOLERANCE = 1e-6;

  private FiniteDifferences() {}

  /**
   * Checks the gradient of a scalar with respect to each float of {@code at}, on a float64 engine.
   */
  public static void check(Engine engine, Named<Array> at, Function<Named<Tensor>, Tensor> scalar) {
    Step value = (state, in) -> Step.Result.of("value", scalar.apply(in));
    Step gradients =
        (state, in) ->
            new Step.Result(
                Named.none(),
                Gradients.of(scalar.apply(in), in.only(name -> in.get(name).type().isFloat())));
    Named<Array> point = Numbers.in(FLOAT64, at);
    try (Session session = engine.open(Named.none())) {
      session
          .run(gradients, point)
          .forEach(
              (name, gradient) -> {
                double[] expected = new double[gradient.shape().size()];
                Arrays.setAll(
                    expected,
                    i ->
                        (session.run(value, moved(point, name, i, STEP)).get("value").get(0)
                                - session
                                    .run(value, moved(point, name, i, -STEP))
                                    .get("value")
                                    .get(0))
                            / (2 * STEP));
                assertThat(gradient.toDoubles())
                    .as("the gradient of %s", name)
                    .containsExactly(expected, within(TOLERANCE));
              });
    }
  }

  private static Named<Array> moved(Named<Array> point, String name, int index, double by) {
    double[] values = point.get(name).toDoubles();
    values[index] += by;
    return point.with(name, Array.of(point.get(name).shape(), values));
  }
}
