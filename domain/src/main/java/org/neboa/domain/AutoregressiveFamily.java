package org.neboa.domain;

import java.util.List;
import org.neboa.api.FitContext;
import org.neboa.api.Model;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.internal.frameworks.autoregressive.AutoregressiveLoss;
import org.neboa.domain.internal.frameworks.autoregressive.AutoregressiveModel;
import org.neboa.domain.internal.frameworks.autoregressive.Ordering;

/**
 * A family of models {@code f(v) = prod_i P(v_i | v_1..v_(i-1))} over bits. It supplies parameters
 * and conditionals; ordering, training, scoring, sampling and saving are done here. In its arrays,
 * index i of an axis over the inputs is position i of the order.
 */
public abstract class AutoregressiveFamily extends TrainedFamily {
  protected AutoregressiveFamily() {}

  protected abstract Conditionals conditionals(Settings settings);

  @Override
  final List<Setting<?>> mechanismSettings() {
    return List.of(Ordering.ORDER);
  }

  @Override
  final Model model(Snapshot snapshot, Named<Array> parameters) {
    int[] order = Ordering.restore(snapshot);
    return new AutoregressiveModel(
        snapshot.withArrays(parameters.with(Ordering.toArrays(order))),
        conditionals(snapshot.settings()),
        parameters,
        order);
  }

  @Override
  final Model fit(Settings given, Table data, FitContext context) {
    int[] order =
        Ordering.choose(given, data.schema(), Randomness.of(context.seed()).branch("order"));
    Split split = Split.of(data, context, given).selectColumns(order);
    Settings settings = complete(given, split);
    Named<Array> learned =
        train(new AutoregressiveLoss(conditionals(settings)), settings, split, context);
    return restore(
        new Snapshot(name(), settings, data.schema(), learned.with(Ordering.toArrays(order))));
  }
}
