package org.neboa.domain;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.neboa.api.BlanksException;
import org.neboa.api.Column;
import org.neboa.api.Estimator;
import org.neboa.api.Family;
import org.neboa.api.FitContext;
import org.neboa.api.InputException;
import org.neboa.api.Model;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.domain.internal.codecs.Scales;
import org.neboa.domain.internal.frameworks.autoregressive.AutoregressiveLoss;
import org.neboa.domain.internal.frameworks.autoregressive.AutoregressiveModel;
import org.neboa.domain.internal.frameworks.autoregressive.CausalityProbe;
import org.neboa.domain.internal.frameworks.autoregressive.Ordering;
import org.neboa.domain.internal.frameworks.neural.ColumnEncoding;
import org.neboa.domain.internal.frameworks.neural.ColumnNetwork;
import org.neboa.domain.internal.frameworks.orderless.OrderingEnsemble;
import org.neboa.domain.internal.frameworks.orderless.OrderlessLoss;
import org.neboa.domain.internal.frameworks.orderless.OrderlessModel;
import org.neboa.domain.internal.math.UnobservedWeights;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.nn.ColumnDistribution;
import org.neboa.domain.nn.ColumnDistributions;
import org.neboa.domain.nn.Columns;
import org.neboa.domain.nn.Layer;

/**
 * A family of models {@code f(x) = prod_i f(x_i | x_1..x_(i-1))} over columns of any types. It
 * supplies the network that maps known cells to the parameters of each column's distribution.
 * Scaling, training, scoring, sampling, filling, explaining and saving are done here.
 */
public abstract class NeuralFamily implements Family {
  /** The orders in which a network can predict the columns. */
  public enum Order {
    /**
     * One order, which the setting {@code order} gives. Each column's outputs must depend only on
     * the inputs of earlier columns, and a fit checks that before it trains.
     */
    FIXED,
    /**
     * Any order. Training hides random cells from the network, so rows may have blanks anywhere. A
     * model is the equal mixture of its densities under as many orders as the setting {@code
     * orderings} gives.
     */
    ANY
  }

  /**
   * For {@link #ownSettings}, to let users change the mixtures. {@code auto} grows with the rows.
   */
  public static final Setting<Integer> COMPONENTS =
      Setting.integer("components", 1, 1000, "components in the mixture for each number");

  /** For {@link #ownSettings}, to let users change the floor under a normal's scale. */
  public static final Setting<Double> MIN_SCALE = Scales.MIN_SCALE.byDefault(0.01);

  private final boolean anyOrder;

  protected NeuralFamily(Order order) {
    this.anyOrder = order == Order.ANY;
  }

  /**
   * The settings particular to this family. {@link #COMPONENTS} is added if it is not among them.
   */
  protected abstract List<Setting<?>> ownSettings();

  /** From {@code [n, columns.inputs()]} to {@code [n, columns.outputs()]}. */
  protected abstract Layer network(Columns columns, Settings settings);

  /**
   * Gives each of its own {@code auto} settings a value for these rows, and any training ones it
   * likes.
   */
  protected Settings suit(Settings settings, Table train) {
    return settings;
  }

  /**
   * The distribution of a column. It is asked for once for the reals, once for the integers, and
   * once for each number of states.
   */
  protected ColumnDistribution distribution(Column column, Settings settings) {
    return switch (column.type()) {
      case BINARY, CATEGORICAL ->
          column.states() == 2
              ? ColumnDistributions.bernoulli()
              : ColumnDistributions.categorical(column.states());
      case INTEGER -> ColumnDistributions.roundedLogisticMixture(settings.get(COMPONENTS));
      case REAL ->
          ColumnDistributions.normalMixture(settings.get(COMPONENTS), settings.get(MIN_SCALE));
    };
  }

  /** Takes columns of every type as they are. */
  @Override
  public Table reads(Table rows, Settings settings) {
    return rows;
  }

  @Override
  public final Set<BlanksException.Task> withAnyBlanks() {
    return anyOrder ? Set.of(BlanksException.Task.values()) : Set.of(BlanksException.Task.FILL);
  }

  @Override
  public final List<Setting<?>> settings() {
    List<Setting<?>> all = new ArrayList<>(ownSettings());
    if (all.stream().noneMatch(own -> own.name().equals(COMPONENTS.name()))) {
      all.add(COMPONENTS);
    }
    all.addAll(
        anyOrder
            ? List.of(OrderingEnsemble.ORDERINGS, UnobservedWeights.FLOOR)
            : List.of(Ordering.ORDER));
    all.addAll(TrainingSettings.ALL);
    return List.copyOf(all);
  }

