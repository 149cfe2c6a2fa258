package org.neboa.domain;

import java.util.List;
import java.util.Set;
import org.neboa.api.BlanksException;
import org.neboa.api.FitContext;
import org.neboa.api.Model;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.domain.internal.frameworks.autoregressive.AutoregressiveLoss;
import org.neboa.domain.internal.frameworks.autoregressive.AutoregressiveModel;
import org.neboa.domain.internal.frameworks.autoregressive.CausalityProbe;
import org.neboa.domain.internal.frameworks.autoregressive.FixedOrderBits;
import org.neboa.domain.internal.frameworks.autoregressive.Ordering;

/**
 * A family of models {@code f(v) = prod_i P(v_i | v_1..v_(i-1))} over bits: the Bernoulli case of a
 * {@link NeuralFamily} in a fixed order, which may use fused kernels and draw many bits in one
 * step. It supplies parameters and conditionals. In its arrays, index i of an axis over the inputs
 * is position i of the order.
 */
public abstract class AutoregressiveFamily extends TrainedFamily {
  protected AutoregressiveFamily() {}

  protected abstract Conditionals conditionals(Settings settings);

  @Override
  public Set<BlanksException.Task> withAnyBlanks() {
    return Set.of(BlanksException.Task.FILL);
  }

  @Override
  final List<Setting<?>> mechanismSettings() {
    return List.of(Ordering.ORDER);
  }

  @Override
  final Model model(Snapshot snapshot, Named<Array> parameters) {
    return new AutoregressiveModel.OfBits(
        snapshot.withArrays(parameters),
        new FixedOrderBits(conditionals(snapshot.settings())),
        parameters,
        Ordering.restore(snapshot));
  }

  @Override
  final Model fit(Settings given, Table data, FitContext context) {
    int[] order = Ordering.choose(given, data.schema(), context);
    Split split = Split.of(data, context, given).selectColumns(order);
    Settings settings = complete(given, split);
    FixedOrderBits network = new FixedOrderBits(conditionals(settings));
    Named<Array> learned =
        train(
            new AutoregressiveLoss(network),
            settings,
            split,
            context,
            (start, toModel) ->
                new CausalityProbe(name(), network, toModel, split.train(), context.engine())
                    .check(start));
    return restore(
        new Snapshot(name(), settings, data.schema(), learned.with(Ordering.toArrays(order))));
  }
}
