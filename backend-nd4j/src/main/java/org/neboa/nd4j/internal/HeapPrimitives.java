package org.neboa.nd4j.internal;

import java.util.Arrays;
import org.neboa.api.tensor.Philox;
import org.neboa.nd4j.internal.heap.Uniforms;
import org.neboa.nd4j.internal.kernels.Loops;
import org.neboa.nd4j.internal.kernels.Workers;

/** The two primitives that ND4J cannot serve. */
final class HeapPrimitives {
  private static final int LEAST_DRAWS_PER_THREAD = 4_000;

  /** Only the widest vectors multiply 64-bit lanes in one instruction. */
  private static final Uniforms UNIFORMS =
      Loops.hasWidestVectors() ? Uniforms.vectorised() : Philox::uniforms;

  private HeapPrimitives() {}

  /** ND4J's own takes 200 ns an element. */
  static void select(Buffer condition, Buffer then, Buffer otherwise, Buffer result) {
    if (result.writeHeap() instanceof float[] chosen) {
      float[] test = (float[]) condition.readHeap();
      float[] yes = (float[]) then.readHeap();
      float[] no = (float[]) otherwise.readHeap();
      for (int i = 0; i < chosen.length; i++) {
        chosen[i] = test[i] != 0 ? yes[i] : no[i];
      }
    } else {
      double[] test = (double[]) condition.readHeap();
      double[] yes = (double[]) then.readHeap();
      double[] no = (double[]) otherwise.readHeap();
      Arrays.setAll((double[]) result.writeHeap(), i -> test[i] != 0 ? yes[i] : no[i]);
    }
  }

  /** ND4J's generator is not Philox. */
  static void uniform(Buffer seed, int stream, Buffer result, Workers workers) {
    long[] words = (long[]) seed.readHeap();
    Philox philox = new Philox(words[0] + stream, words[1]);
    Object target = result.writeHeap();
    float[] drawn = target instanceof float[] floats ? floats : new float[result.size()];
    workers.run(
        workers.split(drawn.length, 4, LEAST_DRAWS_PER_THREAD),
        range -> UNIFORMS.fill(philox, drawn, range.from(), range.to()));
    if (target instanceof double[] doubles) {
      Arrays.setAll(doubles, i -> drawn[i]);
    }
  }
}
