package org.neboa.domain.internal.families.bayesnet;

import java.util.List;
import org.neboa.api.Scores;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.network.Directed;
import org.neboa.api.network.Factorised;
import org.neboa.api.network.Network;
import org.neboa.api.tensor.Engine;
import org.neboa.domain.internal.conditioning.TakesAnyBlanks;
import org.neboa.domain.internal.frameworks.factorised.EdgeLists;
import org.neboa.domain.internal.frameworks.factorised.NetworkModel;
import org.neboa.domain.internal.frameworks.factorised.StructureSearch;

/** A Bayesian network as a model of its columns. Any hidden variables are summed out. */
final class BayesNetModel implements Factorised, Directed, TakesAnyBlanks {
  private final Snapshot snapshot;
  private final HiddenVariables hidden;
  private final NetworkModel whole;

  BayesNetModel(Snapshot snapshot) {
    this.snapshot = snapshot;
    this.hidden = HiddenVariables.of(snapshot.settings());
    this.whole = new NetworkModel(hidden.addedTo(snapshot), true);
  }

  @Override
  public Snapshot snapshot() {
    return snapshot;
  }

  @Override
  public Network network() {
    return whole.network();
  }

  @Override
  public List<Arc> arcs() {
    return StructureSearch.named(
        EdgeLists.arcs(network()), network().variables().names(), snapshot);
  }

  @Override
  public Scores score(Table rows, Engine engine) {
    return whole.score(widened(rows), engine);
  }

  @Override
  public Table sample(int count, long seed, Engine engine) {
    return narrowed(whole.sample(count, seed, engine));
  }

  @Override
  public Table draw(Table rows, long seed, Engine engine) {
    return narrowed(whole.draw(widened(rows), seed, engine));
  }

  @Override
  public Table guess(Table rows, long seed, Engine engine) {
    return narrowed(whole.guess(widened(rows), seed, engine));
  }

  private Table widened(Table rows) {
    return hidden.addedTo(rows.alignedTo(schema()));
  }

  private Table narrowed(Table rows) {
    return rows.alignedTo(schema());
  }
}