  @Override
  public boolean takesStart() {
    return true;
  }

  @Override
  public final Estimator estimator(Settings settings) {
    Settings validated = settings.validated(settings());
    return (train, context) -> {
      Table rows = reads(train, validated);
      return restore(
          anyOrder
              ? fitInAnyOrder(validated, rows, context)
              : fitInOneOrder(validated, rows, context));
    };
  }

  @Override
  public final Model restore(Snapshot given) {
    Snapshot snapshot = given.validated(settings());
    Settings settings = snapshot.settings();
    Table noRows = Table.blank(snapshot.schema(), 0);
    if (!reads(noRows, settings).schema().equals(noRows.schema())) {
      throw new InputException(name() + " cannot model columns of these types");
    }
    int[] order = anyOrder ? Vectors.range(noRows.width()) : Ordering.restore(snapshot);
    ColumnEncoding encoding =
        ColumnEncoding.restore(
            snapshot,
            noRows.selectColumns(order).schema(),
            column -> distribution(column, settings));
    Layer layers = network(encoding.columns(), settings);
    ColumnNetwork network = new ColumnNetwork(encoding, layers, anyOrder);
    Named<Array> parameters = Parameter.restore(layers.parameters(), snapshot);
    Snapshot checked = snapshot.withArrays(parameters.with(encoding.toArrays()));
    return anyOrder
        ? new OrderlessModel(checked, network, parameters, OrderingEnsemble.restore(snapshot))
        : new AutoregressiveModel(checked, network, parameters, order);
  }

  private Snapshot fitInOneOrder(Settings given, Table data, FitContext context) {
    Split.refuseBlanks(data, context, name());
    int[] order = Ordering.choose(given, data.schema(), context);
    Split split = Split.of(data, context, given).selectColumns(order);
    Settings settings = complete(given, split.train());
    ColumnEncoding encoding =
        encoding(
            split.train(),
            () -> Scales.of(split.train()).covering(Scales.of(data.selectColumns(order))),
            settings,
            context);
    Layer layers = network(encoding.columns(), settings);
    ColumnNetwork network = new ColumnNetwork(encoding, layers, false);
    CausalityProbe probe =
        new CausalityProbe(
            name(), network, UnaryOperator.identity(), split.train(), context.engine());
    Named<Array> learned =
        new Trainer(new AutoregressiveLoss(network), settings, split, context)
            .fit(layers.parameters(), probe::check);
    return new Snapshot(
        name(),
        settings,
        data.schema(),
        learned.with(encoding.toArrays()).with(Ordering.toArrays(order)));
  }

  private Snapshot fitInAnyOrder(Settings given, Table data, FitContext context) {
    Split split = Split.of(data, context, given);
    Settings settings = complete(given, split.train());
    ColumnEncoding encoding = encoding(data, () -> Scales.of(data), settings, context);
    Layer layers = network(encoding.columns(), settings);
    Objective loss =
        new OrderlessLoss(
            new ColumnNetwork(encoding, layers, true),
            true,
            UnobservedWeights.inTraining(settings));
    Named<Array> learned = new Trainer(loss, settings, split, context).fit(layers.parameters());
    return new Snapshot(
        name(),
        settings,
        data.schema(),
        learned.with(encoding.toArrays()).with(OrderingEnsemble.toArrays(context)));
  }

  /** A model to go on from keeps its own, since its weights mean nothing under other scales. */
  private ColumnEncoding encoding(
      Table rows, Supplier<Scales> scales, Settings settings, FitContext context) {
    Function<Column, ColumnDistribution> distributions = column -> distribution(column, settings);
    return context
        .start()
        .map(model -> ColumnEncoding.restore(model, rows.schema(), distributions))
        .orElseGet(() -> ColumnEncoding.of(rows, scales.get(), distributions));
  }

  /**
   * Mixtures gain most as the learning rate falls, so by default training runs to its last epoch.
   */
  private Settings complete(Settings given, Table train) {
    int components = Math.max(1, Math.min(10, (int) Math.sqrt(train.rows() / 16.0)));
    return TrainingSettings.completeWithoutStopping(
        suit(TrainingSettings.withFewerEpochsIfLarge(given, train), train)
            .suggest(COMPONENTS, components),
        train.rows());
  }
}
