package org.example;

import java.util.List;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.NeuralFamily;
import org.neboa.domain.nn.Columns;
import org.neboa.domain.nn.Layer;
import org.neboa.domain.nn.MaskedLinear;
import org.neboa.domain.nn.Residual;

/**
 * MADE for real columns: masked layers give each column a mixture of normals, whose weights, means
 * and scales depend only on the columns before it (Papamakarios, Pavlakou and Murray 2017).
 */
public final class RealMade extends NeuralFamily {
  private static final Setting<Integer> HIDDEN =
      Setting.integer("hidden", 1, 10_000, "units in each hidden layer").byDefault(64);

  public RealMade() {
    super(Order.FIXED);
  }

  @Override
  public String name() {
    return "real-made";
  }

  @Override
  public String summary() {
    return "A masked autoencoder with a mixture of normals for each real column";
  }

  @Override
  protected List<Setting<?>> ownSettings() {
    return List.of(HIDDEN, COMPONENTS, MIN_SCALE);
  }

  @Override
  protected Layer network(Columns columns, Settings settings) {
    int units = settings.get(HIDDEN);
    int[] hidden = MaskedLinear.hiddenDegrees(units, columns.count());
    Layer tanh = Layer.of(Tensor::tanh);
    return new MaskedLinear("in", columns.inputDegrees(), hidden)
        .then(new Residual(tanh.then(new MaskedLinear("middle", hidden, hidden))))
        .then(tanh)
        .then(new MaskedLinear(columns.outputLayer("out", units), hidden, columns.outputDegrees()));
  }
}
