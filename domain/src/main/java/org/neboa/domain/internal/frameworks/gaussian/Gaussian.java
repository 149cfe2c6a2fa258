package org.neboa.domain.internal.frameworks.gaussian;

import com.google.common.primitives.Doubles;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.neboa.api.InputException;
import org.neboa.domain.internal.math.Covariance;
import org.neboa.domain.internal.math.MatrixEntries;
import org.neboa.domain.internal.math.Vectors;

/**
 * One normal distribution. With P the inverse of its covariance, and d a row less the mean, the
 * blank cells u given the known ones o are normal too:
 *
 * <pre>
 * mean of d_u = -P_uu^-1 P_uo d_o,   covariance = P_uu^-1
 * </pre>
 *
 * <p>The known cells' density is the completed row's, over this conditional's at its own mean.
 */
public final class Gaussian {
  private static final double LOG_ROOT_TWO_PI = Math.log(2 * Math.PI) / 2;

  /** The log-density at the mean. */
  final double logPeak;

  /** A matrix, row by row, or only the diagonal of one. */
  final double[] whitening;

  /** Null for independent columns. */
  private final double @Nullable [][] precision;

  private Gaussian(
      int columns, double logVolume, double[] whitening, double @Nullable [][] precision) {
    this.logPeak = -logVolume - columns * LOG_ROOT_TWO_PI;
    this.whitening = whitening;
    this.precision = precision;
  }

  static Gaussian independent(double[] variances) {
    if (Arrays.stream(variances).anyMatch(variance -> !(variance > 0))) {
      throw singular();
    }
    double logVolume = Arrays.stream(variances).map(Math::log).sum() / 2;
    double[] whitening = Arrays.stream(variances).map(v -> 1 / Math.sqrt(v)).toArray();
    return new Gaussian(variances.length, logVolume, whitening, null);
  }

  static Gaussian correlated(int columns, MatrixEntries entries) {
    Covariance covariance = Covariance.of(columns, entries).orElseThrow(Gaussian::singular);
    double[] whitening = Doubles.concat(covariance.whitening());
    return new Gaussian(columns, covariance.logVolume(), whitening, covariance.inverse());
  }

  Conditional of(int[] blanks) {
    return new Conditional(blanks);
  }

  private static InputException singular() {
    return new InputException(
        "a component's covariance is not positive definite; when fitting, raise min-scale or ask for fewer components");
  }

  /** The blank cells of one pattern, given the others. */
  public final class Conditional {
    final int[] blanks;
    final double logPeak;
    private final double @Nullable [][] covariance;
    private double @Nullable [][] root;

    private Conditional(int[] blanks) {
      this.blanks = blanks;
      double[][] P = precision;
      if (P == null) {
        this.covariance = null;
        this.logPeak =
            Arrays.stream(blanks).mapToDouble(i -> Math.log(whitening[i]) - LOG_ROOT_TWO_PI).sum();
      } else {
        Covariance own =
            Covariance.of(blanks.length, (i, j) -> P[blanks[i]][blanks[j]])
                .orElseThrow(Gaussian::singular);
        this.covariance = own.inverse();
        this.logPeak = own.logVolume() - blanks.length * LOG_ROOT_TWO_PI;
      }
    }

    /**
     * Puts the conditional means into a row less the mean, which starts at {@code d[at]} with 0 in
     * its blanks.
     */
    void complete(double[] d, int at) {
      if (precision == null || covariance == null) {
        return;
      }
      double[] pull = new double[blanks.length];
      for (int i = 0; i < blanks.length; i++) {
        for (int j = 0; j < precision.length; j++) {
          pull[i] += precision[blanks[i]][j] * d[at + j];
        }
      }
      for (int i = 0; i < blanks.length; i++) {
        for (int j = 0; j < blanks.length; j++) {
          d[at + blanks[i]] -= covariance[i][j] * pull[j];
        }
      }
    }

    /** Adds the weighted covariance to second moments that start at {@code squares[at]}. */
    public void addCovariance(double weight, double[] squares, int at) {
      for (int i = 0; i < blanks.length; i++) {
        if (precision == null || covariance == null) {
          squares[at + blanks[i]] += weight / (whitening[blanks[i]] * whitening[blanks[i]]);
        } else {
          for (int j = 0; j < blanks.length; j++) {
            squares[at + blanks[i] * precision.length + blanks[j]] += weight * covariance[i][j];
          }
        }
      }
    }

    /** The standard deviation of one of the blank columns. */
    double deviation(int column) {
      int i = Arrays.binarySearch(blanks, column);
      return covariance == null ? 1 / whitening[column] : Math.sqrt(covariance[i][i]);
    }

    /** Standard normal draws, as offsets of the blank cells from their conditional means. */
    double[] offsets(double[] z) {
      double[][] C = covariance;
      if (C == null) {
        return Vectors.of(z.length, i -> z[i] / whitening[blanks[i]]);
      }
      if (root == null) {
        root = Covariance.of(z.length, (i, j) -> C[i][j]).orElseThrow(Gaussian::singular).lower();
      }
      return Arrays.stream(root)
          .mapToDouble(row -> Vectors.sum(z.length, j -> row[j] * z[j]))
          .toArray();
    }
  }
}
