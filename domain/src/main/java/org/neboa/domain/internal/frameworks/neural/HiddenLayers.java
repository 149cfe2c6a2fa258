package org.neboa.domain.internal.frameworks.neural;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Parameter;

/**
 * A network above its first layer: more hidden layers {@code (W2, c2)...}, then an output for each
 * column, {@code b_i + V_i . h}.
 */
public record HiddenLayers(int layers, UnaryOperator<Tensor> activation) {
  public static final Setting<Integer> HIDDEN =
      Setting.integer("hidden", 1, 100_000, "units in each hidden layer");
  public static final Setting<Integer> LAYERS = Setting.integer("layers", 1, 4, "hidden layers");

  /** The first layer's biases and the hidden layers above it. */
  public static List<Parameter> hiddenParameters(Settings settings) {
    int hidden = settings.get(HIDDEN);
    List<Parameter> parameters = new ArrayList<>(List.of(Parameter.zeros("c1", hidden)));
    for (int layer = 2; layer <= settings.get(LAYERS); layer++) {
      parameters.add(Parameter.normal("W" + layer, Math.sqrt(1.0 / hidden), hidden, hidden));
      parameters.add(Parameter.zeros("c" + layer, hidden));
    }
    return parameters;
  }

  /** Those, and an output for each bit. */
  public static Stream<Parameter> parameters(Settings settings, int columns) {
    int hidden = settings.get(HIDDEN);
    return Stream.concat(
        hiddenParameters(settings).stream(),
        Stream.of(
            Parameter.normal("V", Math.sqrt(1.0 / hidden) / 4, columns, hidden),
            Parameter.baseRateLogits("b", columns)));
  }

  /** The last hidden layer, from the first layer's input sums {@code a}. */
  public Tensor hidden(Named<Tensor> p, Tensor a) {
    Tensor h = activation.apply(a);
    for (int layer = 2; layer <= layers; layer++) {
      h = activation.apply(h.matmul(p.get("W" + layer)).plus(p.get("c" + layer)));
    }
    return h;
  }

  /** Every bit's logit, from those sums. */
  public Tensor logits(Named<Tensor> p, Tensor a) {
    return hidden(p, a).matmul(p.get("V"), false, true).plus(p.get("b"));
  }

  /** For each k, the parameters with only the output for {@code positions[k]} left in them. */
  public static IntFunction<Named<Tensor>> outputsAt(Named<Tensor> p, Tensor positions) {
    Tensor V = p.get("V").gather(positions);
    Tensor b = p.get("b").gather(positions);
    return k -> p.with("V", V.slice(0, k, k + 1)).with("b", b.slice(0, k, k + 1));
  }
}
