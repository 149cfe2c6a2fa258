package org.neboa;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.neboa.api.Progress;
import org.neboa.api.Table;

/** The choice of a family when none is named. */
class DefaultFitTest {

  /** One Gaussian scores these best, but its samples pass 100. */
  @Test
  void aSmallTableOfMarksKeepsItsRange() {
    Random random = new Random(0);
    double[][] marks = new double[120][4];
    for (double[] row : marks) {
      double ability = random.nextGaussian();
      Arrays.setAll(
          row,
          i -> Math.min(100, Math.rint(750 + 100 * ability + 40 * random.nextGaussian()) / 10));
    }
    try (Neboa neboa = Neboa.open(Configuration.defaults(), Progress.SILENT)) {
      FittedModel model = neboa.fit(Table.of(marks));

      assertThat(model.model().snapshot().family()).isEqualTo("table");
      assertThat(Arrays.stream(model.sample(2000).toArray().toDoubles()).max().orElseThrow())
          .isLessThanOrEqualTo(100);
    }
  }
}
