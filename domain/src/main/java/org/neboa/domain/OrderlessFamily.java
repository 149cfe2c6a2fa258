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
import org.neboa.api.tensor.Shape;

/**
 * A family whose one network serves every ordering (Uria, Murray and Larochelle 2014). A model is
 * the equal mixture of its densities under orderings that derive from the seed of its fit.
 */
public abstract class OrderlessFamily extends TrainedFamily {
  private static final Setting<Integer> ORDERINGS =
      Setting.integer("orderings", 1, 10_000, "how many orderings the ensemble mixes")
          .byDefault(1)
          .adjustable();
  private static final String SEED = "orderings_seed";

  protected OrderlessFamily() {}

  protected abstract Orderless network(Settings settings);

  @Override
  public final Set<BlanksException.Task> withAnyBlanks() {
    return Set.of(BlanksException.Task.SCORE, BlanksException.Task.FILL);
  }

  @Override
  final List<Setting<?>> mechanismSettings() {
    return List.of(ORDERINGS);
  }

  @Override
  final Model model(Snapshot snapshot, Named<Array> parameters) {
    Array seed = snapshot.array(SEED, Shape.of(1));
    Randomness orderings = Randomness.of(seed.toLongs()[0]).branch("orderings");
    return new OrderlessModel(
        snapshot.withArrays(parameters.with(SEED, seed)),
        network(snapshot.settings()),
        parameters,
        orderings,
        snapshot.settings().get(ORDERINGS));
  }

  @Override
  final Model fit(Settings given, Table data, FitContext context) {
    Split split = Split.of(data, context, given.get(TrainingSettings.HOLDOUT));
    Settings settings = complete(given, split);
    Named<Array> learned =
        new Trainer(new OrderlessLoss(network(settings)), settings, split, context)
            .fit(parameters(settings, data.width()));
    return restore(
        new Snapshot(
            name(),
            settings,
            data.schema(),
            learned.with(SEED, Array.of(Shape.of(1), new long[] {context.seed()}))));
  }
}
