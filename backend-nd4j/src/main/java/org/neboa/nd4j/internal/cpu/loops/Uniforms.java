package org.neboa.nd4j.internal.cpu.loops;

import org.neboa.api.tensor.Philox;
import org.neboa.nd4j.internal.plan.Buffer;
import org.neboa.nd4j.internal.plan.Workers;

/** Draws {@link Philox#uniforms}, on vectors where that is faster. */
public class Uniforms {
  private static final int MIN_PER_THREAD = 4_000;

  /** Only AVX-512 multiplies 64-bit lanes in one instruction. */
  private static final Uniforms FASTEST =
      Simd.bits() >= 512 ? Simd.instance(Uniforms.class, "VectorPhilox") : new Uniforms();

  Uniforms() {}

  public static void draw(Buffer seed, int stream, Buffer result, Workers workers) {
    long[] words = (long[]) seed.readHeap();
    Philox philox = new Philox(words[0] + stream, words[1]);
    Object target = result.writeHeap();
    float[] drawn = target instanceof float[] floats ? floats : new float[result.size()];
    workers.run(
        workers.split(drawn.length, 4, MIN_PER_THREAD),
        range -> FASTEST.fill(philox, drawn, range.from(), range.to()));
    if (target instanceof double[]) {
      Copies.cast(drawn, target);
    }
  }

  /** {@code from} is a multiple of 4. */
  void fill(Philox philox, float[] into, int from, int to) {
    philox.uniforms(into, from, to);
  }
}
