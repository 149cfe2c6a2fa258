package org.neboa.domain.internal.monitoring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.hipparchus.distribution.discrete.HypergeometricDistribution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.neboa.domain.internal.monitoring.ShareChange.Share;
import org.neboa.domain.internal.monitoring.ShareChange.Spread;

class ShareChangeTest {
  @ParameterizedTest
  @CsvSource({"10, 100, 9, 30", "0, 500, 2, 7", "300, 1000, 420, 1000", "1, 3, 3, 3"})
  void amongIndependentRowsItIsFishersTest(int before, int rowsBefore, int now, int rowsNow) {
    double tail =
        new HypergeometricDistribution(rowsBefore + rowsNow, before + now, rowsNow)
            .upperCumulativeProbability(now);
    ShareChange test =
        new ShareChange(new Share(before, rowsBefore), new Share(now, rowsNow), Spread.NONE);

    assertThat(test.logPOfRise()).isCloseTo(Math.log(tail), within(1e-8));
  }

  /** With a correlation of 1/3 about a half, a period's share is uniform. */
  @ParameterizedTest
  @ValueSource(doubles = {100, 1e4, 1e9})
  void amongPeriodsThatDifferNoSizeOfBatchMakesAChangeCertain(double rows) {
    ShareChange test =
        new ShareChange(
            new Share(5e11, 1e12), new Share(0.9 * rows, rows), new Spread(1, 1.0 / 3, 1e12));

    assertThat(Math.exp(test.logPOfRise())).isCloseTo((0.1 * rows + 1) / (rows + 1), within(1e-4));
  }
}
