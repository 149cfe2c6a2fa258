package org.neboa.datasets.internal.tables.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ColumnMeaningTest {
  @Test
  void aFloat32IsItsShortestDecimal() {
    Random random = new Random(0);
    for (int i = 0; i < 100_000; i++) {
      float value =
          (float)
              (i % 2 == 0
                  ? random.nextInt(100_000) / 100.0
                  : random.nextGaussian() * Math.pow(10, random.nextInt(-20, 12)));
      assertThat(ColumnMeaning.ofFloat(value))
          .isEqualTo(Double.parseDouble(NumberOutput.toString(value, true)));
    }
  }
}
