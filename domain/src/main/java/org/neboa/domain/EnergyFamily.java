package org.neboa.domain;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.neboa.api.BlanksException;
import org.neboa.api.Figure;
import org.neboa.api.FitContext;
import org.neboa.api.Model;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;

/**
 * A family of energy models. It supplies parameters and an {@link Energy}; contrastive training,
 * Gibbs sampling, log Z, annealing and mean field are done here.
 */
public abstract class EnergyFamily extends TrainedFamily {
  protected EnergyFamily() {}

  protected abstract Energy energy(Settings settings);

  protected abstract int hiddenUnits(Settings settings);

  /**
   * From the arrays that training moves to the model's, for a family that trains in other
   * coordinates.
   */
  protected UnaryOperator<Named<Tensor>> fromTrainingCoordinates(Table train) {
    return UnaryOperator.identity();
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
    Named<Array> known = parameters;
    for (Map.Entry<String, Shape> optional :
        List.of(
            Map.entry(Chains.BASE, Shape.of(snapshot.schema().width())),
            Map.entry(EnergyModel.LOG_Z, Shape.of(2)))) {
      if (snapshot.arrays().has(optional.getKey())) {
        known =
            known.with(optional.getKey(), snapshot.array(optional.getKey(), optional.getValue()));
      }
    }
    return new EnergyModel(
        snapshot.withArrays(known),
        blocks(snapshot.settings(), snapshot.schema().width()),
        parameters);
  }

  @Override
  final Model fit(Settings given, Table data, FitContext context) {
    Split split = Split.of(data, context, given.get(TrainingSettings.HOLDOUT));
    Settings settings = complete(given, split);
    UnaryOperator<Named<Tensor>> coordinates = fromTrainingCoordinates(split.train());
    Named<Array> learned =
        new Trainer(
                new Contrast(blocks(settings, data.width()), settings, coordinates),
                settings,
                split,
                context)
            .fit(parameters(settings, data.width()));
    Named<Array> parameters =
        context
            .engine()
            .run(
                learned,
                (state, in) -> new Step.Result(Named.none(), coordinates.apply(state)),
                Named.none());
    Array base =
        Array.vector(
            Arrays.stream(Bernoulli.baseRates(split.train())).map(Bernoulli::logit).toArray());
    Snapshot snapshot =
        new Snapshot(name(), settings, data.schema(), parameters.with(Chains.BASE, base));
    Figure logZ =
        model(snapshot, parameters).findLogZ(context.seed(), context.engine(), context.progress());
    context
        .progress()
        .note(String.format(Locale.ROOT, "Log Z is %.4f (%s).", logZ.value(), logZ.kind()));
    return restore(
        snapshot.withArrays(
            snapshot
                .arrays()
                .with(EnergyModel.LOG_Z, Array.vector(logZ.value(), logZ.stdError().orElse(0)))));
  }

  private Blocks blocks(Settings settings, int columns) {
    return new Blocks(energy(settings), columns, hiddenUnits(settings));
  }
}
