package org.neboa.domain.internal.families.rbm;

import static org.neboa.domain.TrainingSettings.BATCH;
import static org.neboa.domain.TrainingSettings.EPOCHS;
import static org.neboa.domain.TrainingSettings.L2;
import static org.neboa.domain.TrainingSettings.LEARNING_RATE;
import static org.neboa.domain.TrainingSettings.PATIENCE;
import static org.neboa.domain.TrainingSettings.SCHEDULE;
import static org.neboa.domain.TrainingSettings.WEIGHT_DECAY;

import java.util.List;
import java.util.OptionalDouble;
import java.util.function.UnaryOperator;
import org.neboa.api.Column;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.ColumnTypes;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Bernoulli;
import org.neboa.domain.Energy;
import org.neboa.domain.EnergyFamily;
import org.neboa.domain.Parameter;
import org.neboa.domain.TrainingSettings;
import org.neboa.domain.internal.training.Centring;

/**
 * The restricted Boltzmann machine.
 *
 * <pre>
 * E(v, h) = -b . v - c . h - v W h
 * P(h = 1 | v) = sigmoid(c + v W),  P(v = 1 | h) = sigmoid(b + W h)
 * </pre>
 *
 * <p>Gaussian visible units add {@code v . v / 2} to the energy, so that v given h is {@code N(b +
 * W h, 1)}.
 */
public final class Rbm extends EnergyFamily {
  private enum Visible {
    BERNOULLI,
    GAUSSIAN
  }

  private static final Setting<Visible> VISIBLE =
      Setting.choice(
              "visible",
              List.of(Visible.values()),
              "the visible units: bits, or reals of a fixed variance")
          .byDefault(Visible.BERNOULLI);
  private static final Setting<Double> NOISE =
      Setting.positive(
              "noise",
              "a gaussian unit's standard deviation given the hidden ones, as a share of its column's")
          .byDefault(0.6);

  private static final Setting<Integer> HIDDEN =
      Setting.integer("hidden", 1, 100_000, "hidden units");

  private static final Setting<Boolean> CENTRED =
      Setting.flag("centred", "train with each unit measured from its mean, which speeds learning")
          .byDefault(true);

  /** About how often a trained hidden unit is on. */
  private static final double HIDDEN_CENTRE = 0.2;

  @Override
  public String name() {
    return "rbm";
  }

  @Override
  public String summary() {
    return "Restricted Boltzmann machine: exact up to 25 units in a layer, else estimated by annealing";
  }

  @Override
  protected List<Setting<?>> ownSettings() {
    return List.of(HIDDEN, VISIBLE, NOISE, CENTRED);
  }

  @Override
  public Table reads(Table rows, Settings settings) {
    return isGaussian(settings)
        ? super.reads(rows, settings)
        : ColumnTypes.asBits(rows, name() + " without the setting visible=gaussian");
  }

  @Override
  protected OptionalDouble visibleNoise(Settings settings) {
    return isGaussian(settings) ? OptionalDouble.of(settings.get(NOISE)) : OptionalDouble.empty();
  }

  @Override
  protected Settings chooseSettings(Settings settings, Table train) {
    boolean few = isGaussian(settings) && train.width() <= 16;
    int hidden = few ? 12 : Math.max(16, Math.min(500, 2 * train.width()));
    Settings sized = settings.suggest(HIDDEN, hidden).suggest(BATCH, 100);
    Settings timed =
        sized.suggest(EPOCHS, Math.max(100, TrainingSettings.usualEpochs(sized, train.rows())));
    // The likelihood gains most as the rate falls, so training runs to its end.
    double rate = timed.get(HIDDEN) < 100 ? 0.02 : 0.003;
    Settings paced = timed.suggest(PATIENCE, timed.get(EPOCHS)).suggest(LEARNING_RATE, rate);
    return paced.suggest(SCHEDULE, "quadratic").suggest(WEIGHT_DECAY, 0).suggest(L2, 1e-4);
  }

  @Override
  protected List<Parameter> parameters(Settings settings, int columns) {
    int hidden = settings.get(HIDDEN);
    boolean reals = isGaussian(settings);
    Parameter b = reals ? Parameter.zeros("b", columns) : Parameter.baseRateLogits("b", columns);
    Parameter c = Parameter.filled("c", Bernoulli.logit(HIDDEN_CENTRE), hidden);
    return List.of(Parameter.normal("W", 0.01, columns, hidden), b, c);
  }

  /**
   * Training uses {@code v - mean} and {@code h - centre}, which takes out of W's gradient the part
   * that only repeats the biases'.
   */
  @Override
  protected UnaryOperator<Named<Tensor>> fromTrainingCoordinates(Settings settings, Table train) {
    if (!settings.get(CENTRED)) {
      return UnaryOperator.identity();
    }
    boolean areBits = train.schema().allAre(Column.Type.BINARY);
    double[] means = areBits ? Bernoulli.baseRates(train) : new double[train.width()];
    Centring centring = new Centring(Array.vector(means));
    return p ->
        p.with("b", p.get("b").minus(p.get("W").sum(1).times(HIDDEN_CENTRE)))
            .with("c", centring.bias(p.get("c"), p.get("W")));
  }

  @Override
  protected int hiddenUnits(Settings settings) {
    return settings.get(HIDDEN);
  }

  @Override
  protected Energy energy(Settings settings) {
    return new Bipartite();
  }

  private static boolean isGaussian(Settings settings) {
    return settings.get(VISIBLE) == Visible.GAUSSIAN;
  }

  private record Bipartite() implements Energy {
    @Override
    public Tensor visibleEnergy(Named<Tensor> p, Tensor v) {
      return v.times(p.get("b")).sum(1).negate();
    }

    @Override
    public Tensor hiddenEnergy(Named<Tensor> p, Tensor h) {
      return h.times(p.get("c")).sum(1).negate();
    }

    @Override
    public Tensor hiddenLogits(Named<Tensor> p, Tensor v) {
      return v.matmul(p.get("W")).plus(p.get("c"));
    }

    @Override
    public Tensor visibleLogits(Named<Tensor> p, Tensor h) {
      return h.matmul(p.get("W"), false, true).plus(p.get("b"));
    }
  }
}
