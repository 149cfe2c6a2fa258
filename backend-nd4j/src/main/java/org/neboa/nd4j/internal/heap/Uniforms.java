package org.neboa.nd4j.internal.heap;

import org.neboa.api.tensor.Philox;
import org.neboa.nd4j.internal.kernels.Linked;

/** {@link Philox#uniforms} by whichever means. */
@FunctionalInterface
public interface Uniforms {
  /** {@code from} is a multiple of 4. */
  void fill(Philox philox, float[] into, int from, int to);

  /** Needs the Vector API. */
  static Uniforms vectorised() {
    return Linked.instance(Uniforms.class, "VectorPhilox");
  }
}
