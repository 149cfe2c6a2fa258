package org.neboa.internal.quality.measures;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.neboa.internal.quality.rows.Sample;

/**
 * How near rows lie to the training rows. Two rows' distance is a sum over their columns: the gap
 * between two numbers' {@link Ranks}, or 1 for different labels or for a blank beside a value.
 */
public final class NearestRows {
  /** A row is close if it is nearer to a training row than all but this share of held-out rows. */
  private static final double CLOSEST = 0.05;

  private final Sample train;
  private final Sample heldOut;

  /**
   * Rows that set a scale lie evenly on it, and so farther apart than others. Hence the two sets
   * are compared on a scale that both set, and held-out and synthetic rows on one that neither set.
   */
  private final List<Ranks> realScale;

  private final List<Ranks> trainingScale;

  /**
   * One row's distances to the nearest of all the training rows, and to the nearest in two sets of
   * the same size, one of training rows and one of held-out rows.
   */
  public record Reach(float toAllTraining, float toTraining, float toHeldOut) {}

  public NearestRows(Sample train, Sample heldOut) {
    this.train = train;
    this.heldOut = heldOut.head(train.rows());
    realScale = scale(train.head(setSize()).and(this.heldOut));
    trainingScale = scale(train);
  }

  private static List<Ranks> scale(Sample rows) {
    return IntStream.range(0, rows.width()).mapToObj(i -> new Ranks(rows.cells(i))).toList();
  }

  /** The size of the two equal sets. */
  public int setSize() {
    return heldOut.rows();
  }

  public List<Reach> of(Sample rows) {
    return reaches(rows, false);
  }

  /** The same for the first held-out rows, none of which counts as its own neighbour. */
  public List<Reach> ofHeldOut(int most) {
    return reaches(heldOut.head(most), true);
  }

  /** The share of rows that are nearer to the training set. A tie counts as half. */
  public static double nearer(List<Reach> rows) {
    return rows.stream()
        .mapToDouble(row -> (1 + Math.signum(row.toHeldOut() - row.toTraining())) / 2)
        .average()
        .orElseThrow();
  }

  /** The share of rows that are nearer to a training row than 95% of the held-out rows are. */
  public static double close(List<Reach> rows, List<Reach> heldOut) {
    double[] real = heldOut.stream().mapToDouble(Reach::toAllTraining).sorted().toArray();
    double radius = real[(int) (CLOSEST * real.length)];
    return (double) rows.stream().filter(row -> row.toAllTraining() < radius).count() / rows.size();
  }

  private List<Reach> reaches(Sample rows, boolean areHeldOut) {
    float[] toAll = nearest(rows, train, trainingScale, false);
    // The training set loses a row too, so that the two stay the same size.
    float[] toTrain = nearest(rows, train.head(setSize()), realScale, areHeldOut);
    float[] toHeldOut = nearest(rows, heldOut, realScale, areHeldOut);
    return IntStream.range(0, rows.rows())
        .mapToObj(i -> new Reach(toAll[i], toTrain[i], toHeldOut[i]))
        .toList();
  }

  private static float[] nearest(
      Sample rows, Sample among, List<Ranks> scale, boolean skipsSameIndex) {
    float[][] points = points(rows, scale);
    float[][] others = points(among, scale);
    float[] distances = new float[among.rows()];
    float[] nearest = new float[rows.rows()];
    for (int row = 0; row < nearest.length; row++) {
      measure(points, row, others, distances);
      if (skipsSameIndex) {
        distances[row] = Float.POSITIVE_INFINITY;
      }
      nearest[row] = least(distances);
    }
    return nearest;
  }

  /** The inner loop runs down a column with no branch, so that the JIT vectorises it. */
  private static void measure(float[][] points, int row, float[][] others, float[] distances) {
    Arrays.fill(distances, 0);
    for (int column = 0; column < points.length; column++) {
      float own = points[column][row];
      float[] theirs = others[column];
      for (int i = 0; i < distances.length; i++) {
        distances[i] += Math.min(1, Math.abs(theirs[i] - own));
      }
    }
  }

  private static float least(float[] distances) {
    float least = Float.POSITIVE_INFINITY;
    for (float distance : distances) {
      if (distance < least) {
        least = distance;
      }
    }
    return least;
  }

  /** Codes and blanks lie at least 1 apart, so one capped difference serves every kind of cell. */
  private static float[][] points(Sample rows, List<Ranks> scale) {
    float[][] points = new float[rows.width()][rows.rows()];
    for (int column = 0; column < rows.width(); column++) {
      boolean isNumeric = rows.column(column).isNumeric();
      for (int row = 0; row < rows.rows(); row++) {
        double cell = rows.cells(column)[row];
        points[column][row] =
            (float) (Double.isNaN(cell) ? -1 : isNumeric ? scale.get(column).of(cell) : cell);
      }
    }
    return points;
  }
}
