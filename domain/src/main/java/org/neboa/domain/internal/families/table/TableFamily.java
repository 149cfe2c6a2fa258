package org.neboa.domain.internal.families.table;

import java.util.List;
import org.neboa.api.Checkpoints;
import org.neboa.api.FitContext;
import org.neboa.api.Model;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.privacy.Subjects;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.domain.NeuralFamily;
import org.neboa.domain.Objective;
import org.neboa.domain.Parameter;
import org.neboa.domain.Split;
import org.neboa.domain.TrainedFamily;
import org.neboa.domain.internal.frameworks.events.EventFit;
import org.neboa.domain.internal.frameworks.events.EventModel;
import org.neboa.domain.internal.frameworks.forests.VariableForest;
import org.neboa.domain.internal.frameworks.neural.HiddenLayers;
import org.neboa.domain.internal.frameworks.orderless.OrderingEnsemble;
import org.neboa.domain.internal.frameworks.tabular.EncodedTable;
import org.neboa.domain.internal.frameworks.tabular.TableCodec;
import org.neboa.domain.internal.frameworks.tabular.TabularFamily;

/**
 * The family {@code table}: its settings, and the steps of a fit. {@link EncodedTable} works out
 * the columns and rules, {@link TableLoss} trains a {@link TableNetwork}, and {@link TableTrees}
 * follow.
 */
public final class TableFamily extends TrainedFamily implements TabularFamily {

  static final Setting<Integer> COMPONENTS = NeuralFamily.COMPONENTS.byDefault(8);

  private static final int MOST_VALIDATED = 10_000;
  private static final String MARK = "encoding";

  @Override
  public String name() {
    return "table";
  }

  @Override
  public String summary() {
    return "For real tables: keeps rounding, bounds, times, blanks and rules; exact log-density";
  }

  @Override
  protected List<Setting<?>> ownSettings() {
    return joined(
        List.of(TrainingBudget.SECONDS),
        EncodedTable.SETTINGS,
        VariableForest.Size.SETTINGS,
        List.of(
            HiddenLayers.HIDDEN,
            TrainingBudget.LAYERS,
            COMPONENTS,
            TrainingBudget.DROPOUT,
            OrderingEnsemble.ORDERINGS,
            TrainingBudget.AVERAGING));
  }

  @Override
  public Model restore(Snapshot given) {
    if (given.schema().isSequential()) {
      return EventModel.restore(this, given);
    }

    // A model of format 2 lacks the setting, and withheld nothing.
    Settings saved = given.settings().with(Subjects.LEAST.name(), Subjects.leastIn(given));
    return checked(
        () -> super.restore(new Snapshot(name(), saved, given.schema(), given.arrays())));
  }

  @Override
  protected List<Parameter> parameters(Snapshot snapshot) {
    return new TableNetwork(snapshot).parameters();
  }

  @Override
  protected Objective loss(Snapshot snapshot, Split data) {
    return new TableLoss(new TableNetwork(snapshot));
  }

  @Override
  protected TableModel model(Snapshot snapshot) {
    return new TableModel(snapshot, new TableNetwork(snapshot));
  }

  @Override
  protected Model fit(Settings given, Table rows, FitContext context) {
    return rows.schema().isSequential()
        ? EventFit.of(this, given, rows, context)
        : fitEncoded(given, EncodedTable.of(given, rows, context), context);
  }

  @Override
  public Model fitEncoded(Settings given, EncodedTable data, FitContext context) {
    TableCodec codec = data.codec();
    Split split = data.split();
    TrainingBudget budget = TrainingBudget.of(given, codec.variables, split.train().rows());
    Named<Array> constants = codec.toArrays().with(OrderingEnsemble.toArrays(context));
    Split used =
        new Split(
            split.train().spread(budget.rowsUsed()), split.validation().spread(MOST_VALIDATED));
    Snapshot untrained = new Snapshot(name(), budget.settings(), codec.schema, constants);
    Snapshot trained = train(untrained, used, context.withCheckpoints(marked(context)));
    if (context.progress().wantsToStop()) {
      return restore(trained);
    }
    Named<Array> trees = TableTrees.fit(model(trained), data, given, context);
    return restore(trained.withArrays(trained.arrays().with(trees)));
  }

  /**
   * A checkpoint of format 2 has no mark. Its weights are for columns that were encoded otherwise.
   */
  private static Checkpoints marked(FitContext context) {
    Named<Array> saved = context.checkpoints().saved();
    if (!saved.names().isEmpty() && !saved.has(MARK)) {
      context
          .progress()
          .note("The checkpoint is of an earlier release, so training starts afresh.");
    }
    return new Checkpoints() {
      @Override
      public Named<Array> saved() {
        return saved.has(MARK) ? saved.only(name -> !name.equals(MARK)) : Named.none();
      }

      @Override
      public void save(Named<Array> state) {
        context.checkpoints().save(state.with(MARK, Array.vector(3)));
      }
    };
  }
}
