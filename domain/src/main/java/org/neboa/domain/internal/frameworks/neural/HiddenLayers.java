package org.neboa.domain.internal.frameworks.neural;

import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Parameter;
import org.neboa.domain.nn.Layer;
import org.neboa.domain.nn.Linear;

/**
 * A network of bits above its first layer's sums: more hidden layers {@code (W2, c2)...}, and then
 * a logit for each column, {@code b_i + V_i . h}.
 */
public record HiddenLayers(Layer hidden, Linear output) {
  public static final Setting<Integer> HIDDEN =
      Setting.integer("hidden", 1, 100_000, "units in each hidden layer");
  public static final Setting<Integer> LAYERS = Setting.integer("layers", 1, 4, "hidden layers");

  /** Fully connected layers. */
  public HiddenLayers(Settings settings, UnaryOperator<Tensor> activation, int columns) {
    this(
        stack(settings, Layer.of(activation), UnaryOperator.identity()), output(settings, columns));
  }

  /** The first layer of a network that has one input for each column. */
  public static Linear first(Settings settings, int columns) {
    return linear(1, columns, settings.get(HIDDEN));
  }

  /** From the first layer's sums to the last hidden one. {@code wiring} may mask each layer. */
  public static Layer stack(Settings settings, Layer activation, UnaryOperator<Linear> wiring) {
    Layer stack = activation;
    for (int layer = 2; layer <= settings.get(LAYERS); layer++) {
      Linear next = linear(layer, settings.get(HIDDEN), settings.get(HIDDEN));
      stack = stack.then(wiring.apply(next)).then(activation);
    }
    return stack;
  }

  public static Linear output(Settings settings, int columns) {
    int hidden = settings.get(HIDDEN);
    Parameter V = Parameter.normal("V", Math.sqrt(1.0 / hidden) / 4, columns, hidden);
    return Linear.transposed(V, Parameter.baseRateLogits("b", columns));
  }

  /** From the first layer's sums to every bit's logit. */
  public Layer logits() {
    return hidden.then(output);
  }

  /** From the first layer's sums and k to the one logit at {@code positions[k]}. */
  public BiFunction<Tensor, Integer, Tensor> logitAt(Named<Tensor> p, Tensor positions) {
    UnaryOperator<Tensor> h = hidden.bind(p, Optional.empty());
    Tensor V = output.weights(p).gather(positions);
    Tensor b = output.bias(p).gather(positions);
    return (a, k) ->
        h.apply(a).matmul(V.slice(0, k, k + 1), false, true).plus(b.slice(0, k, k + 1));
  }

  private static Linear linear(int layer, int inputs, int units) {
    Parameter W = Parameter.normal("W" + layer, Math.sqrt(1.0 / inputs), inputs, units);
    return new Linear(W, Parameter.zeros("c" + layer, units));
  }
}
