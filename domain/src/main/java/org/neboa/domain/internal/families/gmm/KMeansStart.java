package org.neboa.domain.internal.families.gmm;

import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.Arrays;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Shape;
import org.neboa.domain.internal.codecs.Scales;
import org.neboa.domain.internal.math.CategoricalSampler;
import org.neboa.domain.internal.math.Covariance;
import org.neboa.domain.internal.math.Vectors;

/**
 * Where EM starts. The means are rows chosen by greedy k-means++ (Arthur and Vassilvitskii 2007),
 * on standardised columns with blanks at the centre. Each component's variance is the mean squared
 * distance from a row to its nearest mean.
 */
record KMeansStart(WeightedRows data, Scales scales, int components, Covariance.Form form) {
  /** No component starts with less than this share of each column's variance. */
  private static final double NARROWEST = 0.01;

  Named<Array> from(Randomness randomness) {
    int n = data.rows().rows();
    int D = data.rows().width();

    double[] z = Vectors.matrix(n, D, this::standardised).toDoubles();
    double[] means = new double[components * D];
    double[] weights = Vectors.of(n, data.weights());
    double[] costs = weights;
    for (int k = 0; k < components; k++) {
      CategoricalSampler sampler = new CategoricalSampler(costs);
      double[] before = k == 0 ? Vectors.filled(n, Double.POSITIVE_INFINITY) : costs;
      double least = Double.POSITIVE_INFINITY;
      for (double u : randomness.branch(k).uniforms(k == 0 ? 1 : 2 + (int) Math.log(components))) {
        int row = sampler.pick(u);
        double[] after = Vectors.of(n, r -> Math.min(before[r], weights[r] * square(z, r, row, D)));
        double total = Arrays.stream(after).sum();
        if (total < least) {
          least = total;
          costs = after;
          System.arraycopy(z, row * D, means, k * D, D);
        }
      }
    }
    Arrays.setAll(means, cell -> scales.centre(cell % D) + scales.scale(cell % D) * means[cell]);
    double share = Math.max(NARROWEST, Arrays.stream(costs).sum() / n / D);
    double[] covariance =
        form.entries(D, (i, j) -> i == j ? share * Math.pow(scales.scale(i), 2) : 0);
    Array covariances = Vectors.ofRows(components, k -> covariance);
    return Named.of("weights", Array.vector(Vectors.filled(components, 1.0 / components)))
        .with("means", Array.of(Shape.of(components, D), means))
        .with("covariances", covariances.reshape(form.shape(components, D)));
  }

  private double standardised(int row, int column) {
    double z = scales.centred(data.rows().get(row, column), column, FLOAT64) / scales.scale(column);
    return Double.isNaN(z) ? 0 : z + 0.0;
  }

  private static double square(double[] z, int row, int other, int D) {
    double sum = 0;
    for (int i = 0; i < D; i++) {
      double difference = z[row * D + i] - z[other * D + i];
      sum += difference * difference;
    }
    return sum;
  }
}
