package org.neboa.nd4j.internal.cpu.matmul;

import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;

/** The loops on the Vector API. They go down the panel once for each vector of its width. */
final class VectorFloatRnadeLoops extends RnadeProducts.RnadeLoops<float[]> {
  private static final VectorSpecies<Float> S = FloatVector.SPECIES_PREFERRED;
  private static final int L = S.length();
  private static final int WIDTH = Microkernels.NARROW * L;

  @Override
  void advance(
      int lines, double rho, float[] a, float[] h, Matrix<float[]> w, float[] line, float[] next) {
    FloatVector zero = FloatVector.zero(S);
    FloatVector scale = broadcast(S, (float) rho);
    for (int first = 0; first < WIDTH; first += L) {
      FloatVector step = fromArray(S, line, first);
      for (int j = first, i = w.at; j < lines * WIDTH; j += WIDTH, i += w.rowStride) {
        FloatVector sum = fromArray(S, a, j);
        FloatVector scaled = sum.mul(scale);
        scaled.blend(zero, scaled.lt(zero)).intoArray(h, j);
        step.fma(broadcast(S, w.array[i]), sum).intoArray(next, j);
      }
    }
  }

  @Override
  void retreat(
      int lines, double rho, float[] a, float[] dh, Matrix<float[]> w, float[] da, float[] sums) {
    FloatVector zero = FloatVector.zero(S);
    FloatVector scale = broadcast(S, (float) rho);
    for (int first = 0; first < WIDTH; first += L) {
      FloatVector ofWeights = zero;
      FloatVector ofRho = zero;
      for (int j = first, i = w.at; j < lines * WIDTH; j += WIDTH, i += w.rowStride) {
        FloatVector sum = fromArray(S, a, j);
        FloatVector later = fromArray(S, da, j);
        FloatVector passed = zero.blend(fromArray(S, dh, j), zero.lt(sum.mul(scale)));
        ofWeights = later.fma(broadcast(S, w.array[i]), ofWeights);
        ofRho = passed.fma(sum, ofRho);
        passed.fma(scale, later).intoArray(da, j);
      }
      ofWeights.intoArray(sums, first);
      ofRho.intoArray(sums, WIDTH + first);
    }
  }
}
