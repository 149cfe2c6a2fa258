package org.neboa.domain.internal.families.table;

import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.neboa.api.tensor.Engine;
import org.neboa.domain.internal.families.table.columns.Variable;
import org.neboa.domain.internal.math.Vectors;

/**
 * Improves the network's direct prediction of a variable y by asking it the other way round. For
 * any split of the known variables into S and T,
 *
 * <pre>
 * log p(y | S, T) = log p(y | S) + sum_j log p(t_j | S, y, t_1..t_(j-1)) + a constant
 * </pre>
 *
 * <p>The network's errors differ from one side of that to the other, so their mean is better than
 * either. The right side is taken twice, with S and T changing places.
 */
record ReversedPrediction(TableCodec codec, Predictor predictor, Engine engine, int y) {
  /** Each variable in T costs a pass and adds noise, so the rest of a wide table stays in S. */
  private static final int MOST_REVERSED = 32;

  /**
   * For each row of variables' values, what to add to the log-probability that the network gives
   * its y directly. It is right up to a constant that rows share if they differ only in y.
   */
  double[] corrections(double[][] rows) {
    double[] nearness = Vectors.of(codec.variables.size(), v -> -Math.abs(v - y));
    int[] nearest = Vectors.greatest(nearness, MOST_REVERSED, v -> v != y);
    Arrays.sort(nearest);
    double[] direct = chain(rows, new int[0]);
    double[] even = chain(rows, everyOther(nearest, 0));
    double[] odd = chain(rows, everyOther(nearest, 1));
    return Vectors.of(rows.length, r -> ((even[r] + odd[r]) / 2 - direct[r]) / 2);
  }

  private static int[] everyOther(int[] all, int first) {
    return IntStream.iterate(first, i -> i < all.length, i -> i + 2).map(i -> all[i]).toArray();
  }

  /** The log-probability of y and then of T, given all the other variables. */
  private double[] chain(double[][] rows, int[] T) {
    int[] scored = IntStream.concat(IntStream.of(y), Arrays.stream(T)).toArray();
    IntFunction<double[]> values = v -> Arrays.stream(rows).mapToDouble(row -> row[v]).toArray();
    Predictor.Rows network = predictor.start(rows.length, engine);
    IntStream.range(0, codec.variables.size())
        .filter(v -> v != y && Arrays.binarySearch(T, v) < 0)
        .forEach(v -> network.observe(v, values.apply(v)));
    double[] sums = new double[rows.length];
    for (int v : scored) {
      IntFunction<Variable.Conditional> p = network.predictLazily(v);
      double[] own = values.apply(v);
      Arrays.setAll(sums, r -> sums[r] + (Double.isNaN(own[r]) ? 0 : p.apply(r).logMass(own[r])));
      network.observe(v, own);
    }
    return sums;
  }
}
