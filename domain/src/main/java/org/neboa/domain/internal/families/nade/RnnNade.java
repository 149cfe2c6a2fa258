package org.neboa.domain.internal.families.nade;

import static org.neboa.domain.TrainingSettings.CLIP_NORM;
import static org.neboa.domain.TrainingSettings.EPOCHS;
import static org.neboa.domain.TrainingSettings.LEARNING_RATE;
import static org.neboa.domain.TrainingSettings.WARM_UP;
import static org.neboa.domain.TrainingSettings.WEIGHT_DECAY;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;
import org.neboa.domain.Parameter;
import org.neboa.domain.RecurrentConditionals;
import org.neboa.domain.SequenceFamily;
import org.neboa.domain.TrainingSettings;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.nn.Dropout;
import org.neboa.domain.nn.Gru;

/**
 * RNN-NADE (Boulanger-Lewandowski, Bengio and Vincent 2012). A recurrent layer and the row before
 * set the biases of a NADE.
 *
 * <pre>
 * h_t = GRU(h_(t-1), v_t)
 * [b_t, c_t] = [b, c] + [h_(t-1), v_(t-1)] B
 * f(v_t | v_1..v_(t-1)) = NADE(v_t; W, V, b_t, c_t)
 * </pre>
 */
public final class RnnNade extends SequenceFamily {
  private static final Setting<Integer> HIDDEN =
      Setting.integer("hidden", 1, 100_000, "the NADE's hidden units");
  private static final Setting<Integer> RECURRENT =
      Setting.integer("recurrent", 1, 10_000, "recurrent units");
  private static final Setting<Double> DROPOUT = Dropout.RATE.byDefault(0.4);
  private static final NadeConditionals NADE =
      new NadeConditionals(NadeConditionals.Activation.RELU, false, 0);

  @Override
  public String name() {
    return "rnn-nade";
  }

  @Override
  public String summary() {
    return "A NADE whose biases a recurrent layer sets, for sequences of bits: exact log-density";
  }

  @Override
  protected List<Setting<?>> ownSettings() {
    return List.of(HIDDEN, RECURRENT, DROPOUT, TrainingSettings.AVERAGING.byDefault(0.2));
  }

  @Override
  protected Settings chooseSettings(Settings settings, Table train) {
    int units = Math.max(32, Math.min(128, 16 * ((train.width() + 7) / 8)));
    return settings
        .suggest(HIDDEN, units)
        .suggest(RECURRENT, units)
        .suggest(EPOCHS, Math.max(3, Math.min(300, 1_000_000 / train.rows())))
        .suggest(LEARNING_RATE, 0.006)
        .suggest(WARM_UP, 0.05)
        .suggest(WEIGHT_DECAY, 0.2)
        .suggest(CLIP_NORM, 2);
  }

  @Override
  protected RecurrentConditionals conditionals(Settings settings, int columns) {
    return new Network(
        columns,
        settings.get(HIDDEN),
        new Gru("gru", columns, settings.get(RECURRENT)),
        new Dropout(settings.get(DROPOUT)));
  }

  /** The state is {@code [h, v]}. */
  private record Network(int D, int H, Gru gru, Dropout dropout) implements RecurrentConditionals {
    @Override
    public List<Parameter> parameters() {
      List<Parameter> all = new ArrayList<>(gru.parameters());
      all.add(Parameter.normal("B", 0.04, stateSize(), D + H));
      all.add(Parameter.baseRateLogits("b", D));
      all.add(Parameter.zeros("c", H));
      all.add(Parameter.normal("W", 0.1, D, H));
      all.add(Parameter.normal("V", 0.05, D, H));
      return all;
    }

    @Override
    public int stateSize() {
      return gru.units() + D;
    }

    @Override
    public Tensor next(Named<Tensor> p, Tensor state, Tensor v) {
      return Tensor.concat(1, List.of(gru.next(p, state.slice(1, 0, gru.units()), v), v));
    }

    @Override
    public Tensor logits(Named<Tensor> p, Tensor state, Tensor v, Optional<Draws> training) {
      return NADE.logits(withBiases(p, state, training), v);
    }

    /** The kernel takes one b for all rows, so each row's own moves its threshold. */
    @Override
    public Tensor draw(Named<Tensor> p, Tensor state, Tensor noise) {
      Named<Tensor> own = withBiases(p, state, Optional.empty());
      Tensor positions = Tensor.constant(Array.indices(Vectors.range(D)));
      Named<Tensor> unbiased = p.with("b", p.get("b").times(0));
      return NADE.next(
              unbiased, Named.of("a", own.get("c")), positions, noise.minus(own.get("b")).sigmoid())
          .bits();
    }

    private Named<Tensor> withBiases(Named<Tensor> p, Tensor state, Optional<Draws> training) {
      Tensor h = dropout.bind(p, training).apply(state.slice(1, 0, gru.units()));
      Tensor shifts =
          Tensor.concat(1, List.of(h, state.slice(1, gru.units(), stateSize()))).matmul(p.get("B"));
      return p.with("b", shifts.slice(1, 0, D).plus(p.get("b")))
          .with("c", shifts.slice(1, D, D + H).plus(p.get("c")));
    }
  }
}
