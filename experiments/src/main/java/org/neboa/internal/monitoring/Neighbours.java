package org.neboa.internal.monitoring;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.neboa.api.Column;
import org.neboa.api.Model;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;

/**
 * Rows that a model drew, as standardised numbers. They stand in for its training rows, which a
 * saved model should not hold.
 *
 * @param scales each column's mean, and then the inverse of its deviation, as {@code [2,D]}. That
 *     is 0 for a column that does not count
 * @param points as {@code [n,D]}
 */
record Neighbours(Array scales, Array points) {
  static final Neighbours NONE = new Neighbours(Array.vector(0), Array.vector(0));

  /** The distance is to the neighbour of this rank. */
  private static final int RANK = 5;

  private static final int DRAWN = 2048;
  private static final int MOST_COLUMNS = 256;

  /**
   * A column whose deviation is a smaller part of its mean than this is constant but for rounding.
   */
  private static final double LEAST_SPREAD = 1e-9;

  /** None for a table of labels or bits, or a very wide one. */
  static Neighbours of(Model model, SharedValues train, long seed, Engine engine) {
    int D = model.schema().width();
    if (D > MOST_COLUMNS || model.schema().columns().stream().allMatch(Column::hasStates)) {
      return NONE;
    }
    double[] scales = new double[2 * D];
    for (int i = 0; i < D; i++) {
      double[] known = train.means(i, train.rows).toArray();
      double mean = Arrays.stream(known).average().orElse(0);
      double deviation =
          Math.sqrt(Arrays.stream(known).map(x -> (x - mean) * (x - mean)).average().orElse(0));
      boolean counts =
          model.schema().columns().get(i).isNumeric() && deviation > LEAST_SPREAD * Math.abs(mean);
      scales[i] = counts ? mean : 0;
      scales[D + i] = counts ? 1 / deviation : 0;
    }
    Table drawn = model.sample(DRAWN, seed, engine);
    float[] points = new float[DRAWN * D];
    for (int cell = 0; cell < points.length; cell++) {
      double z = (drawn.get(cell / D, cell % D) - scales[cell % D]) * scales[D + cell % D];
      points[cell] = Double.isNaN(z) ? 0 : (float) Math.max(-1e9, Math.min(1e9, z));
    }
    return new Neighbours(Array.of(Shape.of(2, D), scales), Array.of(Shape.of(DRAWN, D), points));
  }

  static boolean fit(Named<Array> saved, int width) {
    return !saved.has("neighbours")
        || (saved.has("scales")
            && saved.get("scales").shape().equals(Shape.of(2, width))
            && saved.get("neighbours").shape().equals(Shape.of(DRAWN, width)));
  }

  static Neighbours restore(Named<Array> saved) {
    return saved.has("neighbours")
        ? new Neighbours(saved.get("scales"), saved.get("neighbours"))
        : NONE;
  }

  Named<Array> toArrays() {
    return equals(NONE) ? Named.none() : Named.of("scales", scales).with("neighbours", points);
  }

  /** Each row's distance over its known numbers; 0 if there are no neighbours. */
  double[] distances(Table rows) {
    double[] distances = new double[rows.rows()];
    if (equals(NONE)) {
      return distances;
    }
    int D = rows.width();
    int n = points.shape().extent(0);
    float[][] columns = new float[D][n];
    IntStream.range(0, n * D)
        .forEach(cell -> columns[cell % D][cell / D] = (float) points.get(cell));
    float[] squares = new float[n];
    for (int r = 0; r < distances.length; r++) {
      Arrays.fill(squares, 0);
      for (int i = 0; i < D; i++) {
        double z = (rows.get(r, i) - scales.get(i)) * scales.get(D + i);
        if (scales.get(D + i) > 0 && !Double.isNaN(z)) {
          addSquares(squares, columns[i], (float) Math.max(-1e15, Math.min(1e15, z)));
        }
      }
      distances[r] = Math.sqrt(ranked(squares));
    }
    return distances;
  }

  private static void addSquares(float[] squares, float[] column, float z) {
    for (int k = 0; k < squares.length; k++) {
      squares[k] += (column[k] - z) * (column[k] - z);
    }
  }

  /** The fifth smallest, by insertion into the smallest so far. */
  private static float ranked(float[] values) {
    float[] least = new float[RANK];
    Arrays.fill(least, Float.POSITIVE_INFINITY);
    for (float value : values) {
      for (int i = RANK - 1; i >= 0 && value < least[i]; i--) {
        if (i + 1 < RANK) {
          least[i + 1] = least[i];
        }
        least[i] = value;
      }
    }
    return least[RANK - 1];
  }
}
