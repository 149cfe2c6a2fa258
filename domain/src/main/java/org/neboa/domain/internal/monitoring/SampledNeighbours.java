package org.neboa.domain.internal.monitoring;

import static org.neboa.api.tensor.DType.FLOAT32;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.hipparchus.stat.StatUtils;
import org.neboa.api.Column;
import org.neboa.api.Model;
import org.neboa.api.Sequential;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.domain.internal.math.NearestNeighbours;
import org.neboa.domain.internal.math.Vectors;

/**
 * Rows that a model drew, as standardised numbers. They stand in for its training rows, which a
 * saved model should not hold.
 *
 * @param scales each column's mean, and then the inverse of a quarter of its range, as {@code
 *     [2,D]}. That is 0 for a column that does not count
 * @param points as {@code [n,D]}
 * @param columns the same by column, as the search takes them
 */
@SuppressWarnings("ArrayRecordComponent") // Only NONE is compared, with itself.
record SampledNeighbours(Array scales, Array points, float[][] columns) {
  static final SampledNeighbours NONE =
      new SampledNeighbours(Array.vector(0), Array.vector(0), new float[0][]);

  /** The distance is to the neighbour of this rank. */
  private static final int RANK = 5;

  private static final int DRAWN = 2048;
  private static final int BATCH = 512;
  private static final int MOST_COLUMNS = 256;

  /** A column whose range is a smaller part of its mean is constant but for rounding. */
  private static final double LEAST_SPREAD = 1e-9;

  private static SampledNeighbours of(Array scales, Array points) {
    int D = points.shape().extent(1);
    float[][] columns = new float[D][DRAWN];
    for (int cell = 0; cell < DRAWN * D; cell++) {
      columns[cell % D][cell / D] = (float) points.get(cell);
    }
    return new SampledNeighbours(scales, points, columns);
  }

  /** None for a table of labels or bits, a very wide one, or a model of rows given others. */
  static SampledNeighbours of(Model model, PublishableValues train, long seed, Engine engine) {
    int D = model.schema().width();
    if (D > MOST_COLUMNS
        || model.schema().inputs().length > 0
        || model instanceof Sequential
        || model.schema().columns().stream().allMatch(Column::hasStates)) {
      return NONE;
    }
    double[] scales = new double[2 * D];
    for (int i = 0; i < D; i++) {
      double[] known = train.means(i, train.rows).toArray();
      double mean = StatUtils.mean(known);
      // By its deviation, a column that is nearly always the same would outweigh the others.
      double spread = (StatUtils.max(known) - StatUtils.min(known)) / 4;
      boolean counts =
          model.schema().columns().get(i).isNumeric() && spread > LEAST_SPREAD * Math.abs(mean);
      scales[i] = counts ? mean : 0;
      scales[D + i] = counts ? 1 / spread : 0;
    }

    Table drawn = model.sample(DRAWN, seed, engine);
    Array saved = Array.of(Shape.of(2, D), scales);
    float[][] columns = standardised(drawn, saved, 1e9);
    Array points =
        Vectors.matrix(DRAWN, D, (r, i) -> Float.isNaN(columns[i][r]) ? 0 : columns[i][r]);
    return of(saved, points.cast(FLOAT32));
  }

  static SampledNeighbours restore(Named<Array> saved, int width) {
    if (!saved.has("neighbours")) {
      return NONE;
    }
    Baseline.requireIntact(
        saved.has("scales")
            && saved.get("scales").shape().equals(Shape.of(2, width))
            && saved.get("neighbours").shape().equals(Shape.of(DRAWN, width)));
    return of(saved.get("scales"), saved.get("neighbours"));
  }

  Named<Array> toArrays() {
    return equals(NONE) ? Named.none() : Named.of("scales", scales).with("neighbours", points);
  }

  /** Each row's distance over its known numbers; 0 if there are no neighbours. */
  double[] distances(Table rows, Engine engine) {
    if (equals(NONE)) {
      return new double[rows.rows()];
    }
    Function<int[], double[]> squares =
        some ->
            NearestNeighbours.SQUARED.distances(
                standardised(rows.selectRows(some), scales, 1e15), columns, RANK, false);
    List<List<Integer>> batches = Lists.partition(Ints.asList(Vectors.range(rows.rows())), BATCH);
    return engine
        .backend()
        .sideBySide(batches.size(), i -> squares.apply(Ints.toArray(batches.get(i))))
        .flatMapToDouble(Arrays::stream)
        .map(Math::sqrt)
        .toArray();
  }

  /** By column, with NaN for a blank and throughout a column that does not count. */
  private static float[][] standardised(Table rows, Array scales, double farthest) {
    int D = rows.width();
    float[][] columns = new float[D][rows.rows()];
    for (int i = 0; i < D; i++) {
      double scale = scales.get(D + i) > 0 ? scales.get(D + i) : Double.NaN;
      for (int r = 0; r < rows.rows(); r++) {
        double z = (rows.get(r, i) - scales.get(i)) * scale;
        columns[i][r] = (float) Vectors.clamp(z, -farthest, farthest);
      }
    }
    return columns;
  }
}
