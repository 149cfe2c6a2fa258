package org.neboa.internal.report;

import java.util.Arrays;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Shape;

/** Matrices of grey levels from 0 to 1, with a row for each image. */
public final class Pixels {
  private Pixels() {}

  /** Each filter divided by its largest magnitude. If any weight is negative, 0 is mid-grey. */
  public static Array ofFilters(Array filters, int count) {
    int width = filters.shape().extent(1);
    double[] weights = filters.toDoubles();
    boolean signed = Arrays.stream(weights).anyMatch(weight -> weight < 0);
    double[] greys = new double[count * width];
    for (int first = 0; first < greys.length; first += width) {
      DoubleStream filter = Arrays.stream(weights, first, first + width);
      double largest = filter.map(Math::abs).reduce(Double.MIN_NORMAL, Math::max);
      for (int i = first; i < first + width; i++) {
        greys[i] = signed ? (1 + weights[i] / largest) / 2 : weights[i] / largest;
      }
    }
    return Array.of(Shape.of(count, width), greys);
  }

  /** Each row twice: with its blanks grey, and filled. */
  public static Array beforeAndAfter(Table before, Table after) {
    Table.Cells greys = (image, i) -> (image % 2 == 0 ? before : after).get(image / 2, i);
    Table pairs = Table.computed(Schema.real(after.width()), 2 * before.rows(), greys);
    return pairs.toArray(IntStream.range(0, pairs.rows()).toArray(), DType.FLOAT64, 0.5);
  }
}
