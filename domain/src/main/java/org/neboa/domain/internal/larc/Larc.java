package org.neboa.domain.internal.larc;

import static org.neboa.domain.TrainingSettings.LEARNING_RATE;
import static org.neboa.domain.TrainingSettings.WEIGHT_DECAY;

import java.util.List;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.AutoregressiveFamily;
import org.neboa.domain.Conditionals;
import org.neboa.domain.Parameter;
import org.neboa.domain.Sweep;
import org.neboa.domain.TrainingSettings;
import org.neboa.domain.internal.layers.Masks;

/**
 * The logistic autoregressive classifier (Frey 1998), or fully visible sigmoid belief network:
 * {@code P(v_i = 1 | v_1..v_(i-1)) = sigmoid(b_i + sum_{k<i} v_k W_ki)}.
 */
public final class Larc extends AutoregressiveFamily {
  @Override
  public String name() {
    return "larc";
  }

  @Override
  public String summary() {
    return "A logistic regression for each column on the earlier ones: exact log-density";
  }

  @Override
  protected List<Setting<?>> ownSettings() {
    return List.of();
  }

  @Override
  protected Settings suit(Settings settings, Table train) {
    return settings
        .suggest(LEARNING_RATE, 0.005)
        .suggest(WEIGHT_DECAY, TrainingSettings.usualDecay(0.05, 1, train));
  }

  @Override
  protected List<Parameter> parameters(Settings settings, int columns) {
    return List.of(Parameter.zeros("W", columns, columns), Parameter.baseRateLogits("b", columns));
  }

  @Override
  protected Conditionals conditionals(Settings settings) {
    return new Regressions();
  }

  /** Drawing carries every column's logit, to which each bit adds its row of W. */
  private record Regressions() implements Conditionals, Sweep {
    @Override
    public Tensor logits(Named<Tensor> p, Tensor v) {
      return v.matmul(p.get("W").times(Masks.earlier(v.extent(1), v.type()))).plus(p.get("b"));
    }

    @Override
    public Sweep sweep() {
      return this;
    }

    @Override
    public Named<Tensor> start(Named<Tensor> p, int rows, int columns) {
      return Named.of("logits", p.get("b").broadcastTo(Shape.of(rows, columns)));
    }

    @Override
    public Drawn next(Named<Tensor> p, Named<Tensor> start, Tensor positions, Tensor u) {
      Tensor W = p.get("W").gather(positions);
      Tensor places = Tensor.oneHot(positions, W.extent(1), W.type());
      return new Recurrence() {
        @Override
        public Tensor logit(Named<Tensor> carried, int k) {
          return carried.get("logits").matmul(places.slice(0, k, k + 1), false, true);
        }

        @Override
        public Named<Tensor> advance(Named<Tensor> carried, int k, Tensor bit) {
          return carried.map(logits -> logits.plus(bit.times(W.slice(0, k, k + 1))));
        }
      }.unroll(start, u);
    }
  }
}
