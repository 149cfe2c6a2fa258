package org.neboa.internal.report;

import java.util.Arrays;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Shape;

/** Matrices of grey levels from 0 to 1, with a row for each image. */
public final class Pixels {
  private Pixels() {}

  /**
   * Each filter divided by its largest magnitude; where there are negative weights, 0 is mid-grey.
   */
  public static Array ofFilters(Array filters, int count) {
    int width = filters.shape().extent(1);
    double[] weights = filters.toDoubles();
    boolean signed = Arrays.stream(weights).anyMatch(weight -> weight < 0);
    double[] greys = new double[count * width];
    for (int first = 0; first < greys.length; first += width) {
      double largest =
          Arrays.stream(weights, first, first + width)
              .map(Math::abs)
              .reduce(Double.MIN_NORMAL, Math::max);
      for (int i = first; i < first + width; i++) {
        greys[i] = signed ? (1 + weights[i] / largest) / 2 : weights[i] / largest;
      }
    }
    return Array.of(Shape.of(count, width), greys);
  }

  /** Each row twice: with its blanks grey, and filled. */
  public static Array beforeAndAfter(Table before, Table after) {
    double[] pairs =
        IntStream.range(0, before.rows())
            .mapToObj(
                row ->
                    DoubleStream.concat(
                        Arrays.stream(before.row(row)), Arrays.stream(after.row(row))))
            .flatMapToDouble(cells -> cells.map(cell -> Double.isNaN(cell) ? 0.5 : cell))
            .toArray();
    return Array.of(Shape.of(2 * before.rows(), after.width()), pairs);
  }
}
