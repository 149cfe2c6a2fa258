package org.neboa.domain.internal.families.table;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.CellDistribution;
import org.neboa.api.Kind;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.internal.conditioning.Particles;
import org.neboa.domain.internal.conditioning.WeightedValues;
import org.neboa.domain.internal.families.table.columns.Allowed;
import org.neboa.domain.internal.families.table.columns.ColumnCodec;
import org.neboa.domain.internal.families.table.columns.Variable;
import org.neboa.domain.internal.math.Vectors;

/**
 * One column's distribution in extended rows. For most cells it is the network's own output. A
 * time, or a cell that a sum ties to others, is several variables, so it comes from weighted draws.
 */
final class CellPredictor {
  private static final int DRAWS = 128;

  private final TableSampler sampler;
  private final TableCodec codec;
  private final ColumnCodec column;

  /** The column, with its terms, its totals and their other terms, in the order to draw them. */
  final int[] tied;

  CellPredictor(TableSampler sampler, int column) {
    this.sampler = sampler;
    this.codec = sampler.codec();
    this.column = codec.columns.get(column);
    this.tied =
        IntStream.concat(
                codec.totalsOf(column).stream()
                    .flatMapToInt(total -> codec.withTerms(total.column)),
                codec.withTerms(column))
            .distinct()
            .toArray();
  }

  /** The rows' own cells in the column must be unknown. */
  List<CellDistribution> of(double[][] rows, long seed) {
    CellDistribution[] each = new CellDistribution[rows.length];
    int[] direct = IntStream.range(0, rows.length).filter(r -> isOneVariable(rows[r])).toArray();
    for (int[] batch : Predictor.batches(direct).toList()) {
      Predictor.Rows network = sampler.predictor().start(batch.length, sampler.engine());
      codec.observe(Arrays.stream(batch).mapToObj(r -> rows[r]).toArray(double[][]::new), network);
      IntFunction<Variable.Conditional> p = network.predict(codec.firstVariable(column.column));
      IntStream.range(0, batch.length)
          .forEach(i -> each[batch[i]] = within(p.apply(i), rows[batch[i]]));
    }
    int[] copies =
        IntStream.range(0, rows.length)
            .filter(r -> !isOneVariable(rows[r]))
            .flatMap(r -> IntStream.generate(() -> r).limit(DRAWS))
            .toArray();
    // Every row takes the same random numbers, so its answer does not depend on its place.
    Randomness randomness = Randomness.of(seed).branch("predict");
    for (int[] batch : Predictor.batches(copies).toList()) {
      TableSampler.Drawn drawn =
          sampler.pass(
              Arrays.stream(batch).mapToObj(r -> rows[r].clone()).toArray(double[][]::new),
              tied,
              Filler.Wanted.NOTHING,
              i -> randomness.branch(i % DRAWS));
      for (int first = 0; first < batch.length; first += DRAWS) {
        each[batch[first]] = weighted(drawn, first);
      }
    }
    return Arrays.asList(each);
  }

  private boolean isOneVariable(double[] row) {
    return column.fields.size() == 1
        && !Double.isNaN(column.offset.sum(row))
        && codec.totalsOf(column.column).stream()
            .allMatch(total -> Double.isNaN(row[total.column]));
  }

  /** Among the values that the rules and the training range allow, unless those leave none. */
  private CellDistribution within(Variable.Conditional p, double[] row) {
    Allowed allowed = codec.allowed(column.column, row);
    Allowed ruled = column.encode(allowed, row);
    if (ruled.isOneValue() && ruled.passes(ruled.low())) {
      return new WeightedValues(
          new double[] {column.decode(ruled.low(), row)}, new double[] {1}, Kind.APPROXIMATE);
    }
    return Stream.of(ruled.and(column.encode(column.range, row)), ruled)
        .flatMap(integers -> points(p, integers, allowed, row).stream())
        .findFirst()
        .or(() -> points(p, Allowed.ANY, Allowed.ANY, row))
        .orElseThrow();
  }

  private Optional<CellDistribution> points(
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
    return Optional.of(values.build().toArray())
        .filter(all -> all.length > 0)
        .map(all -> new WeightedValues(all, weights.build().toArray(), Kind.APPROXIMATE));
  }

  /** If the known cells contradict the rules, every draw fails, and all then count alike. */
  private CellDistribution weighted(TableSampler.Drawn drawn, int first) {
    double[] shares =
        Particles.shares(Arrays.copyOfRange(drawn.logWeights(), first, first + DRAWS));
    return new WeightedValues(
        IntStream.range(first, first + DRAWS)
            .mapToDouble(r -> drawn.rows()[r][column.column])
            .toArray(),
        Arrays.stream(shares).sum() > 0 ? shares : Vectors.filled(DRAWS, 1),
        Kind.APPROXIMATE);
  }
}
