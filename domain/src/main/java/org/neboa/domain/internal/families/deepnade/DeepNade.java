package org.neboa.domain.internal.families.deepnade;

import java.util.List;
import java.util.Set;
import org.neboa.api.BlanksException;
import org.neboa.api.Column;
import org.neboa.api.Estimator;
import org.neboa.api.Family;
import org.neboa.api.FitContext;
import org.neboa.api.Model;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.domain.Parameter;
import org.neboa.domain.Split;
import org.neboa.domain.Trainer;
import org.neboa.domain.TrainingSettings;
import org.neboa.domain.internal.frameworks.neural.ColumnEncoding;
import org.neboa.domain.internal.frameworks.neural.HiddenLayers;
import org.neboa.domain.internal.frameworks.orderless.OrderingEnsemble;

/**
 * The family {@code deep-nade}. A table of bits goes to {@link BitDeepNade}, whose outputs are all
 * of one kind and can be walked in blocks; any other goes to {@link HeadedNetwork}.
 */
public final class DeepNade implements Family {
  private final BitDeepNade bits = new BitDeepNade();

  @Override
  public String name() {
    return bits.name();
  }

  @Override
  public String summary() {
    return bits.summary();
  }

  @Override
  public List<Setting<?>> settings() {
    return bits.settings();
  }

  @Override
  public Set<BlanksException.Task> withAnyBlanks() {
    return bits.withAnyBlanks();
  }

  @Override
  public Table reads(Table rows, Settings settings) {
    return rows;
  }

  @Override
  public Estimator estimator(Settings settings) {
    Settings validated = settings.validated(settings());
    return (train, context) ->
        train.schema().allAre(Column.Type.BINARY)
            ? bits.estimator(validated).fit(train, context)
            : fit(validated, train, context);
  }

  @Override
  public Model restore(Snapshot given) {
    if (given.schema().allAre(Column.Type.BINARY)) {
      return bits.restore(given);
    }
    Snapshot snapshot = given.validated(settings());
    HeadedNetwork network =
        new HeadedNetwork(ColumnEncoding.restore(snapshot, snapshot.schema()), snapshot.settings());
    Named<Array> parameters = Parameter.restore(network.parameters(), snapshot);
    OrderingEnsemble members = OrderingEnsemble.restore(snapshot);
    return new HeadedModel(
        snapshot.withArrays(parameters.with(network.layout().toArrays()).with(members.toArrays())),
        network,
        parameters,
        members);
  }

  private Model fit(Settings given, Table data, FitContext context) {
    Split split = Split.of(data, context, given);
    Settings settings =
        TrainingSettings.completeWithoutStopping(suit(given, split.train()), split.train().rows());
    HeadedNetwork network = new HeadedNetwork(ColumnEncoding.of(data, settings), settings);
    Named<Array> learned = new Trainer(network, settings, split, context).fit(network.parameters());
    return restore(
        new Snapshot(
            name(),
            settings,
            data.schema(),
            learned
                .with(network.layout().toArrays())
                .with(OrderingEnsemble.toArrays(context.seed()))));
  }

  private static Settings suit(Settings settings, Table train) {
    return settings
        .suggest(HiddenLayers.HIDDEN, Math.max(128, Math.min(500, 4 * train.width())))
        .suggest(ColumnEncoding.COMPONENTS, ColumnEncoding.usualComponents(train))
        .suggest(TrainingSettings.LEARNING_RATE, 0.006)
        .suggest(TrainingSettings.WEIGHT_DECAY, TrainingSettings.usualDecay(0.02, 15, train));
  }
}
