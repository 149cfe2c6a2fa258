package org.neboa.domain.internal.monitoring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;

class ShareChangeTest {
  /** The values are twice the tails of SciPy's hypergeometric distribution. */
  @Test
  void itIsFishersExactTest() {
    assertThat(Math.exp(new ShareChange("", 8, 100, 12, 50).logP()))
        .isCloseTo(0.01629110728684974, within(1e-10));
    assertThat(Math.exp(new ShareChange("", 80, 1000, 1, 100).logP()))
        .isCloseTo(0.006379196641721844, within(1e-10));
    assertThat(new ShareChange("", 1400, 20_000, 3000, 3000).logP())
        .isCloseTo(-6152.526854173155, within(1e-6));
    assertThat(new ShareChange("", 10, 100, 1, 10).logP()).isZero();
  }
}
