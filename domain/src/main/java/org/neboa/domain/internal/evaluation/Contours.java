package org.neboa.domain.internal.evaluation;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.neboa.domain.internal.math.Vectors;

/**
 * The outlines of the densest regions of a density on a grid, found by cutting each cell into two
 * triangles. The height at {@code (x[i], y[j])} is {@code heights[i * y.length + j]}.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Contours(double[] x, double[] y, double[] heights) {
  /**
   * The x and y of the contour around this share of the total height. A NaN in y ends a segment.
   */
  public double[][] enclosing(double share) {
    double[] sorted = Arrays.stream(heights).sorted().toArray();
    double total = Arrays.stream(sorted).sum();
    int lowest = 0;
    for (double below = sorted[0]; below < (1 - share) * total && lowest + 1 < sorted.length; ) {
      below += sorted[++lowest];
    }
    // Just under the lowest enclosed height, so that a flat top is inside its line.
    double level = sorted[lowest] * (1 - 1e-9);
    List<double[]> points = new ArrayList<>();
    for (int i = 0; i + 1 < x.length; i++) {
      for (int j = 0; j + 1 < y.length; j++) {
        int corner = i * y.length + j;
        cut(level, points, corner, corner + 1, corner + y.length);
        cut(level, points, corner + 1, corner + y.length, corner + y.length + 1);
      }
    }
    IntFunction<double[]> along = axis -> Vectors.of(points.size(), i -> points.get(i)[axis]);
    return new double[][] {along.apply(0), along.apply(1)};
  }

  private void cut(double level, List<double[]> points, int... corners) {
    int before = points.size();
    for (int side = 0; side < corners.length; side++) {
      int a = corners[side];
      int b = corners[(side + 1) % corners.length];
      if ((heights[a] > level) != (heights[b] > level)) {
        double along = (level - heights[a]) / (heights[b] - heights[a]);
        double atX = x[a / y.length] + along * (x[b / y.length] - x[a / y.length]);
        double atY = y[a % y.length] + along * (y[b % y.length] - y[a % y.length]);
        points.add(new double[] {atX, atY});
      }
    }
    if (points.size() > before) {
      points.add(new double[] {points.get(before)[0], Double.NaN});
    }
  }
}
