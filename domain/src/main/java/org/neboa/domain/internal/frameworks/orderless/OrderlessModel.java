package org.neboa.domain.internal.frameworks.orderless;

import java.util.List;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import org.neboa.api.Ensemble;
import org.neboa.api.Explainer;
import org.neboa.api.Kind;
import org.neboa.api.Progress;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.Objective;
import org.neboa.domain.Parameter;
import org.neboa.domain.TrainedModel;
import org.neboa.domain.internal.conditioning.TakesAnyBlanks;
import org.neboa.domain.internal.frameworks.neural.CellNetwork;
import org.neboa.domain.internal.math.UnobservedWeights;
import org.neboa.domain.internal.rows.RowGroups;

/** The equal mixture of one network's densities under some fixed orderings. */
public final class OrderlessModel extends TrainedModel
    implements Ensemble, TakesAnyBlanks, Explainer {
  private final CellNetwork.AnyOrder network;
  private final OrderingEnsemble orderings;

  /** The orderings' seed is kept beside the network's constants. */
  public OrderlessModel(Snapshot saved, CellNetwork.AnyOrder network, List<Parameter> parameters) {
    super(saved, parameters, network.constants().with(OrderingEnsemble.restore(saved).toArrays()));
    this.network = network;
    this.orderings = OrderingEnsemble.restore(saved);
  }

  @Override
  public Objective objective() {
    return new OrderlessLoss(network, true, UnobservedWeights.inTraining(snapshot().settings()));
  }

  /** A row with blanks has its known cells first: normalised, but not this mixture's marginal. */
  @Override
  public Breakdown scoreMembers(Table given, Engine engine, Progress progress) {
    Table rows = given.alignedTo(schema());
    IntFunction<Kind> kind =
        row -> rows.firstBlank(row).isPresent() ? Kind.APPROXIMATE : network.kindOfScore(rows, row);
    BiFunction<Integer, Progress.Task, double[]> logDensities =
        (k, task) -> network.logDensities(parameters(), rows, orderings.order(k), engine, task);
    return orderings.mix(rows.rows(), kind, progress, logDensities);
  }

  @Override
  public Array surprises(Table rows, Engine engine) {
    return network.surprises(parameters(), rows.alignedTo(schema()), engine);
  }

  /** Each row takes one ordering at random, with its known cells moved to the front. */
  @Override
  public Table draw(Table rows, long seed, Engine engine) {
    Randomness randomness = Randomness.of(seed).branch("sample");
    int[] memberOfRow = OrderingEnsemble.members(randomness, rows.rows(), orderings.count());
    BiFunction<Integer, Table, Table> draw =
        (k, own) ->
            network.draw(parameters(), own, orderings.order(k), randomness.branch(k), engine);
    return RowGroups.map(rows.alignedTo(schema()), memberOfRow, draw);
  }

  @Override
  public Table guess(Table rows, long seed, Engine engine) {
    return network.guess(parameters(), rows.alignedTo(schema()), engine);
  }
}
