package org.neboa.domain.internal.families.flow;

import java.util.ArrayList;
import java.util.List;
import org.neboa.api.Model;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.families.Takes;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.domain.Objective;
import org.neboa.domain.Parameter;
import org.neboa.domain.Split;
import org.neboa.domain.TrainedFamily;
import org.neboa.domain.TrainingSettings;
import org.neboa.domain.internal.codecs.Scales;
import org.neboa.domain.internal.frameworks.neural.HiddenLayers;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.nn.Dropout;

/** The family {@code flow}: its settings and its fit. The equations are in {@link Transform}. */
public final class Flow extends TrainedFamily implements Takes.Reals {
  private static final Setting<Integer> TRANSFORMS =
      Setting.integer("transforms", 1, 20, "autoregressive transforms, in alternating orders");
  static final Setting<Integer> BINS =
      Setting.integer("bins", 2, 256, "pieces of each spline").byDefault(8);
  static final Setting<Double> DROPOUT = Dropout.RATE.withoutDefault();
  private static final Setting<Double> MIN_SCALE =
      Setting.nonNegative(
              "min-scale", "training blurs each column by this many of its standard deviations")
          .byDefault(0.01);

  @Override
  public String name() {
    return "flow";
  }

  @Override
  public String summary() {
    return "Autoregressive flow of rational-quadratic splines, for reals: exact log-density";
  }

  @Override
  protected List<Setting<?>> ownSettings() {
    return List.of(TRANSFORMS, BINS, HiddenLayers.HIDDEN, HiddenLayers.LAYERS, DROPOUT, MIN_SCALE);
  }

  @Override
  protected Named<Array> constants(Settings settings, Table rows, Table train, long seed) {
    return Scales.of(train).covering(Scales.of(rows)).toArrays();
  }

  @Override
  protected List<Parameter> parameters(Snapshot snapshot) {
    return density(snapshot).parameters();
  }

  @Override
  protected Objective loss(Snapshot snapshot, Split data) {
    return density(snapshot);
  }

  @Override
  protected Model model(Snapshot snapshot) {
    return new FlowModel(snapshot, density(snapshot));
  }

  private static FlowDensity density(Snapshot snapshot) {
    Settings settings = snapshot.settings();
    int width = snapshot.schema().width();
    List<Transform> transforms = new ArrayList<>();
    for (int t = 0; t < settings.get(TRANSFORMS); t++) {
      boolean isReversed = t % 2 == 1;
      int[] order = Vectors.ints(width, i -> isReversed ? width - 1 - i : i);
      transforms.add(new Transform("transform" + (t + 1), order, settings));
    }
    return new FlowDensity(Scales.restore(snapshot), transforms, settings.get(MIN_SCALE));
  }

  /** Few rows need much dropout, and overfit long before the usual number of updates. */
  @Override
  protected Settings chooseSettings(Settings settings, Table train) {
    int rows = train.rows();
    int epochs = Math.min(300, Math.max(60_000 / rows, Math.max(20, Math.min(60, 800_000 / rows))));
    return TrainingSettings.completeWithoutStopping(
        settings
            .suggest(TRANSFORMS, 3)
            .suggest(HiddenLayers.HIDDEN, Math.max(128, Math.min(512, 4 * train.width())))
            .suggest(HiddenLayers.LAYERS, 2)
            .suggest(DROPOUT, Math.min(0.4, Math.round(1200 / Math.sqrt(rows)) / 100.0))
            .suggest(TrainingSettings.EPOCHS, epochs)
            .suggest(TrainingSettings.CLIP_NORM, 5)
            .suggest(TrainingSettings.WEIGHT_DECAY, TrainingSettings.usualDecay(0.02, 60, train)),
        rows);
  }
}
