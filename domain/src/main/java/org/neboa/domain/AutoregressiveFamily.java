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
import org.neboa.domain.internal.frameworks.autoregressive.AutoregressiveLoss;
import org.neboa.domain.internal.frameworks.autoregressive.AutoregressiveModel;
import org.neboa.domain.internal.frameworks.autoregressive.FixedOrderBits;
import org.neboa.domain.internal.frameworks.autoregressive.Ordering;

/**
 * A family of models {@code f(v) = prod_i P(v_i | v_1..v_(i-1))} over bits: the Bernoulli case of a
 * {@link NeuralFamily} in a fixed order, which may use fused kernels and draw many bits in one
 * step. It supplies parameters and conditionals. In its arrays, index i of an axis over the inputs
 * is position i of the order.
 */
public abstract class AutoregressiveFamily extends TrainedFamily {

  protected abstract Conditionals conditionals(Settings settings);

  /** The arrays of a model of this many columns. */
  protected abstract List<Parameter> parameters(Settings settings, int columns);

  @Override
  protected final List<Parameter> parameters(Snapshot snapshot) {
    return parameters(snapshot.settings(), snapshot.schema().width());
  }

  @Override
  public boolean takesInputs() {
    return true;
  }

  @Override
  public Set<BlanksException.Task> withAnyBlanks() {
    return Set.of(BlanksException.Task.FILL);
  }

  @Override
  final List<Setting<?>> mechanismSettings() {
    return List.of(Ordering.ORDER);
  }

  @Override
  protected final Named<Array> constants(Settings settings, Table rows, Table train, long seed) {
    return Ordering.toArrays(Ordering.choose(settings, rows.schema(), seed));
  }

  @Override
  final Table arranged(Snapshot snapshot, Table rows) {
    return rows.selectColumns(Ordering.restore(snapshot));
  }

  @Override
  protected Objective loss(Snapshot snapshot, Split data) {
    return new AutoregressiveLoss(
        name(),
        new FixedOrderBits(conditionals(snapshot.settings())),
        snapshot.schema().inputs().length);
  }

  @Override
  protected Model model(Snapshot snapshot) {
    return new AutoregressiveModel.OfBits(
        snapshot, new FixedOrderBits(conditionals(snapshot.settings())), parameters(snapshot));
  }
}
