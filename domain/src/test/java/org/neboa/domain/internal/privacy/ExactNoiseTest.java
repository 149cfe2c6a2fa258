package org.neboa.domain.internal.privacy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import java.util.Random;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import org.hipparchus.util.MathArrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.neboa.domain.internal.math.Vectors;

class ExactNoiseTest {
  private static final int DRAWS = 40_000;

  private final ExactNoise noise = new ExactNoise(new Random(1)::nextLong);

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 9, 150})
  void theGaussianHasItsExactMasses(long variance) {
    int reach = 100;
    assertFrequencies(
        () -> (int) noise.gaussian(variance) + reach,
        Vectors.of(2 * reach + 1, at -> -Math.pow(at - reach, 2) / (2.0 * (double) variance)));
  }

  @Test
  void aChoiceIsInProportionToTheExponentialOfItsScore() {
    long[] scores = {-40, 0, 3, 3, 17, 25};
    assertFrequencies(
        () -> noise.choice(scores, 7), Vectors.of(scores.length, i -> (double) scores[i] / 7));
  }

  @Test
  void aVastVarianceDoesNotOverflow() {
    long variance = 4_000_000_000_000_000_000L;
    assertThat(Vectors.sum(4000, i -> Math.pow((double) noise.gaussian(variance), 2)) / 4000)
        .isCloseTo((double) variance, withinPercentage(8));
  }

  private static void assertFrequencies(IntSupplier draw, double[] logWeights) {
    double[] counts = new double[logWeights.length];
    IntStream.range(0, DRAWS).forEach(i -> counts[draw.getAsInt()]++);
    double[] expected =
        MathArrays.normalizeArray(Arrays.stream(logWeights).map(Math::exp).toArray(), DRAWS);
    long cells = Arrays.stream(expected).filter(count -> count > 1).count();
    assertThat(
            Vectors.sum(
                counts.length,
                i -> Math.pow(counts[i] - expected[i], 2) / Math.max(1, expected[i])))
        .as("Pearson's statistic")
        .isLessThan(cells + 4 * Math.sqrt(2.0 * cells));
  }
}
