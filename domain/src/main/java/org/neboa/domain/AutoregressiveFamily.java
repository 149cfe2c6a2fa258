package org.neboa.domain;

import java.util.List;
import java.util.stream.Stream;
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

/**
 * A family of models {@code f(v) = prod_i P(v_i | v_1..v_(i-1))} over bits. It supplies parameters
 * and conditionals; ordering, training, scoring, sampling and saving are done here.
 */
public abstract class AutoregressiveFamily implements Family {
  protected AutoregressiveFamily() {}

  /** The settings particular to this family. */
  protected abstract List<Setting<?>> ownSettings();

  /**
   * Gives each of its {@code auto} settings a value for this data, and any training ones it likes.
   */
  protected Settings suit(Settings settings, Table train) {
    return settings;
  }

  /** The arrays to learn. Index i of an axis over the inputs is position i of the order. */
  protected abstract List<Parameter> parameters(Settings settings, int columns);

  protected abstract Conditionals conditionals(Settings settings);

  @Override
  public final List<Setting<?>> settings() {
    return Stream.of(ownSettings(), List.<Setting<?>>of(Ordering.ORDER), TrainingSettings.ALL)
        .flatMap(List::stream)
        .toList();
  }

  @Override
  public final Estimator estimator(Settings settings) {
    Settings validated = settings.validated(settings());
    return (train, context) -> fit(validated, train, context);
  }

  @Override
  public final Model restore(Snapshot snapshot) {
    Settings settings = snapshot.settings().validated(settings());
    Named<Array> parameters =
        Parameter.restore(parameters(settings, snapshot.schema().width()), snapshot);
    int[] order = Ordering.restore(snapshot);
    return new AutoregressiveModel(
        new Snapshot(
            name(), settings, snapshot.schema(), parameters.with(Ordering.toArrays(order))),
        conditionals(settings),
        parameters,
        order);
  }

  private Model fit(Settings given, Table data, FitContext context) {
    int[] order =
        Ordering.choose(given, data.schema(), Randomness.of(context.seed()).branch("order"));
    Split split = Split.of(data, context, given.get(TrainingSettings.HOLDOUT)).selectColumns(order);
    Settings settings = TrainingSettings.complete(suit(given, split.train()), split.train().rows());
    Named<Array> learned =
        new Trainer(AutoregressiveModel.objective(conditionals(settings)), settings, split, context)
            .fit(parameters(settings, data.width()));
    return restore(
        new Snapshot(name(), settings, data.schema(), learned.with(Ordering.toArrays(order))));
  }
}
