package org.neboa.domain;

import java.util.List;
import java.util.Set;
import org.neboa.api.BlanksException;
import org.neboa.api.Column;
import org.neboa.api.Model;
import org.neboa.api.Schema;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.domain.internal.codecs.Scales;
import org.neboa.domain.internal.frameworks.autoregressive.AutoregressiveLoss;
import org.neboa.domain.internal.frameworks.autoregressive.AutoregressiveModel;
import org.neboa.domain.internal.frameworks.autoregressive.Ordering;
import org.neboa.domain.internal.frameworks.neural.ColumnEncoding;
import org.neboa.domain.internal.frameworks.neural.ColumnNetwork;
import org.neboa.domain.internal.frameworks.orderless.OrderingEnsemble;
import org.neboa.domain.internal.frameworks.orderless.OrderlessLoss;
import org.neboa.domain.internal.frameworks.orderless.OrderlessModel;
import org.neboa.domain.internal.math.UnobservedWeights;
import org.neboa.domain.nn.ColumnDistribution;
import org.neboa.domain.nn.ColumnDistributions;
import org.neboa.domain.nn.Columns;
import org.neboa.domain.nn.Layer;

/**
 * A family of models {@code f(x) = prod_i f(x_i | x_1..x_(i-1))} over columns of any types. It
 * supplies the network that maps known cells to the parameters of each column's distribution.
 * Scaling, training, scoring, sampling, filling, explaining and saving are done here.
 */
public abstract class NeuralFamily extends TrainedFamily {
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
  @Override
  protected abstract List<Setting<?>> ownSettings();

  /** From {@code [n, columns.inputs()]} to {@code [n, columns.outputs()]}. */
  protected abstract Layer network(Columns columns, Settings settings);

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
  public final boolean takesInputs() {
    return !anyOrder;
  }

  @Override
  public final Set<BlanksException.Task> withAnyBlanks() {
    return anyOrder ? Set.of(BlanksException.Task.values()) : Set.of(BlanksException.Task.FILL);
  }

  @Override
  final List<Setting<?>> mechanismSettings() {
    boolean hasComponents =
        ownSettings().stream().anyMatch(own -> own.name().equals(COMPONENTS.name()));
    List<Setting<?>> ofEnsemble = List.of(OrderingEnsemble.ORDERINGS, UnobservedWeights.FLOOR);
    List<Setting<?>> ofOrder = anyOrder ? ofEnsemble : List.of(Ordering.ORDER);
    return hasComponents ? ofOrder : joined(List.of(COMPONENTS), ofOrder);
  }

  @Override
  protected final Named<Array> constants(Settings settings, Table rows, Table train, long seed) {
    if (anyOrder) {
      return ColumnEncoding.constants(rows, Scales.of(rows)).with(OrderingEnsemble.toArrays(seed));
    }
    int[] order = Ordering.choose(settings, rows.schema(), seed);
    Table ordered = train.selectColumns(order);
    Scales scales = Scales.of(ordered).covering(Scales.of(rows.selectColumns(order)));
    return ColumnEncoding.constants(ordered, scales).with(Ordering.toArrays(order));
  }

  @Override
  final Table arranged(Snapshot snapshot, Table rows) {
    return anyOrder ? rows : rows.selectColumns(Ordering.restore(snapshot));
  }

  @Override
  protected final List<Parameter> parameters(Snapshot snapshot) {
    return columnNetwork(snapshot).parameters();
  }

  @Override
  protected final Objective loss(Snapshot snapshot, Split data) {
    ColumnNetwork network = columnNetwork(snapshot);
    return anyOrder
        ? new OrderlessLoss(network, true, UnobservedWeights.inTraining(snapshot.settings()))
        : new AutoregressiveLoss(name(), network, snapshot.schema().inputs().length);
  }

  @Override
  protected final Model model(Snapshot snapshot) {
    ColumnNetwork network = columnNetwork(snapshot);
    return anyOrder
        ? new OrderlessModel(snapshot, network, network.parameters())
        : new AutoregressiveModel(snapshot, network, network.parameters());
  }

  /** Mixtures gain most as the rate falls, so by default training runs to its last epoch. */
  @Override
  final Settings complete(Settings settings, Table train) {
    int components = Math.max(1, Math.min(10, (int) Math.sqrt(train.rows() / 16.0)));
    return TrainingSettings.completeWithoutStopping(
        settings.suggest(COMPONENTS, components), train.rows());
  }

  private ColumnNetwork columnNetwork(Snapshot snapshot) {
    Schema inOrder = arranged(snapshot, Table.blank(snapshot.schema(), 0)).schema();
    ColumnEncoding encoding =
        new ColumnEncoding(snapshot, inOrder, column -> distribution(column, snapshot.settings()));
    return new ColumnNetwork(encoding, network(encoding.columns(), snapshot.settings()), anyOrder);
  }
}
