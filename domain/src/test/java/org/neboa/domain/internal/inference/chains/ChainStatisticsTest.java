package org.neboa.domain.internal.inference.chains;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ChainStatisticsTest {
  /**
   * A chain with {@code x' = rho x + noise} is worth {@code (1 - rho) / (1 + rho)} of its samples.
   */
  @Test
  void theEffectiveSizeIsThatOfAnAutoregression() {
    Random random = new Random(1);
    ChainStatistics statistics = new ChainStatistics(1, 400, 1000);
    for (int chain = 0; chain < 400; chain++) {
      double x = random.nextGaussian();
      for (int sample = 0; sample < 1000; sample++) {
        x = 0.8 * x + 0.6 * random.nextGaussian();
        statistics.add(0, chain, sample, x);
      }
    }
    assertThat(statistics.effectiveSize()).isCloseTo(400_000 / 9.0, withinPercentage(20));
    assertThat(statistics.disagreement()).isEmpty();
  }

  /** Halves (0, 2), (0, 2), (4, 6), (4, 6): within-variance 2, and variance of their means 16/3. */
  @Test
  void rHatFollowsItsFormula() {
    ChainStatistics statistics = new ChainStatistics(1, 2, 4);
    IntStream.range(0, 8).forEach(i -> statistics.add(0, i / 4, i % 4, 4 * (i / 4) + 2 * (i % 2)));
    assertThat(statistics.rHat()).isCloseTo(Math.sqrt((1 + 16 / 3.0) / 2), within(1e-12));
    assertThat(statistics.disagreement()).isPresent();
  }
}
