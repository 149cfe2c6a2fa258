package org.neboa.domain.internal.families.table;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import org.neboa.api.Column;
import org.neboa.api.FitContext;
import org.neboa.api.InputException;
import org.neboa.api.Model;
import org.neboa.api.Schema;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.binding.ColumnTypes;
import org.neboa.api.internal.families.NeedsExtremeRows;
import org.neboa.api.internal.families.Takes;
import org.neboa.api.internal.privacy.RareLabels;
import org.neboa.api.internal.privacy.Subjects;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.domain.NeuralFamily;
import org.neboa.domain.Objective;
import org.neboa.domain.Parameter;
import org.neboa.domain.Split;
import org.neboa.domain.TrainedFamily;
import org.neboa.domain.internal.families.table.columns.Support;
import org.neboa.domain.internal.frameworks.neural.HiddenLayers;
import org.neboa.domain.internal.frameworks.orderless.OrderingEnsemble;
import org.neboa.domain.internal.math.Vectors;

/**
 * The family {@code table}: its settings, and the steps of a fit. {@link TableCodec} works out the
 * columns and rules, {@link TableNetwork} is the model, and {@link TableLoss} trains it.
 */
public final class TableFamily extends TrainedFamily implements NeedsExtremeRows, Takes.AnyBlanks {

  static final Setting<Integer> COMPONENTS = NeuralFamily.COMPONENTS.byDefault(8);

  private static final Setting<Boolean> RULES =
      Setting.flag("rules", "find the rules that every training row obeys, and keep to them")
          .byDefault(true);
  private static final Setting<String> NO_RULES_FOR =
      Setting.text(
          "no-rules-for",
          "column names with commas between",
          "columns that no rule may involve; auto is none");
  private static final Setting<Boolean> UNSEEN =
      Setting.flag(
              "unseen",
              "keep some probability for labels and numbers outside those of the training rows")
          .byDefault(true);

