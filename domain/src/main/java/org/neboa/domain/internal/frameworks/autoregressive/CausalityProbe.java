package org.neboa.domain.internal.frameworks.autoregressive;

import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.neboa.api.Column;
import org.neboa.api.NeboaException;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Session;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Parameter;
import org.neboa.domain.internal.frameworks.neural.CellNetwork;
import org.neboa.domain.internal.rows.Batches;

/**
 * Refuses a network in which a conditional depends on its own cell or a later one, since its scores
 * would not be probabilities. It compares pairs of rows that differ from some position on, under
 * weights moved at random so that none is still 0.
 *
 * @param toModel from the arrays that training moves to the network's
 * @param train rows whose columns are in the model's order
 */
record CausalityProbe(
    String family,
    CellNetwork.FixedOrder network,
    UnaryOperator<Named<Tensor>> toModel,
    Table train,
    Engine engine) {
  private static final int LEAST_PAIRS = 32;
  private static final int MOST_PAIRS = 1024;
  private static final double ROUNDING = 1e-8;

  /**
   * Checks the network at weights near these. A difference in float32 may be rounding, so it is
   * confirmed in float64.
   */
  void check(Named<Array> start) {
    Named<Array> weights =
        start.mapNamed((name, array) -> Parameter.isLearned(name) ? perturbed(array, name) : array);
    Table pairs = pairs();
    if (firstLeak(weights, pairs).isPresent()) {
      firstLeak(weights.map(array -> array.cast(FLOAT64)), pairs).ifPresent(this::refuse);
    }
  }

  /** The first position whose prediction differs within a pair that agrees on all earlier cells. */
  private OptionalInt firstLeak(Named<Array> weights, Table pairs) {
    int width = train.width();
    DType type = weights.values().get(0).type();
    Step predict =
        (p, in) -> Step.Result.of("result", network.predictions(toModel.apply(p), in.get("rows")));
    double[] predicted;
    try (Session session = engine.open(weights)) {
      predicted =
          Batches.collect(
              pairs,
              (rows, indices) -> network.encode(rows, indices, type),
              LEAST_PAIRS,
              batch -> session.run(predict, Named.of("rows", batch.rows())).get("result"));
    }
    return IntStream.range(0, pairs.rows() / 2)
        .flatMap(
            pair ->
                IntStream.rangeClosed(0, firstChanged(pair))
                    .filter(
                        i ->
                            differ(
                                predicted[2 * pair * width + i],
                                predicted[(2 * pair + 1) * width + i])))
        .min();
  }

  /**
   * Training rows, each followed by a copy in which every cell from some position on is changed.
   */
  private Table pairs() {
    Table some = train.head(pairCount());
    List<DoubleSummaryStatistics> ranges =
        IntStream.range(0, some.width()).mapToObj(i -> some.known(i).summaryStatistics()).toList();
    Table.Builder pairs = new Table.Builder(train.schema());
    for (int pair = 0; pair < pairCount(); pair++) {
      double[] row = some.row(pair % some.rows());
      pairs.add(row.clone());
      for (int i = firstChanged(pair); i < row.length; i++) {
        row[i] = another(row[i], train.schema().columns().get(i), ranges.get(i));
      }
      pairs.add(row);
    }
    return pairs.build();
  }

  private int pairCount() {
    return Math.max(LEAST_PAIRS, Math.min(MOST_PAIRS, train.width()));
  }

  private int firstChanged(int pair) {
    return (int) ((long) pair * train.width() / pairCount());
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

  /** False for NaN, which training reports with its cause. */
  private static boolean differ(double a, double b) {
    return Math.abs(a - b) > ROUNDING * (1 + Math.abs(a));
  }

  private void refuse(int position) {
    throw new NeboaException(
        "%s is not autoregressive: its prediction for the column %s, at position %s of the order, depends on that column or a later one; check the family's masks"
            .formatted(
                family, Messages.quoted(train.schema().names().get(position)), position + 1));
  }
}
