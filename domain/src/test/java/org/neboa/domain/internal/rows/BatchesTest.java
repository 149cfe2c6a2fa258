package org.neboa.domain.internal.rows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Shape;
import org.neboa.domain.testing.NumberTables;

class BatchesTest {
  @Test
  void batchesShrinkUntilTheWorkFits() {
    Table rows = NumberTables.column(IntStream.range(0, 300).asDoubleStream().toArray());
    Function<Batches.Batch, Array> hungry =
        batch -> Shape.of(batch.size(), Shape.MAX_SIZE / 20).rank() == 2 ? batch.rows() : null;

    assertThat(Batches.of(rows, Batches.bits(FLOAT64)).collect(hungry)).isEqualTo(rows.column(0));
    assertThatThrownBy(
            () ->
                Batches.of(rows, Batches.bits(FLOAT64))
                    .collect(batch -> Array.zeros(FLOAT64, Shape.of(2, Shape.MAX_SIZE))))
        .isInstanceOf(Shape.TooLargeException.class);
  }
}
