package org.neboa.domain.internal.families.larc;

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
import org.neboa.domain.internal.frameworks.autoregressive.DirectLinks;

/**
 * The logistic autoregressive classifier (Frey 1998), or fully visible sigmoid belief network:
 * {@code P(v_i = 1 | v_1..v_(i-1)) = sigmoid(b_i + sum_{k<i} v_k W_ki)}.
 */
public final class Larc extends AutoregressiveFamily {
  private static final DirectLinks REGRESSIONS = new DirectLinks("W", true);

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
  protected Settings chooseSettings(Settings settings, Table train) {
    double decay = TrainingSettings.usualDecay(0.05, 1, train);
    return settings.suggest(LEARNING_RATE, 0.005).suggest(WEIGHT_DECAY, decay);
  }

  @Override
  protected List<Parameter> parameters(Settings settings, int columns) {
    return List.of(REGRESSIONS.parameter(columns), Parameter.baseRateLogits("b", columns));
  }

  @Override
  protected Conditionals conditionals(Settings settings) {
    return REGRESSIONS;
  }
}
