package org.neboa.domain.internal.evaluation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.neboa.api.Divergence;
import org.neboa.api.Figure;
import org.neboa.api.Kind;
import org.neboa.api.Model;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.testing.ReferenceBackend;
import org.neboa.domain.internal.families.mixture.Mixtures;

class InformationMeasuresTest {
  private static final double ENTROPY = -0.2 * Math.log(0.2) - 0.8 * Math.log(0.8);
  private static final double CROSS_ENTROPY = -0.2 * Math.log(0.6) - 0.8 * Math.log(0.4);

  private final Engine engine = ReferenceBackend.engine();

  @Test
  void aSmallModelIsEnumerated() {
    Divergence found = new InformationMeasures(coins(4, 0.2), 2, 0, engine).against(coins(4, 0.6));
    assertThat(List.of(found.entropy(), found.crossEntropy(), found.kl()))
        .allMatch(figure -> figure.kind() == Kind.EXACT);
    assertThat(
            new double[] {
              found.entropy().value(), found.crossEntropy().value(), found.kl().value()
            })
        .containsExactly(
            new double[] {4 * ENTROPY, 4 * CROSS_ENTROPY, 4 * (CROSS_ENTROPY - ENTROPY)},
            within(1e-12));
  }

  @Test
  void aLargeOneIsSampledWithTheRightStandardError() {
    Figure kl =
        new InformationMeasures(coins(30, 0.2), 2000, 0, engine).against(coins(30, 0.6)).kl();
    double stdError = Math.log(6) * Math.sqrt(30 * 0.2 * 0.8 / 2000);
    assertThat(kl.kind()).isEqualTo(Kind.ESTIMATE);
    assertThat(kl.stdError().orElseThrow()).isCloseTo(stdError, within(0.05 * stdError));
    assertThat(30 * (CROSS_ENTROPY - ENTROPY))
        .isBetween(kl.interval().orElseThrow().low(), kl.interval().orElseThrow().high());
  }

  @Test
  void zerosGiveZeroOrInfinityAndNeverNan() {
    assertThat(
            new InformationMeasures(coins(2, 1), 2, 0, engine).against(coins(2, 0.5)).kl().value())
        .isCloseTo(Math.log(4), within(1e-12));
    assertThat(
            new InformationMeasures(coins(2, 0.5), 2, 0, engine).against(coins(2, 1)).kl().value())
        .isEqualTo(Double.POSITIVE_INFINITY);
  }

  private static Model coins(int count, double probability) {
    return Mixtures.of(
        Array.vector(1), DoubleStream.generate(() -> probability).limit(count).toArray());
  }
}
