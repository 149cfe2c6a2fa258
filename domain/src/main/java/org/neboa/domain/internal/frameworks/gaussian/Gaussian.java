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
 *
 * @param logPeak the log-density at the mean
 * @param whitening a matrix, row by row, or only the diagonal of one
 * @param precision null for independent columns
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Gaussian(double logPeak, double[] whitening, double @Nullable [][] precision) {
  private static final double LOG_ROOT_TWO_PI = Math.log(2 * Math.PI) / 2;

  static Gaussian independent(double[] variances) {
    if (Arrays.stream(variances).anyMatch(variance -> !(variance > 0))) {
      throw singular();
    }
    double logVolume = Arrays.stream(variances).map(Math::log).sum() / 2;
    double[] whitening = Arrays.stream(variances).map(v -> 1 / Math.sqrt(v)).toArray();
    return new Gaussian(-logVolume - variances.length * LOG_ROOT_TWO_PI, whitening, null);
  }

  static Gaussian correlated(int columns, MatrixEntries entries) {
    Covariance covariance = Covariance.of(columns, entries).orElseThrow(Gaussian::singular);
    double[] whitening = Doubles.concat(covariance.whitening());
    double logPeak = -covariance.logVolume() - columns * LOG_ROOT_TWO_PI;
    return new Gaussian(logPeak, whitening, covariance.inverse());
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

    Conditional(int[] blanks) {
      this.blanks = blanks;
      double[][] P = precision;
      if (P == null) {
        this.covariance = null;
        this.logPeak =
            Arrays.stream(blanks).mapToDouble(i -> Math.log(whitening[i]) - LOG_ROOT_TWO_PI).sum();
      } else {
        MatrixEntries block = (i, j) -> P[blanks[i]][blanks[j]];
        Covariance own = Covariance.of(blanks.length, block).orElseThrow(Gaussian::singular);
        this.covariance = own.inverse();
        this.logPeak = own.logVolume() - blanks.length * LOG_ROOT_TWO_PI;
      }
    }

    /** Puts the conditional means in the zeroed blanks of a row less the mean, at {@code d[at]}. */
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
      double[][] lower = root;
      return Vectors.of(z.length, i -> Vectors.sum(z.length, j -> lower[i][j] * z[j]));
    }
  }
}