  private static final int MOST_VALIDATED = 10_000;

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
    return List.of(
        TrainingBudget.SECONDS,
        RULES,
        NO_RULES_FOR,
        UNSEEN,
        Subjects.LEAST,
        HiddenLayers.HIDDEN,
        TrainingBudget.LAYERS,
        COMPONENTS,
        TrainingBudget.DROPOUT,
        OrderingEnsemble.ORDERINGS);
  }

  @Override
  public List<Setting<?>> settings() {
    Setting<?> averaging = TrainingBudget.AVERAGING;
    return super.settings().stream()
        .<Setting<?>>map(own -> own.name().equals(averaging.name()) ? averaging : own)
        .toList();
  }

  @Override
  public Table reads(Table rows, Settings settings) {
    return rows;
  }

  @Override
  public Optional<String> unsuitedTo(Table rows) {
    return Optional.of("it is for mixed columns, and these are many bits")
        .filter(reason -> ColumnTypes.isWideAndBinary(rows.schema()));
  }

  @Override
  public int mostLabels() {
    return Column.MAX_POOLED_LABELS;
  }

  @Override
  public boolean keepsSpelling() {
    return true;
  }

  @Override
  public int[] extremeRows(Snapshot model, Table part) {
    return ExtremeRows.in(RareLabels.pooled(part, model.schema()), TableCodec.restore(model))
        .distinct()
        .toArray();
  }

  @Override
  public Model restore(Snapshot given) {
    // A model of format 2 lacks the setting, and withheld nothing.
    Settings saved = given.settings().with(Subjects.LEAST.name(), Subjects.leastIn(given));
    try {
      return super.restore(new Snapshot(name(), saved, given.schema(), given.arrays()));
    } catch (IndexOutOfBoundsException mismatch) {
      throw new InputException("the arrays of this table model do not fit its columns", mismatch);
    }
  }

  @Override
  protected List<Parameter> parameters(Snapshot snapshot) {
    return new TableNetwork(TableCodec.restore(snapshot).variables, snapshot.settings())
        .parameters();
  }

  @Override
  protected Objective loss(Snapshot snapshot, Split data) {
    TableCodec codec = TableCodec.restore(snapshot);
    int[] order = codec.order(Vectors.range(snapshot.schema().width()));
    return new TableLoss(codec, new TableNetwork(codec.variables, snapshot.settings()), order);
  }

  @Override
  protected Model model(Snapshot snapshot) {
    TableCodec codec = TableCodec.restore(snapshot);
    return new TableModel(snapshot, codec, new TableNetwork(codec.variables, snapshot.settings()));
  }

  @Override
  protected Model fit(Settings given, Table data, FitContext context) {
    for (int i = 0; i < data.width(); i++) {
      if (data.known(i).findAny().isEmpty()) {
        String name = Messages.quoted(data.schema().names().get(i));
        throw new InputException("the column " + name + " is empty; leave it out");
      }
    }
    int least = given.get(Subjects.LEAST);
    Schema schema =
        context.start().map(Snapshot::schema).orElseGet(() -> RareLabels.without(data, least));
    Map<String, Integer> withheld = new HashMap<>();
    data.schema().columns().forEach(column -> withheld.put(column.name(), column.states()));
    schema.columns().forEach(own -> withheld.merge(own.name(), -own.states(), Integer::sum));
    Support support = new Support(given.get(UNSEEN), least, withheld);
    UnaryOperator<Table> hide =
        context.start().isPresent() ? rows -> rows : withoutRareBits(data, least);
    UnaryOperator<Table> shared = rows -> RareLabels.pooled(hide.apply(rows), schema);
    Split split = Split.of(data, context, given).map(shared);
    TableCodec codec =
        context.start().isPresent()
            ? TableCodec.restore(context.start().get())
                .forNewRows(shared.apply(data), context.progress())
            : TableCodec.of(
                schema, shared.apply(data), split.train(), ruled(given, schema), support);
    codec.findings().forEach(line -> context.progress().note(line + "."));
    TrainingBudget budget = TrainingBudget.of(given, codec.variables, split.train().rows());
    Named<Array> constants = codec.toArrays().with(OrderingEnsemble.toArrays(context));
    Split used =
        new Split(
            split.train().spread(budget.rowsUsed()), split.validation().spread(MOST_VALIDATED));
    return restore(
        train(new Snapshot(name(), budget.settings(), schema, constants), used, context));
  }

  private static IntPredicate ruled(Settings settings, Schema schema) {
    String[] names =
        settings.isAuto(NO_RULES_FOR) ? new String[0] : settings.get(NO_RULES_FOR).split(",", -1);
    List<Integer> exempt = Arrays.stream(names).map(String::strip).map(schema::indexOf).toList();
    return column -> settings.get(RULES) && !exempt.contains(column);
  }

  /**
   * Puts the other value in place of each bit that too few subjects hold. A column of bits has both
   * of its values whatever the rows hold, so a rare one cannot be left out as a label is.
   */
  private static UnaryOperator<Table> withoutRareBits(Table all, int least) {
    double[] only = Vectors.filled(all.width(), Double.NaN);
    for (int i = 0; i < only.length; i++) {
      Column column = all.schema().columns().get(i);
      if (column.hasStates() && !RareLabels.areText(column)) {
        boolean[] shared = Subjects.share(all, i, least);
        only[i] = shared[0] == shared[1] || least == 1 ? Double.NaN : shared[0] ? 0 : 1;
      }
    }
    if (Arrays.stream(only).allMatch(Double::isNaN)) {
      return rows -> rows;
    }
    return rows -> {
      Table.Cells cells =
          (r, i) -> Double.isNaN(only[i] + rows.get(r, i)) ? rows.get(r, i) : only[i];
      return Table.computed(rows.schema(), rows.rows(), cells).with(rows.fingerprints());
    };
  }
}
