package org.neboa.domain;

import java.util.List;
import java.util.Set;
import org.neboa.api.BlanksException;
import org.neboa.api.Column;
import org.neboa.api.Figure;
import org.neboa.api.FitContext;
import org.neboa.api.Model;
import org.neboa.api.Schema;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.ColumnTypes;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.domain.internal.codecs.RealCoding;
import org.neboa.domain.internal.frameworks.energy.GibbsSampler;
import org.neboa.domain.internal.frameworks.energy.LayeredModel;
import org.neboa.domain.internal.frameworks.energy.Layers;
import org.neboa.domain.internal.frameworks.energy.PersistentChains;
import org.neboa.domain.internal.inference.chains.ImportanceScores;
import org.neboa.domain.internal.inference.chains.SavedLogZ;

/**
 * A family of energy models with any number of blocks. It supplies a {@link LayeredEnergy}. Mean
 * field, Gibbs or Metropolis chains, stochastic maximum likelihood and annealing are done here. It
 * reads bits, and numbers too if it {@link #takesReals}.
 */
public abstract class LayeredEnergyFamily extends TrainedFamily {
  /** For columns that are all binary or all real. */
  protected abstract LayeredEnergy energy(Settings settings, Schema columns);

  protected boolean takesReals() {
    return false;
  }

  @Override
  public final Table reads(Table rows, Settings settings) {
    return takesReals()
        ? ColumnTypes.asBitsOrReals(rows, name())
        : ColumnTypes.asBits(rows, name());
  }

  @Override
  public final Set<BlanksException.Task> withAnyBlanks() {
    return Set.of(BlanksException.Task.FILL);
  }

  @Override
  final List<Setting<?>> mechanismSettings() {
    return joined(
        List.of(Contrast.K, Layers.ITERATIONS, ImportanceScores.SAMPLES.byDefault(100)),
        GibbsSampler.SETTINGS);
  }

  @Override
  protected final Named<Array> constants(Settings settings, Table rows, Table train, long seed) {
    return RealCoding.constants(rows, train);
  }

  @Override
  final Table arranged(Snapshot snapshot, Table rows) {
    return RealCoding.restore(snapshot).encode(rows, DType.FLOAT32);
  }

  /** The likelihood gains most as the rate falls, so by default training runs to its end. */
  @Override
  final Settings complete(Settings settings, Table train) {
    return TrainingSettings.completeWithoutStopping(settings, train.rows());
  }

  @Override
  protected final List<Parameter> parameters(Snapshot snapshot) {
    return energy(snapshot.settings(), snapshot.schema()).parameters();
  }

  @Override
  protected final Objective loss(Snapshot snapshot, Split data) {
    return new PersistentChains(layers(snapshot));
  }

  @Override
  final Snapshot finished(Snapshot trained, Table train, FitContext context) {
    Engine engine = context.engine();
    Snapshot based =
        trained.withArrays(trained.arrays().with(layered(trained).bases(train, engine)));
    Figure logZ = layered(based).findLogZ(context.seed(), engine, context.progress());
    return SavedLogZ.record(logZ, based, context.progress());
  }

  @Override
  protected final Model model(Snapshot snapshot) {
    return layered(snapshot);
  }

  private LayeredModel layered(Snapshot snapshot) {
    return new LayeredModel(snapshot, layers(snapshot));
  }

  private Layers layers(Snapshot snapshot) {
    Schema schema = snapshot.schema();
    LayeredEnergy.Block visible =
        new LayeredEnergy.Block(schema.width(), !schema.allAre(Column.Type.BINARY));
    return new Layers(energy(snapshot.settings(), schema), visible, snapshot.settings());
  }
}
