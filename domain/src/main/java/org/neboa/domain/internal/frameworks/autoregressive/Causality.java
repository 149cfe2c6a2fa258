package org.neboa.domain.internal.frameworks.autoregressive;

import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.neboa.api.Autoregressive;
import org.neboa.api.BitProbabilities;
import org.neboa.api.Column;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Session;
import org.neboa.domain.Parameter;
import org.neboa.domain.internal.frameworks.neural.CellNetwork;
import org.neboa.domain.internal.math.MatrixEntries;
import org.neboa.domain.internal.rows.Batches;
import org.neboa.domain.internal.rows.RowStep;

/**
 * Finds a conditional that depends on its own cell or a later one, since scores would then not be
 * probabilities. It compares pairs of rows that differ from some position on.
 */
public final class Causality {
  private static final int LEAST_PAIRS = 32;
  private static final int MOST_PAIRS = 1024;
  private static final double ROUNDING = 1e-8;

  private final int count;
  private final int width;

  /** Each of some rows, followed by a copy in which every cell from some position on is changed. */
  private final Table pairs;

  private Causality(Table inOrder, int count) {
    this.count = count;
    this.width = inOrder.width();
    Table some = inOrder.head(count);
    List<DoubleSummaryStatistics> ranges =
        IntStream.range(0, width).mapToObj(i -> some.known(i).summaryStatistics()).toList();
    Table.Builder both = new Table.Builder(some.schema());
    for (int pair = 0; pair < count; pair++) {
      double[] row = some.row(pair % some.rows());
      both.add(row.clone());
      for (int i = firstChanged(pair); i < width; i++) {
        row[i] = another(row[i], some.schema().columns().get(i), ranges.get(i));
      }
      both.add(row);
    }
    this.pairs = both.build();
  }

  /**
   * The first such position in a model's order, from pairs made of complete rows. Only a model of
   * bits shows a conditional apart from its own cell.
   */
  public static OptionalInt firstLeak(
      Autoregressive model, Table rows, int pairs, double tolerance, Engine engine) {
    int[] order = model.order();
    Causality probe = new Causality(rows.alignedTo(model.schema()).selectColumns(order), pairs);
    Table both = probe.pairs.selectColumns(Ordering.positions(order));
    Array byColumn =
        model instanceof BitProbabilities bits
            ? bits.probabilities(both, engine)
            : model.surprises(both, engine);
    MatrixEntries predicted = (row, position) -> byColumn.get(row * order.length + order[position]);
    return probe.firstLeak(predicted, model instanceof BitProbabilities, tolerance);
  }

  /**
   * The same for an untrained network's {@link CellNetwork.FixedOrder#predictions}, under weights
   * moved at random so that none is still 0. A difference in float32 may be rounding, so it is
   * confirmed in float64.
   */
  static OptionalInt firstLeak(
      CellNetwork network, RowStep predict, Named<Array> start, Table inOrder, Engine engine) {
    Causality probe =
        new Causality(inOrder, Math.max(LEAST_PAIRS, Math.min(MOST_PAIRS, inOrder.width())));
    Named<Array> weights =
        start.mapNamed((name, array) -> Parameter.isLearned(name) ? perturbed(array, name) : array);
    return probe.firstLeak(network, predict, weights, engine).isEmpty()
        ? OptionalInt.empty()
        : probe.firstLeak(network, predict, weights.map(array -> array.cast(FLOAT64)), engine);
  }

  private OptionalInt firstLeak(
      CellNetwork network, RowStep predict, Named<Array> weights, Engine engine) {
    DType type = weights.values().get(0).type();
    Batches.Encoder encoder = (rows, indices) -> network.encode(rows, indices, type);
    try (Session session = engine.open(weights)) {
      double[] predicted =
          Batches.of(pairs, encoder).atMost(LEAST_PAIRS).collect(predict.in(session));
      return firstLeak((row, position) -> predicted[row * width + position], true, ROUNDING);
    }
  }

  /** NaN makes no difference here; training reports it with its cause. */
  private OptionalInt firstLeak(MatrixEntries predicted, boolean showsOwn, double tolerance) {
    IntStream.Builder leaks = IntStream.builder();
    for (int pair = 0; pair < count; pair++) {
      for (int i = 0; i < firstChanged(pair) + (showsOwn ? 1 : 0); i++) {
        double before = predicted.at(2 * pair, i);
        if (Math.abs(predicted.at(2 * pair + 1, i) - before)
            > tolerance * Math.max(1, Math.abs(before))) {
          leaks.add(i);
        }
      }
    }
    return leaks.build().min();
  }

  private int firstChanged(int pair) {
    return (int) ((long) pair * width / count);
  }

  private static double another(double value, Column column, DoubleSummaryStatistics range) {
    if (column.hasStates()) {
      return (value + 1) % column.states();
    }
    double end = value - range.getMin() > range.getMax() - value ? range.getMin() : range.getMax();
    return end != value ? end : value == 0 ? 1 : 0;
  }

  private static Array perturbed(Array array, String name) {
    double reach = 2 / Math.sqrt(Arrays.stream(array.shape().extents()).max().orElse(1));
    double[] values = Randomness.of(0).branch(name).uniforms(array.shape().size());
    Arrays.setAll(values, i -> array.get(i) + reach * (values[i] - 0.5));
    return Array.of(array.shape(), values).cast(array.type());
  }
}
