package org.neboa.domain.internal.math;

import java.util.Arrays;

/** The weights of a mixture whose parts are given, by EM. */
public final class MixtureWeights {
  private MixtureWeights() {}

  /**
   * The weights under which some rows are likeliest.
   *
   * @param likelihoods by part, and then by row
   * @param prior a pseudocount for each part. One that has none starts, and stays, at 0
   */
  public static double[] fit(double[][] likelihoods, double[] prior, int iterations) {
    double[] weights = Arrays.stream(prior).map(Math::signum).toArray();
    double[] mixed = new double[likelihoods[0].length];
    for (int iteration = 0; iteration < iterations; iteration++) {
      Arrays.fill(mixed, Double.MIN_NORMAL);
      for (int part = 0; part < weights.length; part++) {
        for (int r = 0; r < mixed.length; r++) {
          mixed[r] += weights[part] * likelihoods[part][r];
        }
      }
      Arrays.setAll(mixed, r -> 1 / mixed[r]);
      Arrays.setAll(
          weights, part -> prior[part] + weights[part] * Vectors.dot(likelihoods[part], mixed));
      double total = Arrays.stream(weights).sum();
      Arrays.setAll(weights, part -> weights[part] / total);
    }
    return weights;
  }
}
