package org.neboa.domain.internal.evaluation;

import java.util.function.IntToDoubleFunction;
import org.neboa.api.Evaluation;
import org.neboa.api.Kind;
import org.neboa.api.Schema;
import org.neboa.api.Scores;
import org.neboa.api.Table;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.internal.math.Vectors;

/**
 * A known density that no family holds exactly. The first column is standard normal, and each later
 * one is {@code sin(2x)} of the one before, plus normal noise.
 */
public final class SineChain {
  /** The noise's standard deviation. */
  public static final double NOISE = 0.5;

  private SineChain() {}

  public static Table draw(int count, int width, Randomness randomness) {
    Table.Builder table = new Table.Builder(Schema.real(width), count);
    for (int row = 0; row < count; row++) {
      double[] x = randomness.branch(row).normals(width);
      for (int i = 1; i < width; i++) {
        x[i] = StrictMath.sin(2 * x[i - 1]) + NOISE * x[i];
      }
      table.add(x);
    }
    return table.build();
  }

  /** The KL divergence to a model, as the mean log-ratio over drawn rows that it has scored. */
  public static Evaluation divergence(Table drawn, Scores scores) {
    IntToDoubleFunction logRatio = row -> logDensity(drawn.row(row)) - scores.logDensity(row);
    return new Scores(Vectors.of(drawn.rows(), logRatio), Kind.EXACT).evaluation();
  }

  private static double logDensity(double[] x) {
    double sum = -x[0] * x[0] / 2;
    for (int i = 1; i < x.length; i++) {
      sum -= Math.pow((x[i] - Math.sin(2 * x[i - 1])) / NOISE, 2) / 2 + Math.log(NOISE);
    }
    return sum - x.length * Math.log(2 * Math.PI) / 2;
  }
}
