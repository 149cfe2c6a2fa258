package org.neboa.domain.internal.math;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Least squares that takes in one term at a time, always the one that explains most of what is left
 * (orthogonal matching pursuit). So an exact relation among a few columns shows among many.
 */
public final class Regression {
  private static final int MOST_TERMS = 32;

  /**
   * The fit after some steps.
   *
   * @param errors the coefficients' standard errors
   * @param unexplained the share of the variance that is left
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Fit(int[] terms, double[] coefficients, double[] errors, double unexplained) {
    public static final Fit NONE = new Fit(new int[0], new double[0], new double[0], 1);
  }

  private Regression() {}

  /**
   * The fit after each step. A term must take off {@code least} / n of what is left, and its blanks
   * count as its mean.
   */
  public static List<Fit> path(double[] target, List<double[]> terms, double least) {
    double[] y = centred(target);
    double[][] x = terms.stream().map(Regression::centred).toArray(double[][]::new);
    double[] whole = Arrays.stream(x).mapToDouble(term -> Vectors.dot(term, term)).toArray();
    double[] norms = whole.clone();
    double total = Vectors.dot(y, y);
    double left = total;
    List<Integer> chosen = new ArrayList<>();
    List<double[]> loadings = new ArrayList<>();
    List<Fit> fits = new ArrayList<>();
    while (chosen.size() < Math.min(MOST_TERMS, y.length / 4) && left > 1e-18 * total) {
      double[] reductions = new double[x.length + 1];
      Arrays.setAll(
          reductions,
          j ->
              j < x.length && norms[j] > 1e-14 * whole[j]
                  ? Math.pow(Vectors.dot(y, x[j]), 2) / norms[j]
                  : 0);
      reductions[x.length] = left * least / y.length;
      int best = Vectors.argmax(reductions);
      if (best == x.length || !(reductions[best] > 0)) {
        break;
      }
      double[] direction = x[best].clone();
      double norm = norms[best];
      // The loadings of the terms on this direction, and last the target's.
      double[] own = new double[x.length + 1];
      for (int j = 0; j <= x.length; j++) {
        double[] column = j < x.length ? x[j] : y;
        own[j] = Vectors.dot(column, direction) / norm;
        for (int r = 0; r < y.length; r++) {
          column[r] -= own[j] * direction[r];
        }
      }
      Arrays.setAll(norms, j -> Vectors.dot(x[j], x[j]));
      left = Vectors.dot(y, y);
      chosen.add(best);
      loadings.add(own);
      fits.add(solved(chosen, loadings, whole, left / y.length, left / total));
    }
    return fits;
  }

  /** Back substitution. The errors take the terms to be uncorrelated. */
  private static Fit solved(
      List<Integer> chosen,
      List<double[]> loadings,
      double[] norms,
      double variance,
      double unexplained) {
    double[] coefficients = new double[chosen.size()];
    for (int i = coefficients.length - 1; i >= 0; i--) {
      double[] own = loadings.get(i);
      coefficients[i] = own[own.length - 1];
      for (int later = i + 1; later < coefficients.length; later++) {
        coefficients[i] -= own[chosen.get(later)] * coefficients[later];
      }
    }
    return new Fit(
        Ints.toArray(chosen),
        coefficients,
        chosen.stream().mapToDouble(j -> Math.sqrt(variance / norms[j])).toArray(),
        unexplained);
  }

  /** Of the finite values; 0 if there are none. */
  public static double mean(double[] values) {
    return Arrays.stream(values).filter(Double::isFinite).average().orElse(0);
  }

  private static double[] centred(double[] values) {
    double mean = mean(values);
    return Vectors.of(values.length, r -> Double.isFinite(values[r]) ? values[r] - mean : 0);
  }
}
