package org.neboa.domain.internal.families.table;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.Kind;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.internal.conditioning.Particles;
import org.neboa.domain.internal.conditioning.WeightedValues;
import org.neboa.domain.internal.families.table.columns.Allowed;
import org.neboa.domain.internal.families.table.columns.ColumnCodec;
import org.neboa.domain.internal.families.table.columns.Variable;
import org.neboa.domain.internal.math.Vectors;

/**
 * One column's distribution in extended rows. For most cells it is the network's own output, with a
 * {@link ReversedPrediction}. A time, or a cell that a sum ties to others, is several variables, so
 * it comes from weighted draws.
 */
final class CellPredictor {
  private static final int DRAWS = 128;

  /** Where a number is also predicted in reverse. Further out, intervals grew past their level. */
  private static final double[] PROBED_QUANTILES = {0.1, 0.9};

  /** A label's is asked for this many of the likeliest. */
  private static final int PROBED_LABELS = 4;

  private final TableSampler sampler;
  private final TableCodec codec;
  private final ColumnCodec column;

  /** The column, with its terms, its totals and their other terms, in the order to draw them. */
  final int[] tied;

  CellPredictor(TableSampler sampler, int column) {
    this.sampler = sampler;
    this.codec = sampler.codec();
    this.column = codec.columns.get(column);
    IntStream ofTotals =
        codec.totalsOf(column).stream().flatMapToInt(total -> codec.withTerms(total.column()));
    this.tied = IntStream.concat(ofTotals, codec.withTerms(column)).distinct().toArray();
  }

  /** The rows' own cells in the column must be unknown. */
  List<WeightedValues> of(double[][] rows, long seed) {
    WeightedValues[] each = new WeightedValues[rows.length];
    for (int[] batch : Predictor.batches(Vectors.where(rows.length, r -> isOneVariable(rows[r])))) {
      double[][] own = Predictor.select(rows, batch);

      Predictor.Rows network = sampler.predictor().start(batch.length, sampler.engine());
      codec.observe(own, network);
      IntFunction<Variable.Conditional> p = network.predict(codec.firstVariable(column.column()));
      List<WeightedValues> first =
          IntStream.range(0, own.length).mapToObj(i -> within(p.apply(i), own[i])).toList();
      List<WeightedValues> second = reconsidered(own, first);
      IntStream.range(0, batch.length).forEach(i -> each[batch[i]] = second.get(i));
    }
    int[] copies =
        IntStream.range(0, rows.length)
            .filter(r -> !isOneVariable(rows[r]))
            .flatMap(r -> IntStream.generate(() -> r).limit(DRAWS))
            .toArray();
    // Every row takes the same random numbers, so its answer does not depend on its place.
    Randomness randomness = Randomness.of(seed).branch("predict");
    for (int[] batch : Predictor.batches(copies)) {
      double[][] drawn = Predictor.copies(rows, batch);
      double[] logWeights =
          sampler.pass(drawn, tied, Filler.Wanted.NOTHING, i -> randomness.branch(i % DRAWS));
      for (int first = 0; first < batch.length; first += DRAWS) {
        each[batch[first]] = weighted(drawn, logWeights, first);
      }
    }
    return List.of(each);
  }

  /** Each row's distribution, corrected at a few values and by interpolation between them. */
  private List<WeightedValues> reconsidered(double[][] rows, List<WeightedValues> first) {
    List<double[]> probes = first.stream().map(this::probes).toList();
    List<double[]> tried = new ArrayList<>();
    for (int r = 0; r < rows.length; r++) {
      double[] row = rows[r].clone();
      for (double value : probes.get(r)) {
        row[column.column()] = value;
        tried.add(codec.encode(row));
      }
    }
    int y = codec.firstVariable(column.column());
    Engine engine = sampler.engine();
    ReversedPrediction reversed = new ReversedPrediction(codec, sampler.predictor(), engine, y);
    double[] corrections =
        Predictor.byBatch(tried.toArray(double[][]::new), engine, reversed::corrections);
    List<WeightedValues> second = new ArrayList<>();
    for (int r = 0, at = 0; r < rows.length; at += probes.get(r++).length) {
      double[] values = probes.get(r);
      double[] own = Arrays.copyOfRange(corrections, at, at + values.length);
      double mean = Arrays.stream(own).average().orElse(0);
      DoubleUnaryOperator factor = x -> Math.exp(correctionAt(x, values, own, mean) - mean);
      second.add(first.get(r).reweighted(factor));
    }
    return second;
  }

