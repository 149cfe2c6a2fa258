package org.neboa.nd4j.internal.cpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import org.junit.jupiter.api.Test;

class VectorKernelLoopsTest {
  private final KernelLoops<float[]> loops = new VectorKernelLoops();

  @Test
  void theSigmoidIsAccurateEverywhereAndKeepsNan() {
    float[] a = new float[loops.lanes() * 4000];
    for (int i = 0; i < a.length; i++) {
      a[i] = (float) (200.0 * i / a.length - 100);
    }
    a[0] = -Float.MAX_VALUE;
    a[1] = Float.MAX_VALUE;
    a[2] = Float.NaN;
    float[] h = new float[2 * a.length];
    loops.advance(KernelLoops.Activation.SIGMOID, h, a.length, 0, a, 0, a.length);

    assertThat(h[2]).isNaN();
    for (int i = 0; i < a.length; i += i == 1 ? 2 : 1) {
      double exact = 1 / (1 + Math.exp(-a[i]));
      assertThat((double) h[i])
          .as("at %s", a[i])
          .isCloseTo(exact, within(Math.min(2e-7, 2e-6 * exact) + 1e-26));
    }
  }

  @Test
  void adamsMomentsReachZeroRatherThanSubnormals() {
    List<float[]> operands =
        List.of(
            new float[] {1},
            new float[] {1},
            new float[] {1},
            new float[] {0},
            new float[] {0.1f, 0.1f, 1e-3f, 1e-8f, 1});
    for (int update = 0; update < 2000; update++) {
      loops.adam(operands, operands, 0, 1);
      assertThat(operands.get(1)[0] == 0 || operands.get(1)[0] >= Float.MIN_NORMAL).isTrue();
    }
    assertThat(operands.get(1)[0]).isLessThan(1e-30f);
  }
}
