package org.neboa.domain.internal.privacy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.function.DoubleUnaryOperator;
import org.apache.commons.numbers.gamma.Erfc;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BudgetTest {
  /** The values that McKenna et al. (2022) use. */
  @ParameterizedTest
  @CsvSource({"1e-9, 0.014973", "1e-5, 0.030557"})
  void epsilonOneAllowsThePublishedRho(double delta, double rho) {
    assertThat(Budget.rho(1, delta)).isCloseTo(rho, within(1e-6));
  }

  /** The exact curve of the Gaussian mechanism (Balle and Wang 2018) must lie below any bound. */
  @ParameterizedTest
  @ValueSource(doubles = {0.001, 0.3, 1, 10, 100})
  void aGaussianThatSpendsItAllKeepsThePromise(double epsilon) {
    Budget budget = Budget.of(epsilon, 1e-6);
    double mu = Math.sqrt(2 * budget.rho());
    DoubleUnaryOperator above = z -> Erfc.value(z / Math.sqrt(2)) / 2;
    double delta =
        above.applyAsDouble(epsilon / mu - mu / 2)
            - Math.exp(epsilon) * above.applyAsDouble(epsilon / mu + mu / 2);
    assertThat(delta + budget.delta()).isBetween(5.1e-7, 1e-6);
  }
}