  /** In ascending order. None if there is only one, since that would change nothing. */
  private double[] probes(WeightedValues cell) {
    DoubleStream values;
    if (column.isLabel()) {
      double[] p = cell.probabilities(codec.schema.columns().get(column.column()).states());
      values =
          Arrays.stream(Vectors.greatest(p, PROBED_LABELS, label -> p[label] > 0)).asDoubleStream();
    } else {
      values = Arrays.stream(PROBED_QUANTILES).map(cell::quantile);
    }
    double[] distinct = values.distinct().sorted().toArray();
    return distinct.length > 1 ? distinct : new double[0];
  }

  private double correctionAt(double value, double[] probes, double[] corrections, double mean) {
    int above = Vectors.countBelow(probes, value);
    if (probes.length == 0 || column.isLabel()) {
      return above < probes.length && probes[above] == value ? corrections[above] : mean;
    }
    if (above == 0 || above == probes.length) {
      return corrections[Math.min(above, probes.length - 1)];
    }
    double share = (value - probes[above - 1]) / (probes[above] - probes[above - 1]);
    return (1 - share) * corrections[above - 1] + share * corrections[above];
  }

  private boolean isOneVariable(double[] row) {
    return column.fields().size() == 1
        && !Double.isNaN(column.offset().sum(row))
        && codec.totalsOf(column.column()).stream()
            .allMatch(total -> Double.isNaN(row[total.column()]));
  }

  /** Among the values that the rules and the training range allow, unless those leave none. */
  private WeightedValues within(Variable.Conditional p, double[] row) {
    Allowed allowed = codec.allowed(column.column(), row);
    Allowed ruled = column.encode(allowed, row);
    if (ruled.isOneValue() && ruled.passes(ruled.low())) {
      return new WeightedValues(
          new double[] {column.decode(ruled.low(), row)}, new double[] {1}, Kind.APPROXIMATE);
    }
    return Stream.of(ruled.and(column.encode(column.range(), row)), ruled)
        .flatMap(integers -> points(p, integers, allowed, row).stream())
        .findFirst()
        .or(() -> points(p, Allowed.ANY, Allowed.ANY, row))
        .orElseThrow();
  }

  private Optional<WeightedValues> points(
      Variable.Conditional p, Allowed integers, Allowed allowed, double[] row) {
    DoubleStream.Builder values = DoubleStream.builder();
    DoubleStream.Builder weights = DoubleStream.builder();
    DoubleUnaryOperator decoder = column.decoder(row);
    p.forEachPoint(
        integers,
        (steps, weight) -> {
          double value = decoder.applyAsDouble(steps);
          if (weight > 0 && allowed.passes(value)) {
            values.add(value);
            weights.add(weight);
          }
        });
    double[] all = values.build().toArray();
    return all.length == 0
        ? Optional.empty()
        : Optional.of(new WeightedValues(all, weights.build().toArray(), Kind.APPROXIMATE));
  }

  /** If the known cells contradict the rules, every draw fails, and all then count alike. */
  private WeightedValues weighted(double[][] drawn, double[] logWeights, int first) {
    double[] shares = Particles.shares(Arrays.copyOfRange(logWeights, first, first + DRAWS));
    double[] weights = Arrays.stream(shares).sum() > 0 ? shares : Vectors.filled(DRAWS, 1);
    double[] values = Vectors.of(DRAWS, i -> drawn[first + i][column.column()]);
    return new WeightedValues(values, weights, Kind.APPROXIMATE);
  }
}
