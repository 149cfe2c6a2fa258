package org.neboa.domain.internal.evaluation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ContoursTest {
  @Test
  void halfOfAStandardNormalLiesWithinACircleOfKnownRadius() {
    double[] axis = IntStream.rangeClosed(-100, 100).mapToDouble(i -> i / 20.0).toArray();
    double[] heights =
        Arrays.stream(axis)
            .flatMap(x -> Arrays.stream(axis).map(y -> Math.exp(-(x * x + y * y) / 2)))
            .toArray();
    double[][] line = new Contours(axis, axis, heights).enclosing(0.5);
    double[] radii =
        IntStream.range(0, line[0].length)
            .mapToDouble(i -> Math.hypot(line[0][i], line[1][i]))
            .filter(Double::isFinite)
            .toArray();
    assertThat(radii).hasSizeGreaterThan(100);
    for (double radius : radii) {
      assertThat(radius).isCloseTo(Math.sqrt(2 * Math.log(2)), within(0.02));
    }
  }
}
