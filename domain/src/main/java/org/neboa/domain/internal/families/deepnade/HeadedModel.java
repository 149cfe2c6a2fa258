package org.neboa.domain.internal.families.deepnade;

import org.neboa.api.Ensemble;
import org.neboa.api.Explainer;
import org.neboa.api.Imputer;
import org.neboa.api.Progress;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.domain.Differentiable;
import org.neboa.domain.Objective;
import org.neboa.domain.internal.frameworks.neural.ColumnWalk;
import org.neboa.domain.internal.frameworks.orderless.OrderingEnsemble;

/** The equal mixture of a {@link HeadedNetwork}'s densities under its orderings. */
final class HeadedModel implements Ensemble, Imputer, Explainer, Differentiable {
  private final Snapshot snapshot;
  private final HeadedNetwork network;
  private final Named<Array> parameters;
  private final OrderingEnsemble members;
  private final ColumnWalk walk;

  HeadedModel(
      Snapshot snapshot, HeadedNetwork network, Named<Array> parameters, OrderingEnsemble members) {
    this.snapshot = snapshot;
    this.network = network;
    this.parameters = parameters;
    this.members = members;
    this.walk = new ColumnWalk(network.layout(), network, parameters);
  }

  @Override
  public Snapshot snapshot() {
    return snapshot;
  }

  @Override
  public Named<Array> parameters() {
    return parameters;
  }

  @Override
  public Objective objective() {
    return network;
  }

  @Override
  public Breakdown scoreMembers(Table given, Engine engine, Progress progress) {
    Table rows = given.alignedTo(schema());
    return members.score(
        rows, progress, (order, task) -> walk.logDensities(rows, order, engine, task));
  }

  @Override
  public Array surprises(Table rows, Engine engine) {
    return walk.surprises(rows.alignedTo(schema()), true, engine);
  }

  @Override
  public Table sample(int count, long seed, Engine engine) {
    return draw(Table.blank(schema(), count), seed, engine);
  }

  @Override
  public Table draw(Table rows, long seed, Engine engine) {
    return members.draw(
        rows.alignedTo(schema()),
        seed,
        (own, order, randomness) -> walk.draw(own, order, randomness, engine));
  }

  @Override
  public Table guess(Table rows, long seed, Engine engine) {
    return walk.guess(rows.alignedTo(schema()), engine);
  }
}
