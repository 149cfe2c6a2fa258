package org.neboa.domain.internal.nade;

import static org.neboa.domain.TrainingSettings.LEARNING_RATE;
import static org.neboa.domain.TrainingSettings.WEIGHT_DECAY;

import java.util.List;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.domain.AutoregressiveFamily;
import org.neboa.domain.Conditionals;
import org.neboa.domain.Parameter;
import org.neboa.domain.TrainingSettings;

/**
 * The family {@code nade}: its settings and parameters. The equations are in {@link
 * NadeConditionals}.
 */
public final class Nade extends AutoregressiveFamily {
  private static final Setting<Integer> HIDDEN =
      Setting.integer("hidden", 1, 100_000, "hidden units");
  private static final Setting<Units> ACTIVATION =
      Setting.choice("activation", List.of(Units.values()), "the hidden units' function")
          .byDefault(Units.SIGMOID);
  private static final Setting<Boolean> TIED =
      Setting.flag("tied", "use the input weights as the output weights").byDefault(false);

  @Override
  public String name() {
    return "nade";
  }

  @Override
  public String summary() {
    return "Neural autoregressive distribution estimator: binary columns, exact log-density";
  }

  @Override
  protected List<Setting<?>> ownSettings() {
    return List.of(HIDDEN, ACTIVATION, TIED);
  }

  @Override
  protected Settings suit(Settings settings, Table train) {
    boolean rectified = settings.get(ACTIVATION) == Units.RELU;
    return settings
        .suggest(HIDDEN, Math.max(32, Math.min(500, 4 * train.width())))
        .suggest(LEARNING_RATE, rectified ? 0.002 : 0.005)
        .suggest(WEIGHT_DECAY, TrainingSettings.usualDecay(rectified ? 0.05 : 0.04, 2.5, train));
  }

  @Override
  protected List<Parameter> parameters(Settings settings, int columns) {
    int hidden = settings.get(HIDDEN);
    List<Parameter> untied =
        List.of(
            Parameter.normal("W", 0.03, columns, hidden),
            Parameter.zeros("c", hidden),
            Parameter.baseRateLogits("b", columns),
            Parameter.normal("V", 0.03, columns, hidden));
    return settings.get(TIED) ? untied.subList(0, 3) : untied;
  }

  @Override
  protected Conditionals conditionals(Settings settings) {
    return new NadeConditionals(settings.get(ACTIVATION), settings.get(TIED));
  }
}
