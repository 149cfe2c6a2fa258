package org.neboa.domain.internal.families.kde;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.neboa.api.FitContext;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Shape;
import org.neboa.domain.internal.codecs.NumberLists;
import org.neboa.domain.internal.codecs.Scales;
import org.neboa.domain.internal.math.Covariance;
import org.neboa.domain.internal.math.MatrixEntries;
import org.neboa.domain.internal.math.Vectors;

/**
 * Chooses H. A rule takes a square root of the rows' covariance, times a factor: Scott's {@code
 * n^(-1/(D+4))}, Silverman's {@code (n (D+2) / 4)^(-1/(D+4))}, or the best by leave-one-out
 * likelihood. For another kernel than the Gaussian, H is then widened to give the same variance.
 */
record BandwidthSelection(Settings settings, Table train, FitContext context) {
  static final Setting<String> BANDWIDTH =
      Setting.text(
              "bandwidth",
              "scott, silverman, cv, a positive number, one for each column, or a whole matrix row by row",
              "H, in the columns' own units, or the rule that gives it")
          .byDefault("scott");

  private static final int MOST_LEFT_OUT = 1000;

  /** Cross-validation goes this many doublings from Scott's factor, in ever smaller steps. */
  private static final int MOST_DOUBLINGS = 8;

  private static final int STEPS_PER_DOUBLING = 16;

  /** What is added to the variances of dependent columns, as a share of them. */
  private static final double RIDGE = 1e-6;

  Array choose() {
    int D = train.width();
    double scott = Math.pow(train.rows(), -1.0 / (D + 4));
    double widening = 1 / settings.get(Kde.KERNEL).deviation(D);
    return switch (settings.get(BANDWIDTH)) {
      case "scott" -> times(root(), scott * widening);
      case "silverman" -> times(root(), scott * Math.pow((D + 2) / 4.0, -1.0 / (D + 4)) * widening);
      case "cv" -> times(root(), scott * crossValidated(times(root(), scott)) * widening);
      default -> given(D);
    };
  }

  private Array given(int D) {
    double[] numbers = NumberLists.parse(settings, BANDWIDTH, h -> true, 1, D, D * D);
    if (numbers.length > D) {
      return Array.of(Shape.of(D, D), numbers);
    }
    double[] diagonal = NumberLists.forEach(settings, BANDWIDTH, D, h -> h > 0);
    return Vectors.matrix(D, D, (i, j) -> i == j ? diagonal[i] : 0);
  }

  /** A row is left out with its exact copies, which would otherwise drive the bandwidth to 0. */
  private double crossValidated(Array scott) {
    Table some = train.spread(MOST_LEFT_OUT);
    if (IntStream.range(1, train.rows()).allMatch(r -> Arrays.equals(train.row(r), train.row(0)))) {
      return 1;
    }
    KernelSums kernels = new KernelSums(RadialKernel.GAUSSIAN, train.toArray(), scott);
    DoubleUnaryOperator likelihood = kernels.leaveOut(some, context.engine());
    Map<Integer, Double> tried = new HashMap<>();
    Function<Integer, Double> atStep = step -> likelihood.applyAsDouble(factor(step));
    int best = 0;
    for (int stride = STEPS_PER_DOUBLING; stride > 0; stride /= 2) {
      for (int move : new int[] {-stride, stride}) {
        while (Math.abs(best + move) <= MOST_DOUBLINGS * STEPS_PER_DOUBLING
            && tried.computeIfAbsent(best + move, atStep) > tried.computeIfAbsent(best, atStep)) {
          best += move;
        }
      }
    }
    return factor(best);
  }

  private static double factor(int step) {
    return Math.pow(2, (double) step / STEPS_PER_DOUBLING);
  }

  /** The Cholesky factor of the sample covariance, in the form that the settings ask for. */
  private Array root() {
    int D = train.width();
    int n = train.rows();
    Scales scales = Scales.of(train);
    double[][] centred = new double[D][];
    Arrays.setAll(centred, i -> train.known(i).map(x -> x - scales.centre(i)).toArray());
    IntToDoubleFunction variance = i -> Math.pow(scales.scale(i), 2) * n / (n - 1);
    double mean = IntStream.range(0, D).mapToDouble(variance).average().orElseThrow();
    MatrixEntries products = (i, j) -> Vectors.sum(n, r -> centred[i][r] * centred[j][r]) / (n - 1);
    MatrixEntries entries =
        switch (settings.get(Covariance.FORM)) {
          case FULL -> (i, j) -> i == j ? variance.applyAsDouble(i) : products.at(i, j);
          case DIAGONAL -> (i, j) -> i == j ? variance.applyAsDouble(i) : 0;
          case SPHERICAL -> (i, j) -> i == j ? mean : 0;
        };
    MatrixEntries ridged = (i, j) -> entries.at(i, j) * (i == j ? 1 + RIDGE : 1);
    double[][] lower =
        Covariance.of(D, entries).or(() -> Covariance.of(D, ridged)).orElseThrow().lower();
    return Vectors.ofRows(D, i -> lower[i]);
  }

  private static Array times(Array matrix, double factor) {
    return Vectors.map(matrix, x -> x * factor);
  }
}
