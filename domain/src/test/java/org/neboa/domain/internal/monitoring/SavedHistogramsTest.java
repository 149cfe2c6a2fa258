package org.neboa.domain.internal.monitoring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;

class SavedHistogramsTest {
  private static List<Histogram> restored(double... packed) {
    return Histogram.restore(
        Named.of("histograms", Array.vector(packed)), List.of(Column.binary("b")));
  }

  @Test
  void aColumnIsItsMarksItsCountsAndItsSum() {
    Histogram bits = restored(2, 0, 1, 6, 2, 0, 2, 2).get(0);
    assertThat(bits.rows()).isEqualTo(10);
    assertThat(bits.known()).isEqualTo(8);
    assertThat(bits.mean()).isEqualTo(0.25);
  }

  @Test
  void anArrayThatDoesNotFitIsRefused() {
    List<double[]> damaged =
        List.of(
            new double[] {2, 0, 1, 6, 2, 0, 2},
            new double[] {-1, 0, 1, 6, 2, 0, 2, 2},
            new double[] {1e18, 0, 1, 6, 2, 0, 2, 2},
            new double[] {Double.NaN, 0, 1, 6, 2, 0, 2, 2},
            new double[] {2, 1, 0, 6, 2, 0, 2, 2},
            new double[] {2, 0, 2, 6, 2, 0, 2, 2},
            new double[] {2, 0, 1, -6, 2, 0, 2, 2});
    for (double[] packed : damaged) {
      assertThatThrownBy(() -> restored(packed))
          .isInstanceOf(InputException.class)
          .hasMessageContaining("damaged");
    }
  }
}
