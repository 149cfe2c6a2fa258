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
import org.neboa.domain.internal.frameworks.orderless.AnyOrderBits;
import org.neboa.domain.internal.frameworks.orderless.OrderingEnsemble;
import org.neboa.domain.internal.frameworks.orderless.OrderlessLoss;
import org.neboa.domain.internal.frameworks.orderless.OrderlessModel;
import org.neboa.domain.internal.math.UnobservedWeights;

/**
 * A family of bits whose one network serves every ordering (Uria, Murray and Larochelle 2014): the
 * Bernoulli case of a {@link NeuralFamily} in any order, which draws many bits in one step. A model
 * is the equal mixture of its densities under orderings that derive from the seed of its fit.
 */
public abstract class OrderlessFamily extends TrainedFamily {
  protected OrderlessFamily() {}

  protected abstract Orderless network(Settings settings);

  @Override
  public final Set<BlanksException.Task> withAnyBlanks() {
    return Set.of(BlanksException.Task.values());
  }

  @Override
  final List<Setting<?>> mechanismSettings() {
    return List.of(OrderingEnsemble.ORDERINGS, UnobservedWeights.FLOOR);
  }

  @Override
  final Model model(Snapshot snapshot, Named<Array> parameters) {
    return new OrderlessModel(
        snapshot.withArrays(parameters),
        new AnyOrderBits(network(snapshot.settings())),
        parameters,
        OrderingEnsemble.restore(snapshot));
  }

  @Override
  final Model fit(Settings given, Table data, FitContext context) {
    Split split = Split.of(data, context, given);
    Settings settings = complete(given, split);
    boolean hasBlanks = split.train().hasBlanks() || split.validation().hasBlanks();
    Objective loss =
        new OrderlessLoss(
            new AnyOrderBits(network(settings)), hasBlanks, UnobservedWeights.inTraining(settings));
    Named<Array> learned = train(loss, settings, split, context, (start, toModel) -> {});
    return restore(
        new Snapshot(
            name(), settings, data.schema(), learned.with(OrderingEnsemble.toArrays(context))));
  }
}
