package org.example;

import java.util.List;
import java.util.Optional;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;
import org.neboa.domain.Parameter;
import org.neboa.domain.RecurrentConditionals;
import org.neboa.domain.SequenceFamily;

/**
 * A simple recurrent network (Elman 1990), whose bits are independent given the past.
 *
 * <pre>
 * h_t = tanh(h_(t-1) U + v_t W),   P(v_t = 1 | the past) = sigmoid(b + h_(t-1) V)
 * </pre>
 */
public final class Elman extends SequenceFamily {
  private static final Setting<Integer> HIDDEN =
      Setting.integer("hidden", 1, 1000, "recurrent units").byDefault(32);

  @Override
  public String name() {
    return "elman";
  }

  @Override
  public String summary() {
    return "Simple recurrent network for sequences of bits";
  }

  @Override
  protected List<Setting<?>> ownSettings() {
    return List.of(HIDDEN);
  }

  @Override
  protected RecurrentConditionals conditionals(Settings settings, int columns) {
    return new Network(columns, settings.get(HIDDEN));
  }

  private record Network(int columns, int stateSize) implements RecurrentConditionals {
    @Override
    public List<Parameter> parameters() {
      return List.of(
          Parameter.normal("U", 0.1, stateSize, stateSize),
          Parameter.normal("W", 0.1, columns, stateSize),
          Parameter.normal("V", 0.1, stateSize, columns),
          Parameter.baseRateLogits("b", columns));
    }

    @Override
    public Tensor next(Named<Tensor> p, Tensor h, Tensor v) {
      return h.matmul(p.get("U")).plus(v.matmul(p.get("W"))).tanh();
    }

    @Override
    public Tensor logits(Named<Tensor> p, Tensor h, Tensor v, Optional<Draws> training) {
      return h.matmul(p.get("V")).plus(p.get("b"));
    }
  }
}
