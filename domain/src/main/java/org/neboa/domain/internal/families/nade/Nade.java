package org.neboa.domain.internal.families.nade;

import static org.neboa.domain.TrainingSettings.LEARNING_RATE;
import static org.neboa.domain.TrainingSettings.WEIGHT_DECAY;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.neboa.api.Column;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.domain.AutoregressiveFamily;
import org.neboa.domain.Conditionals;
import org.neboa.domain.Parameter;
import org.neboa.domain.TrainingSettings;
import org.neboa.domain.internal.families.nade.NadeConditionals.Activation;
import org.neboa.domain.internal.frameworks.autoregressive.DirectLinks;
import org.neboa.domain.internal.frameworks.autoregressive.LogitTerm;
import org.neboa.domain.nn.Dropout;

/**
 * The family {@code nade}: its settings and parameters. The equations are in {@link
 * NadeConditionals}, and those of what may be added to its logits in {@link DirectLinks} and {@link
 * Window}.
 */
public final class Nade extends AutoregressiveFamily {
  private static final Setting<Integer> HIDDEN =
      Setting.integer("hidden", 1, 100_000, "hidden units");
  private static final Setting<Activation> ACTIVATION =
      Setting.choice("activation", List.of(Activation.values()), "the hidden units' function")
          .byDefault(Activation.SIGMOID);
  private static final Setting<Boolean> TIED =
      Setting.flag("tied", "use the input weights as the output weights").byDefault(false);
  private static final Setting<Boolean> DIRECT = DirectLinks.DIRECT.byDefault(false);
  private static final Setting<Integer> WINDOW =
      Setting.integer(
              "window",
              0,
              10_000,
              "how many of the latest bits a network shared by all positions reads")
          .byDefault(0);
  private static final Setting<Integer> WINDOW_HIDDEN =
      Setting.integer("window-hidden", 1, 10_000, "that network's hidden units").byDefault(64);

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
    return List.of(HIDDEN, ACTIVATION, TIED, DIRECT, WINDOW, WINDOW_HIDDEN, Dropout.RATE);
  }

  @Override
  protected Settings chooseSettings(Settings settings, Table train) {
    boolean rectified = settings.get(ACTIVATION) == Activation.RELU;
    return settings
        .suggest(HIDDEN, Math.max(32, Math.min(500, 4 * train.width())))
        .suggest(LEARNING_RATE, rectified ? 0.002 : 0.005)
        .suggest(WEIGHT_DECAY, TrainingSettings.usualDecay(rectified ? 0.05 : 0.04, 2.5, train));
  }

  @Override
  protected List<Parameter> parameters(Settings settings, int columns) {
    int hidden = settings.get(HIDDEN);
    List<Parameter> parameters = new ArrayList<>();
    parameters.add(Parameter.normal("W", 0.03, columns, hidden));
    parameters.add(Parameter.zeros("c", hidden));
    parameters.add(Parameter.baseRateLogits("b", columns));
    if (!settings.get(TIED)) {
      parameters.add(Parameter.normal("V", 0.03, columns, hidden));
    }
    if (settings.get(DIRECT)) {
      parameters.add(DirectLinks.AROUND.parameter(columns));
    }
    if (settings.get(WINDOW) > 0) {
      parameters.addAll(window(settings).parameters(columns));
    }
    return parameters;
  }

  @Override
  protected Conditionals conditionals(Settings settings) {
    double dropout = settings.get(Dropout.RATE);
    LogitTerm nade = new NadeConditionals(settings.get(ACTIVATION), settings.get(TIED), dropout);
    LogitTerm linked = settings.get(DIRECT) ? nade.plus(DirectLinks.AROUND) : nade;
    return settings.get(WINDOW) > 0 ? linked.plus(window(settings)) : linked;
  }

  /**
   * One pass of an RBM's mean field, given the earlier bits, is the NADE with the RBM's weights as
   * both W and V (Larochelle and Murray 2011).
   */
  @Override
  public Optional<Snapshot> startFrom(Snapshot other, Settings asked) {
    if (!other.family().equals("rbm") || !other.schema().allAre(Column.Type.BINARY)) {
      return Optional.empty();
    }
    Named<Array> arrays =
        other.arrays().only(Set.of("W", "b", "c")::contains).with("V", other.arrays().get("W"));
    Settings settings =
        Settings.of(HIDDEN.name(), other.length("c")).with(TIED.name(), asked.get(TIED));
    return Optional.of(new Snapshot(name(), settings, other.schema(), arrays));
  }

  private static Window window(Settings settings) {
    return new Window(settings.get(WINDOW), settings.get(WINDOW_HIDDEN));
  }
}
