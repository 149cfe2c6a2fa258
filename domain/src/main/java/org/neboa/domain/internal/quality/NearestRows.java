package org.neboa.domain.internal.quality;

import static org.neboa.domain.internal.math.NearestNeighbours.CAPPED;

import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import org.neboa.api.Table;
import org.neboa.domain.internal.codecs.ValueCounts;
import org.neboa.domain.internal.math.Vectors;

/**
 * How near rows lie to the training rows. Two rows' distance is a sum over their columns: the gap
 * between two numbers' ranks, or 1 for different labels or for a blank beside a value.
 */
final class NearestRows {
  /** A row is close if it is nearer to a training row than all but this share of held-out rows. */
  private static final double CLOSEST = 0.05;

  private final Table train;
  private final Table heldOut;

  /**
   * Rows that set a scale lie evenly on it, and so farther apart than others. Hence the two sets
   * are compared on a scale that both set, and held-out and synthetic rows on one that neither set.
   */
  private final List<DoubleUnaryOperator> realScale;

  private final List<DoubleUnaryOperator> trainingScale;

  /**
   * One row's distances to the nearest of all the training rows, and to the nearest in two sets of
   * the same size, one of training rows and one of held-out rows.
   */
  record Distances(double toAllTraining, double toTraining, double toHeldOut) {}

  NearestRows(Table train, Table heldOut) {
    this.train = train;
    this.heldOut = heldOut.head(train.rows());
    realScale = scale(train.head(setSize()).followedBy(this.heldOut));
    trainingScale = scale(train);
  }

  private static List<DoubleUnaryOperator> scale(Table rows) {
    return Vectors.list(rows.width(), i -> ranks(rows.known(i)));
  }

  /** The share of cells below a number, plus half the share equal to it; linear between cells. */
  private static DoubleUnaryOperator ranks(DoubleStream known) {
    ValueCounts cells = new ValueCounts(known);
    double[] values = cells.values;
    double[] ranks = cells.counts.clone();
    Arrays.parallelPrefix(ranks, Double::sum);
    Arrays.setAll(ranks, i -> (ranks[i] - cells.counts[i] / 2) / cells.total);
    return number -> {
      int above = Vectors.countBelow(values, number);
      if (above < values.length && values[above] == number) {
        return ranks[above];
      }
      if (above == 0 || above == values.length) {
        return above == 0 ? 0 : 1;
      }
      double part = (number - values[above - 1]) / (values[above] - values[above - 1]);
      return ranks[above - 1] + part * (ranks[above] - ranks[above - 1]);
    };
  }

  /** The size of the two equal sets. */
  int setSize() {
    return heldOut.rows();
  }

  List<Distances> of(Table rows) {
    return distances(rows, false);
  }

  /** The same for the first held-out rows, none of which counts as its own neighbour. */
  List<Distances> ofHeldOut(int most) {
    return distances(heldOut.head(most), true);
  }

  /** The share of rows that are nearer to the training set. A tie counts as half. */
  static double nearer(List<Distances> rows) {
    ToDoubleFunction<Distances> nearer =
        row -> (1 + Math.signum(row.toHeldOut - row.toTraining)) / 2;
    return rows.stream().mapToDouble(nearer).average().orElseThrow();
  }

  /** The share of rows that are nearer to a training row than 95% of the held-out rows are. */
  static double close(List<Distances> rows, List<Distances> heldOut) {
    double[] real = heldOut.stream().mapToDouble(Distances::toAllTraining).sorted().toArray();
    double radius = real[(int) (CLOSEST * real.length)];
    return (double) rows.stream().filter(row -> row.toAllTraining() < radius).count() / rows.size();
  }

  private List<Distances> distances(Table rows, boolean areHeldOut) {
    double[] toAll =
        CAPPED.distances(points(rows, trainingScale), points(train, trainingScale), 1, false);
    float[][] own = points(rows, realScale);
    // The training set loses a row too, so that the two stay the same size.
    double[] toTrain =
        CAPPED.distances(own, points(train.head(setSize()), realScale), 1, areHeldOut);
    double[] toHeldOut = CAPPED.distances(own, points(heldOut, realScale), 1, areHeldOut);
    return Vectors.list(rows.rows(), i -> new Distances(toAll[i], toTrain[i], toHeldOut[i]));
  }

  /** Codes and blanks lie at least 1 apart, so one capped difference serves every kind of cell. */
  private static float[][] points(Table rows, List<DoubleUnaryOperator> scale) {
    float[][] points = new float[rows.width()][rows.rows()];
    for (int i = 0; i < rows.width(); i++) {
      boolean isNumeric = rows.schema().columns().get(i).isNumeric();
      for (int row = 0; row < rows.rows(); row++) {
        double cell = rows.get(row, i);
        points[i][row] =
            (float) (Double.isNaN(cell) ? -1 : isNumeric ? scale.get(i).applyAsDouble(cell) : cell);
      }
    }
    return points;
  }
}
