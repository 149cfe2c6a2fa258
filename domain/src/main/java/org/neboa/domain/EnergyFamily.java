package org.neboa.domain;

import static org.neboa.api.tensor.DType.FLOAT32;
import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.neboa.api.BlanksException;
import org.neboa.api.Column;
import org.neboa.api.Figure;
import org.neboa.api.FitContext;
import org.neboa.api.Model;
import org.neboa.api.Readings;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.internal.codecs.Scales;
import org.neboa.domain.internal.frameworks.energy.Annealing;
import org.neboa.domain.internal.frameworks.energy.BipartiteEnergy;
import org.neboa.domain.internal.frameworks.energy.BlockContrast;
import org.neboa.domain.internal.frameworks.energy.BlockGibbsChains;
import org.neboa.domain.internal.frameworks.energy.CheckedEnergy;
import org.neboa.domain.internal.frameworks.energy.EnergyModel;
import org.neboa.domain.internal.frameworks.energy.GibbsSampler;
import org.neboa.domain.internal.frameworks.energy.VisibleCoding;
import org.neboa.domain.internal.frameworks.energy.VisibleUnits;
import org.neboa.domain.internal.inference.chains.SavedLogZ;

/**
 * A family of energy models. It supplies parameters and an {@link Energy}; contrastive training,
 * Gibbs sampling, log Z, annealing and mean field are done here.
 */
public abstract class EnergyFamily extends TrainedFamily {
  protected EnergyFamily() {}

  protected abstract Energy energy(Settings settings);

  protected abstract int hiddenUnits(Settings settings);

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
    return visibleNoise(settings).isPresent()
        ? Readings.asReals(rows, name())
        : Readings.asBits(rows, name());
  }

  @Override
  final Column.Type columnType(Settings settings) {
    return visibleNoise(settings).isPresent() ? Column.Type.REAL : Column.Type.BINARY;
  }

  @Override
  public final Set<BlanksException.Task> withAnyBlanks() {
    return Set.of(BlanksException.Task.FILL);
  }

  @Override
  final List<Setting<?>> mechanismSettings() {
    return Stream.of(Contrast.SETTINGS, GibbsSampler.SETTINGS, Annealing.SETTINGS)
        .flatMap(List::stream)
        .toList();
  }

  @Override
  final EnergyModel model(Snapshot snapshot, Named<Array> parameters) {
    VisibleCoding coding =
        new VisibleCoding(
            snapshot.schema(),
            visibleNoise(snapshot.settings()).stream()
                .mapToObj(noise -> Scales.restore(snapshot))
                .findAny());
    Named<Array> known = parameters.with(coding.toArrays());
    for (Map.Entry<String, Shape> optional :
        List.of(
            Map.entry(BlockGibbsChains.BASE, Shape.of(snapshot.schema().width())),
            Map.entry(SavedLogZ.ARRAY, Shape.of(2)))) {
      if (snapshot.arrays().has(optional.getKey())) {
        known =
            known.with(optional.getKey(), snapshot.array(optional.getKey(), optional.getValue()));
      }
    }
    return new EnergyModel(
        snapshot.withArrays(known),
        blocks(snapshot.settings(), snapshot.schema().width()),
        coding,
        parameters);
  }

  @Override
  final Model fit(Settings given, Table data, FitContext context) {
    Split rows = Split.of(data, context, given);
    VisibleCoding coding =
        new VisibleCoding(
            data.schema(),
            visibleNoise(given).stream()
                .mapToObj(
                    noise ->
                        context
                            .start()
                            .map(Scales::restore)
                            .orElseGet(
                                () ->
                                    Scales.of(rows.train()).covering(Scales.of(data)).times(noise)))
                .findAny());
    Split split =
        new Split(coding.encode(rows.train(), FLOAT32), coding.encode(rows.validation(), FLOAT32));
    Settings settings = complete(given, split);
    Named<Array> parameters =
        train(
            new BlockContrast(blocks(settings, data.width()), settings),
            settings,
            split,
            context,
            (start, toModel) -> {});
    Array base =
        coding.scales().isPresent()
            ? Array.zeros(FLOAT64, Shape.of(data.width()))
            : Array.vector(
                Arrays.stream(Bernoulli.baseRates(split.train())).map(Bernoulli::logit).toArray());
    Snapshot snapshot =
        new Snapshot(
            name(),
            settings,
            data.schema(),
            parameters.with(BlockGibbsChains.BASE, base).with(coding.toArrays()));
    Figure logZ =
        model(snapshot, parameters).findLogZ(context.seed(), context.engine(), context.progress());
    return restore(SavedLogZ.record(logZ, snapshot, context.progress()));
  }

  private BipartiteEnergy blocks(Settings settings, int columns) {
    return new BipartiteEnergy(
        new CheckedEnergy(energy(settings), columns, hiddenUnits(settings)),
        columns,
        hiddenUnits(settings),
        visibleNoise(settings).isPresent() ? VisibleUnits.NORMALS : VisibleUnits.BITS);
  }
}
