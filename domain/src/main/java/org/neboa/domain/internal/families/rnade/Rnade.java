package org.neboa.domain.internal.families.rnade;

import java.util.List;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.ColumnTypes;
import org.neboa.domain.NeuralFamily;
import org.neboa.domain.TrainingSettings;
import org.neboa.domain.internal.frameworks.neural.HiddenLayers;
import org.neboa.domain.internal.inference.elimination.Order;
import org.neboa.domain.nn.Columns;
import org.neboa.domain.nn.Layer;

/** The family {@code rnade}: its settings. The equations are in {@link RnadeNetwork}. */
public final class Rnade extends NeuralFamily {
  private enum Variance {
    CONDITIONAL,
    FIXED
  }

  private static final Setting<Variance> VARIANCE =
      Setting.choice(
              "variance",
              List.of(Variance.values()),
              "whether a scale depends on the earlier columns, or is one learned number")
          .byDefault(Variance.CONDITIONAL);

  public Rnade() {
    super(Order.FIXED);
  }

  @Override
  public String name() {
    return "rnade";
  }

  @Override
  public String summary() {
    return "Real-valued NADE, with a mixture of normals for each column: exact log-density";
  }

  @Override
  protected List<Setting<?>> ownSettings() {
    return List.of(HiddenLayers.HIDDEN, COMPONENTS, VARIANCE, MIN_SCALE);
  }

  @Override
  public Table reads(Table rows, Settings settings) {
    return ColumnTypes.asReals(rows, name());
  }

  @Override
  protected Settings chooseSettings(Settings settings, Table train) {
    return settings
        .suggest(HiddenLayers.HIDDEN, Math.max(50, Math.min(500, 4 * train.width())))
        .suggest(TrainingSettings.LEARNING_RATE, 0.01)
        .suggest(TrainingSettings.WEIGHT_DECAY, TrainingSettings.usualDecay(0.02, 60, train));
  }

  @Override
  protected Layer network(Columns columns, Settings settings) {
    return new RnadeNetwork(
        columns.groups().get(0),
        settings.get(HiddenLayers.HIDDEN),
        settings.get(VARIANCE) == Variance.FIXED);
  }
}
