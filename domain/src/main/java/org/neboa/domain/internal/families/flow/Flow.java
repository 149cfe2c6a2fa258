package org.neboa.domain.internal.families.flow;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.Column;
import org.neboa.api.Estimator;
import org.neboa.api.Family;
import org.neboa.api.FitContext;
import org.neboa.api.Model;
import org.neboa.api.Readings;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.domain.Split;
import org.neboa.domain.Trainer;
import org.neboa.domain.TrainingSettings;
import org.neboa.domain.internal.codecs.Scales;
import org.neboa.domain.internal.frameworks.neural.HiddenLayers;

/** The family {@code flow}: its settings and its fit. The equations are in {@link Transform}. */
public final class Flow implements Family {
  private static final Setting<Integer> TRANSFORMS =
      Setting.integer("transforms", 1, 20, "autoregressive transforms, in alternating orders");
  private static final Setting<Integer> BINS =
      Setting.integer("bins", 2, 256, "pieces of each spline").byDefault(8);
  private static final Setting<Double> DROPOUT =
      Setting.real(
          "dropout",
          rate -> rate >= 0 && rate < 1,
          "from 0 to below 1",
          "the share of hidden units that training sets to 0 in each row");
  private static final Setting<Double> MIN_SCALE =
      Setting.real(
              "min-scale",
              x -> x >= 0,
              "0 or more",
              "training blurs each column by this many of its standard deviations")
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
  public List<Setting<?>> settings() {
    return Stream.concat(
            Stream.of(
                TRANSFORMS, BINS, HiddenLayers.HIDDEN, HiddenLayers.LAYERS, DROPOUT, MIN_SCALE),
            TrainingSettings.ALL.stream())
        .toList();
  }

  @Override
  public Table reads(Table rows, Settings settings) {
    return Readings.asReals(rows, name());
  }

  @Override
  public boolean takesStart() {
    return true;
  }

  @Override
  public Estimator estimator(Settings settings) {
    Settings validated = settings.validated(settings());
    return (train, context) -> fit(validated, reads(train, validated), context);
  }

  @Override
  public Model restore(Snapshot given) {
    Snapshot snapshot = given.validated(settings());
    int width = Readings.require(snapshot.schema(), Column.Type.REAL).width();
    return new FlowModel(snapshot, density(snapshot.settings(), Scales.restore(snapshot), width));
  }

  private Model fit(Settings given, Table rows, FitContext context) {
    Split.refuseBlanks(rows, context, name());
    Split split = Split.of(rows, context, given);
    Settings settings = complete(given, split.train());
    Scales scales =
        context
            .start()
            .map(Scales::restore)
            .orElseGet(() -> Scales.of(split.train()).covering(Scales.of(rows)));
    FlowDensity density = density(settings, scales, rows.width());
    Named<Array> learned = new Trainer(density, settings, split, context).fit(density.parameters());
    return restore(new Snapshot(name(), settings, rows.schema(), learned.with(scales.toArrays())));
  }

  private static FlowDensity density(Settings settings, Scales scales, int width) {
    List<Transform> transforms =
        IntStream.range(0, settings.get(TRANSFORMS))
            .mapToObj(
                t ->
                    new Transform(
                        "transform" + (t + 1),
                        IntStream.range(0, width)
                            .map(i -> t % 2 == 0 ? i : width - 1 - i)
                            .toArray(),
                        settings.get(HiddenLayers.HIDDEN),
                        settings.get(HiddenLayers.LAYERS),
                        settings.get(BINS),
                        settings.get(DROPOUT)))
            .toList();
    return new FlowDensity(scales, transforms, settings.get(MIN_SCALE));
  }

  /** Few rows need much dropout, and overfit long before the usual number of updates. */
  private static Settings complete(Settings given, Table train) {
    int rows = train.rows();
    int epochs = Math.min(300, Math.max(60_000 / rows, Math.max(20, Math.min(60, 800_000 / rows))));
    return TrainingSettings.completeWithoutStopping(
        TrainingSettings.withFewerEpochsIfLarge(given, train)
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
