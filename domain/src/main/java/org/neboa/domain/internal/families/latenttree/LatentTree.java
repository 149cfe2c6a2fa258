package org.neboa.domain.internal.families.latenttree;

import java.util.List;
import java.util.Set;
import org.neboa.api.BlanksException;
import org.neboa.api.Model;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.ColumnTypes;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.domain.Objective;
import org.neboa.domain.Parameter;
import org.neboa.domain.Split;
import org.neboa.domain.TrainedFamily;
import org.neboa.domain.TrainingSettings;
import org.neboa.domain.internal.frameworks.factorised.Counts;
import org.neboa.domain.internal.frameworks.factorised.StructureSearch;
import org.neboa.domain.internal.rows.RowSamples;

/**
 * The family {@code latent-tree}: its settings and its fit. The equations are in {@link
 * SumProduct}.
 */
public final class LatentTree extends TrainedFamily {
  private static final Setting<Integer> STATES =
      Setting.integer("states", 1, 1024, "states of each column's hidden variable");

  @Override
  public String name() {
    return "latent-tree";
  }

  @Override
  public String summary() {
    return "Hidden Chow-Liu tree over categories: exact, any blanks, in linear time";
  }

  @Override
  protected List<Setting<?>> ownSettings() {
    return List.of(STATES);
  }

  @Override
  public Set<BlanksException.Task> withAnyBlanks() {
    return Set.of(BlanksException.Task.values());
  }

  @Override
  public Table reads(Table rows, Settings settings) {
    return ColumnTypes.asStates(rows, name());
  }

  @Override
  protected Settings chooseSettings(Settings settings, Table train) {
    return settings
        .suggest(STATES, Math.max(4, Math.min(64, train.rows() / 200)))
        .suggest(TrainingSettings.BATCH, Math.max(16, Math.min(200, train.rows() / 16)))
        .suggest(TrainingSettings.EPOCHS, 15)
        .suggest(TrainingSettings.LEARNING_RATE, 0.15)
        .suggest(TrainingSettings.WEIGHT_DECAY, 0);
  }

  @Override
  protected Named<Array> constants(Settings settings, Table rows, Table train, long seed) {
    StructureSearch.requireFewColumns(train);
    return Tree.of(train.width(), new Counts(RowSamples.bounded(train)).tree()).toArrays();
  }

  @Override
  protected List<Parameter> parameters(Snapshot snapshot) {
    return network(snapshot).parameters();
  }

  @Override
  protected Objective loss(Snapshot snapshot, Split data) {
    return network(snapshot);
  }

  @Override
  protected Model model(Snapshot snapshot) {
    return new LatentTreeModel(snapshot, Tree.restore(snapshot), network(snapshot));
  }

  private static SumProduct network(Snapshot snapshot) {
    return new SumProduct(
        Tree.restore(snapshot), snapshot.schema(), snapshot.settings().get(STATES));
  }
}
