package org.neboa.domain.internal.families.gmm;

import com.google.common.primitives.Doubles;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.internal.math.Vectors;

/**
 * Full Gaussians as an exponential family. With a 1 after each row x, a component's log-density is
 * linear in the products {@code x_i x_j}, and its moments are their weighted sums. All components
 * share the products, which takes a third of the arithmetic of a deviation for each.
 *
 * @param means from the mixture's centre, as the rows are
 * @param coefficients of each product in each component's log-density, as {@code [K,pairs]}
 */
record PairMoments(Array means, Array coefficients) {
  /** Fewer components do not repay the products, and more columns take them out of the cache. */
  private static final int LEAST_COMPONENTS = 4;

  private static final int MOST_COLUMNS = 48;

  /** The terms cancel, so float64 keeps ten digits of a log-density only if they are this small. */
  private static final double LARGEST_TERMS = 1e5;

  /** Empty if it would be slower, or if a component is so narrow and far that digits would go. */
  static Optional<PairMoments> of(Named<Array> tensors, Array covariances) {
    Array means = tensors.get("means");
    int K = means.shape().extent(0);
    int D = means.shape().extent(1);
    if (covariances.shape().rank() < 3 || K < LEAST_COMPONENTS || D > MOST_COLUMNS) {
      return Optional.empty();
    }
    double[] coefficients = new double[K * pair(D + 1, 0)];
    for (int k = 0; k < K; k++) {
      int own = k;
      double[] mean = Vectors.of(D, i -> means.get(own * D + i));
      double[] reach =
          Vectors.of(D, i -> Math.abs(mean[i]) + Math.sqrt(covariances.get((own * D + i) * D + i)));
      for (int m = 0; m < D; m++) {
        // One coordinate of the whitened row is w . x, whose square comes off the log-density.
        int column = k * D * D + m;
        double[] w = Vectors.of(D, i -> tensors.get("whitening").get(column + i * D));
        if (D * Math.pow(Vectors.sum(D, i -> Math.abs(w[i]) * reach[i]), 2) > LARGEST_TERMS) {
          return Optional.empty();
        }
        subtractSquare(
            Doubles.concat(w, new double[] {-Vectors.dot(w, mean)}),
            coefficients,
            k * pair(D + 1, 0));
      }
      coefficients[k * pair(D + 1, 0) + pair(D, D)] += tensors.get("log-peaks").get(k);
    }
    return Optional.of(new PairMoments(means, Array.of(Shape.of(K, pair(D + 1, 0)), coefficients)));
  }

  /** The products of rows {@code [n,D]}, as {@code [pairs,n]}. */
  static Tensor products(Tensor rows) {
    int D = rows.extent(1);
    Tensor x =
        Tensor.concat(
            0,
            List.of(rows.transpose(), Tensor.filled(rows.type(), Shape.of(1, rows.extent(0)), 1)));
    IntStream first =
        IntStream.rangeClosed(0, D).flatMap(i -> IntStream.rangeClosed(0, i).map(j -> i));
    IntStream second = IntStream.rangeClosed(0, D).flatMap(i -> IntStream.rangeClosed(0, i));
    return x.gather(Tensor.constant(Array.indices(first.toArray())))
        .times(x.gather(Tensor.constant(Array.indices(second.toArray()))));
  }

  /** Adds, to the totals, the moments about each mean that follow from its sums of products. */
  void addTo(Named<double[]> totals, double[] sums) {
    int D = means.shape().extent(1);
    for (int k = 0; k < means.shape().extent(0); k++) {
      int at = k * pair(D + 1, 0);
      double mass = sums[at + pair(D, D)];
      totals.get("mass")[k] += mass;
      for (int i = 0; i < D; i++) {
        double first = sums[at + pair(D, i)] - mass * means.get(k * D + i);
        totals.get("first")[k * D + i] += first;
        // The M-step reads only the lower triangle.
        for (int j = 0; j <= i; j++) {
          totals.get("second")[(k * D + i) * D + j] +=
              sums[at + pair(i, j)]
                  - means.get(k * D + i) * sums[at + pair(D, j)]
                  - first * means.get(k * D + j);
        }
      }
    }
  }

  private static void subtractSquare(double[] w, double[] coefficients, int at) {
    for (int i = 0; i < w.length; i++) {
      for (int j = 0; j <= i; j++) {
        coefficients[at + pair(i, j)] -= w[i] * w[j] * (i == j ? 0.5 : 1);
      }
    }
  }

  /** The place of {@code x_i x_j}, where j is at most i. */
  private static int pair(int i, int j) {
    return i * (i + 1) / 2 + j;
  }
}
