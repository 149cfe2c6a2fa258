package org.neboa.domain.internal.frameworks.autoregressive;

import org.neboa.api.Autoregressive;
import org.neboa.api.BitProbabilities;
import org.neboa.api.BlanksException;
import org.neboa.api.Column;
import org.neboa.api.Imputer;
import org.neboa.api.Interval;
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
import org.neboa.domain.internal.frameworks.neural.CellNetwork;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.MonteCarloGuesses;

/**
 * {@code log f(x) = sum_i log f(x_i | x_1..x_(i-1))}, exactly. Blanks that come last in the order
 * sum out to 1 and can be drawn; no others can.
 */
public class AutoregressiveModel implements Autoregressive, Imputer, Differentiable {
  private static final int DRAWS_TO_FIND_A_LABEL = 63;
  private static final int DRAWS_TO_FIND_A_MEAN = 255;

  private final Snapshot snapshot;
  private final CellNetwork network;
  private final Named<Array> parameters;
  private final int[] order;

  /** From a snapshot that holds just the network's arrays. The order is added to it. */
  public AutoregressiveModel(
      Snapshot snapshot, CellNetwork network, Named<Array> parameters, int[] order) {
    this.snapshot = snapshot.withArrays(snapshot.arrays().with(Ordering.toArrays(order)));
    this.network = network;
    this.parameters = parameters;
    this.order = order;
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
    return new AutoregressiveLoss(network);
  }

  @Override
  public int[] order() {
    return order.clone();
  }

  @Override
  public Scores score(Table given, Engine engine) {
    Table rows = inOrder(given, BlanksException.Task.SCORE);
    return new Scores(
        network.logDensities(
            parameters, rows, Vectors.range(order.length), engine, new Progress.Task() {}),
        row -> network.kindOfScore(rows, row),
        Interval.NONE);
  }

  @Override
  public Array surprises(Table rows, Engine engine) {
    return Ordering.byColumn(
        network.surprises(parameters, inOrder(rows, BlanksException.Task.SCORE), engine), order);
  }

  @Override
  public Table sample(int count, long seed, Engine engine) {
    return draw(Table.blank(schema(), count), seed, engine);
  }

  @Override
  public Table draw(Table rows, long seed, Engine engine) {
    return network
        .draw(
            parameters,
            inOrder(rows, BlanksException.Task.FILL),
            Vectors.range(order.length),
            Randomness.of(seed).branch("sample"),
            engine)
        .selectColumns(Ordering.positions(order));
  }

  @Override
  public Table guess(Table rows, long seed, Engine engine) {
    boolean allLabels = schema().columns().stream().allMatch(Column::hasStates);
    return MonteCarloGuesses.byDrawing(
        this, rows, allLabels ? DRAWS_TO_FIND_A_LABEL : DRAWS_TO_FIND_A_MEAN, seed, engine);
  }

  final Table inOrder(Table rows, BlanksException.Task task) {
    return Ordering.arranged(rows, snapshot, order, task);
  }

  /** A model of bits can also give each one's probability. */
  public static final class OfBits extends AutoregressiveModel implements BitProbabilities {
    private final FixedOrderBits bits;

    public OfBits(Snapshot snapshot, FixedOrderBits bits, Named<Array> parameters, int[] order) {
      super(snapshot, bits, parameters, order);
      this.bits = bits;
    }

    @Override
    public Array probabilities(Table rows, Engine engine) {
      BlanksException.refuseAny(
          rows, BlanksException.Task.SCORE, "conditionals need complete rows");
      return Ordering.byColumn(
          bits.probabilities(parameters(), inOrder(rows, BlanksException.Task.SCORE), engine),
          order());
    }
  }
}
