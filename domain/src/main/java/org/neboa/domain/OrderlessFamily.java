package org.neboa.domain;

import java.util.List;
import java.util.Set;
import org.neboa.api.BlanksException;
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

  protected abstract Orderless network(Settings settings);

  /** The arrays of a model of this many columns. */
  protected abstract List<Parameter> parameters(Settings settings, int columns);

  @Override
  protected final List<Parameter> parameters(Snapshot snapshot) {
    return parameters(snapshot.settings(), snapshot.schema().width());
  }

  @Override
  public final Set<BlanksException.Task> withAnyBlanks() {
    return Set.of(BlanksException.Task.values());
  }

  @Override
  final List<Setting<?>> mechanismSettings() {
    return List.of(OrderingEnsemble.ORDERINGS, UnobservedWeights.FLOOR);
  }

  @Override
  protected final Named<Array> constants(Settings settings, Table rows, Table train, long seed) {
    return OrderingEnsemble.toArrays(seed);
  }

  @Override
  protected final Objective loss(Snapshot snapshot, Split data) {
    boolean hasBlanks = data.train().hasBlanks() || data.validation().hasBlanks();
    UnobservedWeights weights = UnobservedWeights.inTraining(snapshot.settings());
    return new OrderlessLoss(new AnyOrderBits(network(snapshot.settings())), hasBlanks, weights);
  }

  @Override
  protected Model model(Snapshot snapshot) {
    AnyOrderBits network = new AnyOrderBits(network(snapshot.settings()));
    return new OrderlessModel(snapshot, network, parameters(snapshot));
  }
}
