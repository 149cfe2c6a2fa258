package org.neboa.domain.internal.families.latenttree;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.neboa.api.BlanksException;
import org.neboa.api.Column;
import org.neboa.api.Estimator;
import org.neboa.api.Family;
import org.neboa.api.FitContext;
import org.neboa.api.InputException;
import org.neboa.api.Model;
import org.neboa.api.Readings;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.domain.Split;
import org.neboa.domain.Trainer;
import org.neboa.domain.TrainingSettings;
import org.neboa.domain.internal.frameworks.factorised.Counts;
import org.neboa.domain.internal.rows.RowSamples;

/**
 * The family {@code latent-tree}: its settings and its fit. The equations are in {@link
 * SumProduct}.
 */
public final class LatentTree implements Family {
  private static final Setting<Integer> STATES =
      Setting.integer("states", 1, 1024, "states of each column's hidden variable");

  /** The search for the tree counts every pair of columns. */
  private static final int MOST_COLUMNS = 2000;

  @Override
  public String name() {
    return "latent-tree";
  }

  @Override
  public String summary() {
    return "Hidden Chow-Liu tree over categories: exact, any blanks, in linear time";
  }

  @Override
  public List<Setting<?>> settings() {
    return Stream.concat(Stream.of(STATES), TrainingSettings.ALL.stream()).toList();
  }

  @Override
  public Set<BlanksException.Task> withAnyBlanks() {
    return Set.of(BlanksException.Task.values());
  }

  @Override
  public Table reads(Table rows, Settings settings) {
    return Readings.asStates(rows, name());
  }

  @Override
  public boolean takesStart() {
    return true;
  }

  @Override
  public Estimator estimator(Settings settings) {
    Settings validated = settings.validated(settings());
    return (train, context) -> fit(validated, reads(train, validated), context);
  }

  @Override
  public Model restore(Snapshot given) {
    Snapshot snapshot = given.validated(settings());
    if (!snapshot.schema().columns().stream().allMatch(Column::hasStates)) {
      throw new InputException(name() + " cannot model columns of these types");
    }
    Tree tree = Tree.restore(snapshot);
    return new LatentTreeModel(
        snapshot, tree, new SumProduct(tree, snapshot.schema(), snapshot.settings().get(STATES)));
  }

  private Model fit(Settings given, Table rows, FitContext context) {
    Split split = Split.of(rows, context, given);
    Settings settings = complete(given, split.train());
    Tree tree = context.start().map(Tree::restore).orElseGet(() -> chowLiu(split.train()));
    SumProduct network = new SumProduct(tree, rows.schema(), settings.get(STATES));
    Named<Array> learned = new Trainer(network, settings, split, context).fit(network.parameters());
    return restore(new Snapshot(name(), settings, rows.schema(), learned.with(tree.toArrays())));
  }

  private static Tree chowLiu(Table rows) {
    if (rows.width() > MOST_COLUMNS) {
      throw new InputException("a structure is learned for at most " + MOST_COLUMNS + " columns");
    }
    return Tree.of(rows.width(), new Counts(RowSamples.bounded(rows)).tree());
  }

  private static Settings complete(Settings given, Table train) {
    return TrainingSettings.complete(
        TrainingSettings.withFewerEpochsIfLarge(given, train)
            .suggest(STATES, Math.max(4, Math.min(64, train.rows() / 200)))
            .suggest(TrainingSettings.BATCH, Math.max(16, Math.min(200, train.rows() / 16)))
            .suggest(TrainingSettings.EPOCHS, 15)
            .suggest(TrainingSettings.LEARNING_RATE, 0.15)
            .suggest(TrainingSettings.WEIGHT_DECAY, 0),
        train.rows());
  }
}
