package org.neboa.api.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.neboa.api.tensor.DType.FLOAT32;

import java.util.Arrays;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;

/** Seeded arrays, and the measure by which two arrays agree. */
public final class Numbers {
  private Numbers() {}

  public static Array normal(Random random, int... extents) {
    Shape shape = Shape.of(extents);
    return Array.of(
        shape, DoubleStream.generate(random::nextGaussian).limit(shape.size()).toArray());
  }

  public static Array bits(Random random, double ones, int... extents) {
    Shape shape = Shape.of(extents);
    return Array.of(shape, random.doubles(shape.size()).map(u -> u < ones ? 1 : 0).toArray());
  }

  public static Array map(Array array, DoubleUnaryOperator function) {
    return Array.of(array.shape(), Arrays.stream(array.toDoubles()).map(function).toArray());
  }

  /** Casts the floats and leaves the integers. */
  public static Named<Array> in(DType type, Named<Array> arrays) {
    return arrays.map(array -> array.type().isFloat() ? array.cast(type) : array);
  }

  /** How far backends may differ, by {@link #difference}. */
  public static double tolerance(DType type) {
    return type == FLOAT32 ? 1e-4 : 1e-9;
  }

  /**
   * The largest difference over the largest finite expected magnitude; infinite if either has NaN.
   */
  public static double difference(double[] actual, double[] expected) {
    assertThat(actual).hasSameSizeAs(expected);
    double scale = Arrays.stream(expected).filter(Double::isFinite).map(Math::abs).max().orElse(0);
    double largest = 0;
    for (int i = 0; i < actual.length; i++) {
      largest =
          Math.max(
              largest, actual[i] == expected[i] ? 0 : Math.abs(actual[i] - expected[i]) / scale);
    }
    return Double.isNaN(largest) ? Double.POSITIVE_INFINITY : largest;
  }

  public static void assertClose(Named<Array> actual, Named<Array> expected, double tolerance) {
    assertThat(actual.names()).isEqualTo(expected.names());
    expected.forEach(
        (name, array) -> {
          assertThat(actual.get(name).shape()).as(name).isEqualTo(array.shape());
          assertThat(difference(actual.get(name).toDoubles(), array.toDoubles()))
              .as(name)
              .isLessThanOrEqualTo(tolerance);
        });
  }
}
