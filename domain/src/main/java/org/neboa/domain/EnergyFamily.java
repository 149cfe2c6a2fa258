package org.neboa.domain;

import static org.neboa.api.tensor.DType.FLOAT32;

import java.util.List;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.neboa.api.BlanksException;
import org.neboa.api.Figure;
import org.neboa.api.FitContext;
import org.neboa.api.Model;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.ColumnTypes;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.internal.codecs.RealCoding;
import org.neboa.domain.internal.codecs.Scales;
import org.neboa.domain.internal.frameworks.energy.BipartiteEnergy;
import org.neboa.domain.internal.frameworks.energy.BlockContrast;
import org.neboa.domain.internal.frameworks.energy.BlockGibbsChains;
import org.neboa.domain.internal.frameworks.energy.ClampedContrast;
import org.neboa.domain.internal.frameworks.energy.ClampedModel;
import org.neboa.domain.internal.frameworks.energy.EnergyModel;
import org.neboa.domain.internal.frameworks.energy.GibbsSampler;
import org.neboa.domain.internal.frameworks.energy.Units;
import org.neboa.domain.internal.inference.chains.SavedLogZ;

/**
 * A family of energy models. It supplies parameters and an {@link Energy}; contrastive training,
 * Gibbs sampling, log Z, annealing and mean field are done here.
 */
public abstract class EnergyFamily extends TrainedFamily {

  protected abstract Energy energy(Settings settings);

  protected abstract int hiddenUnits(Settings settings);

  /** The arrays of a model of this many columns. */
  protected abstract List<Parameter> parameters(Settings settings, int columns);

  @Override
  protected final List<Parameter> parameters(Snapshot snapshot) {
    return parameters(snapshot.settings(), snapshot.schema().width());
  }

  /** The change of coordinates, for a family in which it does not depend on the settings. */
  protected UnaryOperator<Named<Tensor>> fromTrainingCoordinates(Table train) {
    return UnaryOperator.identity();
  }

  @Override
  protected UnaryOperator<Named<Tensor>> fromTrainingCoordinates(Settings settings, Table train) {
    return fromTrainingCoordinates(train);
  }

  /**
   * For visible units that are reals, their standard deviation given the hidden ones, as a share of
   * their column's. They are measured in that unit from the column's mean, and their logits are
   * means.
   */
  protected OptionalDouble visibleNoise(Settings settings) {
    return OptionalDouble.empty();
  }

  @Override
  public Table reads(Table rows, Settings settings) {
    boolean reals = visibleNoise(settings).isPresent();
    return reals ? ColumnTypes.asReals(rows, name()) : ColumnTypes.asBits(rows, name());
  }

  @Override
  public boolean takesInputs() {
    return true;
  }

  @Override
  public final Set<BlanksException.Task> withAnyBlanks() {
    return Set.of(BlanksException.Task.FILL);
  }

  @Override
  final List<Setting<?>> mechanismSettings() {
    return joined(Contrast.SETTINGS, GibbsSampler.SETTINGS);
  }

  @Override
  protected final Named<Array> constants(Settings settings, Table rows, Table train, long seed) {
    OptionalDouble noise = visibleNoise(settings);
    return noise.isPresent()
        ? Scales.of(train).covering(Scales.of(rows)).times(noise.getAsDouble()).toArrays()
        : Named.none();
  }

  @Override
  final Table arranged(Snapshot snapshot, Table rows) {
    return RealCoding.restore(snapshot).encode(rows, FLOAT32);
  }

  @Override
  protected final Objective loss(Snapshot snapshot, Split data) {
    return isConditional(snapshot)
        ? clamped(snapshot)
        : new BlockContrast(blocks(snapshot), snapshot.settings());
  }

  /** Annealing starts from the training rows' base rates. */
  @Override
  final Snapshot finished(Snapshot trained, Table train, FitContext context) {
    boolean reals = visibleNoise(trained.settings()).isPresent();
    double[] base = reals ? new double[train.width()] : Bernoulli.baseLogits(train);
    Snapshot snapshot =
        trained.withArrays(trained.arrays().with(BlockGibbsChains.BASE, Array.vector(base)));
    if (isConditional(snapshot)) {
      return snapshot;
    }
    Figure logZ =
        energyModel(snapshot).findLogZ(context.seed(), context.engine(), context.progress());
    return SavedLogZ.record(logZ, snapshot, context.progress());
  }

  @Override
  protected final Model model(Snapshot snapshot) {
    return isConditional(snapshot)
        ? new ClampedModel(energyModel(snapshot), clamped(snapshot))
        : energyModel(snapshot);
  }

  private static boolean isConditional(Snapshot snapshot) {
    return snapshot.schema().inputs().length > 0;
  }

  private ClampedContrast clamped(Snapshot snapshot) {
    return new ClampedContrast(
        blocks(snapshot), snapshot.schema(), snapshot.settings().get(Contrast.K));
  }

  private EnergyModel energyModel(Snapshot snapshot) {
    return new EnergyModel(snapshot, blocks(snapshot), parameters(snapshot));
  }

  private BipartiteEnergy blocks(Snapshot snapshot) {
    Settings settings = snapshot.settings();
    int columns = snapshot.schema().width();
    Units units = visibleNoise(settings).isPresent() ? Units.NORMALS : Units.BITS;
    return new BipartiteEnergy(energy(settings), columns, hiddenUnits(settings), units);
  }
}
