package org.neboa.domain.internal.families.dbm;

import static org.neboa.domain.TrainingSettings.BATCH;
import static org.neboa.domain.TrainingSettings.EPOCHS;
import static org.neboa.domain.TrainingSettings.L2;
import static org.neboa.domain.TrainingSettings.LEARNING_RATE;
import static org.neboa.domain.TrainingSettings.OPTIMISER;
import static org.neboa.domain.TrainingSettings.SCHEDULE;
import static org.neboa.domain.TrainingSettings.WEIGHT_DECAY;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.neboa.api.Schema;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Bernoulli;
import org.neboa.domain.LayeredEnergy;
import org.neboa.domain.LayeredEnergyFamily;
import org.neboa.domain.Parameter;
import org.neboa.domain.TrainingSettings;

/**
 * The deep Boltzmann machine (Salakhutdinov and Hinton 2009). Each layer is measured from a fixed
 * centre m, which lets all be trained together (Montavon and Müller 2012). With x_0 the row,
 *
 * <pre>
 * E(x) = - sum_l (x_l - m_l) . b_l - sum_l (x_(l-1) - m_(l-1)) W_l (x_l - m_l)
 * </pre>
 */
public final class Dbm extends LayeredEnergyFamily {
  private static final Setting<Integer> HIDDEN =
      Setting.integer("hidden", 1, 100_000, "units in each hidden layer");
  private static final Setting<Integer> LAYERS =
      Setting.integer("layers", 1, 8, "hidden layers").byDefault(2);

  /** About how often a trained hidden unit is on. */
  private static final double HIDDEN_CENTRE = 0.2;

  @Override
  public String name() {
    return "dbm";
  }

  @Override
  public String summary() {
    return "Deep Boltzmann machine: a lower bound, by mean field and annealing";
  }

  @Override
  public Optional<String> unsuitedTo(Table rows) {
    return Optional.of("it is slow, and its annealed bound proves nothing");
  }

  @Override
  protected List<Setting<?>> ownSettings() {
    return List.of(HIDDEN, LAYERS, OPTIMISER.withoutDefault());
  }

  @Override
  protected Settings chooseSettings(Settings settings, Table train) {
    int hidden = Math.max(16, Math.min(500, 2 * train.width()));
    Settings sized = settings.suggest(HIDDEN, hidden).suggest(BATCH, 100);
    // Wide layers reach a far higher bound by plain steps than by Adam's.
    boolean isWide = sized.get(HIDDEN) >= 100;
    return sized
        .suggest(EPOCHS, Math.max(100, TrainingSettings.usualEpochs(sized, train.rows())))
        .suggest(OPTIMISER, isWide ? "sgd" : "adamw")
        .suggest(LEARNING_RATE, isWide ? 0.04 : 0.02)
        .suggest(SCHEDULE, "quadratic")
        .suggest(WEIGHT_DECAY, 0)
        .suggest(L2, isWide ? 5e-5 : 1e-4);
  }

  @Override
  protected LayeredEnergy energy(Settings settings, Schema columns) {
    return new Deep(columns.width(), settings.get(HIDDEN), settings.get(LAYERS));
  }

  private record Deep(int D, int H, int layers) implements LayeredEnergy {
    @Override
    public List<Parameter> parameters() {
      List<Parameter> all = new ArrayList<>(List.of(Parameter.baseRateLogits("b0", D)));
      all.add(
          new Parameter("fixed_m0", Shape.of(1, D), (rows, random) -> Bernoulli.baseRates(rows)));
      for (int l = 1; l <= layers; l++) {
        all.add(Parameter.normal("W" + l, 0.01, l == 1 ? D : H, H));
        all.add(Parameter.filled("b" + l, Bernoulli.logit(HIDDEN_CENTRE), H));
        all.add(Parameter.filled("fixed_m" + l, HIDDEN_CENTRE, 1, H));
      }
      return all;
    }

    @Override
    public List<Block> hidden() {
      return Collections.nCopies(layers, Block.bits(H));
    }

    @Override
    public Tensor energy(Named<Tensor> p, List<Tensor> x) {
      return IntStream.rangeClosed(0, layers)
          .mapToObj(l -> x.get(l).minus(p.get("fixed_m" + l)).times(fromBelow(p, x, l)).sum(1))
          .reduce(Tensor::plus)
          .orElseThrow()
          .negate();
    }

    @Override
    public Optional<Tensor> conditional(Named<Tensor> p, List<Tensor> x, int l) {
      Tensor logits = fromBelow(p, x, l);
      return Optional.of(l == layers ? logits : logits.plus(centred(p, x, l + 1, l + 1)));
    }

    private static Tensor fromBelow(Named<Tensor> p, List<Tensor> x, int l) {
      return l == 0 ? p.get("b0") : centred(p, x, l - 1, l).plus(p.get("b" + l));
    }

    /**
     * {@code (x_k - m_k)} through {@code W_l}, up or down. Apart, the bits' product stays sparse.
     */
    private static Tensor centred(Named<Tensor> p, List<Tensor> x, int k, int l) {
      Tensor W = p.get("W" + l);
      return x.get(k).matmul(W, false, k == l).minus(p.get("fixed_m" + k).matmul(W, false, k == l));
    }
  }
}
