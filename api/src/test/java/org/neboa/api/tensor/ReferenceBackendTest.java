package org.neboa.api.tensor;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.neboa.api.testing.BackendSuite;
import org.neboa.api.testing.ReferenceBackend;

/** The reference is the yardstick of the others, so its own answers are checked by hand here. */
class ReferenceBackendTest extends BackendSuite {
  private static final Tensor X = Tensor.constant(Array.vector(1, 2, 3, 4, 5, 6)).reshape(2, 3);

  @Override
  protected Backend backend() {
    return new ReferenceBackend();
  }

  @Test
  void productsAndReductions() {
    assertThat(values(X.matmul(X, false, true))).containsExactly(14, 32, 32, 77);
    assertThat(values(X.matmul(X, true, false)))
        .containsExactly(17, 22, 27, 22, 29, 36, 27, 36, 45);
    assertThat(values(X.sum(0))).containsExactly(5, 7, 9);
    assertThat(values(X.max(1))).containsExactly(3, 6);
    assertThat(values(X.cumsum(1, true))).containsExactly(6, 5, 3, 15, 11, 6);
  }

  @Test
  void rearrangements() {
    Tensor indices = Tensor.constant(Array.indices(1, 1));
    assertThat(values(X.transpose())).containsExactly(1, 4, 2, 5, 3, 6);
    assertThat(values(Tensor.concat(1, List.of(X.slice(1, 2, 3), X.slice(1, 0, 1)))))
        .containsExactly(3, 1, 6, 4);
    assertThat(values(X.gather(indices))).containsExactly(4, 5, 6, 4, 5, 6);
    assertThat(values(X.scatterAdd(indices, 2))).containsExactly(0, 0, 0, 5, 7, 9);
    assertThat(values(X.minus(X.sum(1).reshape(2, 1)))).containsExactly(-5, -4, -3, -11, -10, -9);
  }

  private static double[] values(Tensor tensor) {
    try (Engine engine = ReferenceBackend.engine()) {
      return engine
          .run(Named.none(), (state, in) -> Step.Result.of("y", tensor), Named.none())
          .get("y")
          .toDoubles();
    }
  }
}
