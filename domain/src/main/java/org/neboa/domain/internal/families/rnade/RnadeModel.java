package org.neboa.domain.internal.families.rnade;

import org.neboa.api.Autoregressive;
import org.neboa.api.BlanksException;
import org.neboa.api.Imputer;
import org.neboa.api.Kind;
import org.neboa.api.Progress;
import org.neboa.api.Scores;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.Differentiable;
import org.neboa.domain.Objective;
import org.neboa.domain.internal.frameworks.autoregressive.Ordering;
import org.neboa.domain.internal.frameworks.neural.ColumnWalk;
import org.neboa.domain.internal.rows.Guesses;

/**
 * A fitted RNADE. Blanks that come last in the order integrate to 1 and can be drawn; no others
 * can.
 */
final class RnadeModel implements Autoregressive, Imputer, Differentiable {
  private static final int DRAWS_PER_GUESS = 255;

  private final Snapshot snapshot;
  private final RnadeNetwork network;
  private final Named<Array> parameters;
  private final int[] order;
  private final ColumnWalk walk;

  RnadeModel(Snapshot snapshot, RnadeNetwork network, Named<Array> parameters, int[] order) {
    this.snapshot = snapshot;
    this.network = network;
    this.parameters = parameters;
    this.order = order;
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
  public int[] order() {
    return order.clone();
  }

  @Override
  public Scores score(Table rows, Engine engine) {
    return new Scores(
        walk.logDensities(
            inOrder(rows, BlanksException.Task.SCORE),
            walk.natural(),
            engine,
            new Progress.Task() {}),
        Kind.EXACT);
  }

  @Override
  public Array surprises(Table rows, Engine engine) {
    return Ordering.byColumn(
        walk.surprises(inOrder(rows, BlanksException.Task.SCORE), false, engine), order);
  }

  @Override
  public Table sample(int count, long seed, Engine engine) {
    return draw(Table.blank(schema(), count), seed, engine);
  }

  @Override
  public Table draw(Table rows, long seed, Engine engine) {
    return walk.draw(
            inOrder(rows, BlanksException.Task.FILL),
            walk.natural(),
            Randomness.of(seed).branch("sample"),
            engine)
        .selectColumns(Ordering.positions(order));
  }

  @Override
  public Table guess(Table rows, long seed, Engine engine) {
    return Guesses.byDrawing(this, rows, DRAWS_PER_GUESS, seed, engine);
  }

  private Table inOrder(Table rows, BlanksException.Task task) {
    return Ordering.arranged(rows, snapshot, order, task);
  }
}
