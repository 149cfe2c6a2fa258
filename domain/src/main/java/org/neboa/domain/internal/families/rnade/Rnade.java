package org.neboa.domain.internal.families.rnade;

import java.util.List;
import java.util.stream.Stream;
import org.neboa.api.Column;
import org.neboa.api.Estimator;
import org.neboa.api.Family;
import org.neboa.api.FitContext;
import org.neboa.api.Model;
import org.neboa.api.Readings;
import org.neboa.api.Schema;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Shape;
import org.neboa.domain.Parameter;
import org.neboa.domain.Split;
import org.neboa.domain.Trainer;
import org.neboa.domain.TrainingSettings;
import org.neboa.domain.internal.frameworks.autoregressive.Ordering;
import org.neboa.domain.internal.frameworks.neural.ColumnEncoding;
import org.neboa.domain.internal.frameworks.neural.HiddenLayers;
import org.neboa.domain.internal.math.Vectors;

/**
 * The family {@code rnade}: its settings and parameters. The equations are in {@link RnadeNetwork}.
 */
public final class Rnade implements Family {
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

  @Override
  public String name() {
    return "rnade";
  }

  @Override
  public String summary() {
    return "Real-valued NADE, with a mixture of normals for each column: exact log-density";
  }

  @Override
  public List<Setting<?>> settings() {
    return Stream.concat(
            Stream.of(
                HiddenLayers.HIDDEN,
                ColumnEncoding.COMPONENTS,
                VARIANCE,
                ColumnEncoding.MIN_SCALE,
                Ordering.ORDER),
            TrainingSettings.ALL.stream())
        .toList();
  }

  @Override
  public Table reads(Table rows, Settings settings) {
    return Readings.asReals(rows, name());
  }

  @Override
  public Estimator estimator(Settings settings) {
    Settings validated = settings.validated(settings());
    return (train, context) -> fit(validated, reads(train, validated), context);
  }

  @Override
  public Model restore(Snapshot given) {
    Snapshot snapshot = given.validated(settings());
    int[] order = Ordering.restore(snapshot);
    Schema ordered =
        Table.blank(Readings.require(snapshot.schema(), Column.Type.REAL), 0)
            .selectColumns(order)
            .schema();
    RnadeNetwork network = network(ColumnEncoding.restore(snapshot, ordered), snapshot.settings());
    Named<Array> parameters = Parameter.restore(parameters(network, snapshot.settings()), snapshot);
    return new RnadeModel(
        snapshot.withArrays(
            parameters.with(network.layout().toArrays()).with(Ordering.toArrays(order))),
        network,
        parameters,
        order);
  }

  private Model fit(Settings given, Table data, FitContext context) {
    Split.refuseBlanks(data, context, name());
    int[] order =
        Ordering.choose(given, data.schema(), Randomness.of(context.seed()).branch("order"));
    Split split = Split.of(data, context, given).selectColumns(order);
    Settings settings =
        TrainingSettings.completeWithoutStopping(suit(given, split.train()), split.train().rows());
    RnadeNetwork network = network(ColumnEncoding.of(split.train(), settings), settings);
    Named<Array> learned =
        new Trainer(network, settings, split, context).fit(parameters(network, settings));
    return restore(
        new Snapshot(
            name(),
            settings,
            data.schema(),
            learned.with(network.layout().toArrays()).with(Ordering.toArrays(order))));
  }

  private static Settings suit(Settings settings, Table train) {
    return settings
        .suggest(HiddenLayers.HIDDEN, Math.max(50, Math.min(500, 4 * train.width())))
        .suggest(ColumnEncoding.COMPONENTS, ColumnEncoding.usualComponents(train))
        .suggest(TrainingSettings.LEARNING_RATE, 0.01)
        .suggest(TrainingSettings.WEIGHT_DECAY, TrainingSettings.usualDecay(0.02, 60, train));
  }

  private static RnadeNetwork network(ColumnEncoding layout, Settings settings) {
    return new RnadeNetwork(layout, settings.get(VARIANCE) == Variance.FIXED);
  }

  private static List<Parameter> parameters(RnadeNetwork network, Settings settings) {
    int hidden = settings.get(HiddenLayers.HIDDEN);
    int columns = network.group().size();
    return List.of(
        Parameter.normal("W", Math.sqrt(1.0 / columns), columns, hidden),
        Parameter.normal("c", 0.5, hidden),
        new Parameter("rho", Shape.of(columns), (train, randomness) -> Vectors.filled(columns, 1)),
        Parameter.normal("V", 0.01, network.group().head().outputs() * columns, hidden),
        network.layout().biases("b", network.group()));
  }
}
