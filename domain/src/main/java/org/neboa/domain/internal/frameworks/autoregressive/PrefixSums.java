package org.neboa.domain.internal.frameworks.autoregressive;

import java.util.ArrayList;
import java.util.List;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.internal.math.Vectors;

/** NADE's first layer: at each position i, {@code a_i = c + sum_{k<i} v_k W_k}. */
public final class PrefixSums {
  /** Positions taken at once: all of them would make a tensor far larger than any cache. */
  private static final int BLOCK = 16;

  /** What is made of the sums {@code a[K,n,H]} at the positions {@code from} up to {@code to}. */
  public interface Use {
    Tensor apply(Tensor a, int from, int to);
  }

  private PrefixSums() {}

  /** For {@code v[n,D]}, the results of all the blocks of positions, joined on their first axis. */
  public static Tensor map(Tensor v, Tensor W, Tensor c, Use use) {
    int n = v.extent(0);
    int D = v.extent(1);
    List<Tensor> blocks = new ArrayList<>();
    Tensor a = c;
    for (int from = 0; from < D; from += BLOCK) {
      int K = Math.min(BLOCK, D - from);
      Tensor inputs = v.slice(1, from, from + K);
      Tensor weights = W.slice(0, from, from + K);
      Array before = Vectors.matrix(K, K, (i, k) -> k < i ? 1 : 0).reshape(Shape.of(K, 1, K));
      Tensor earlier = inputs.times(Tensor.constant(before.cast(v.type()))).reshape(K * n, K);
      blocks.add(
          use.apply(earlier.matmul(weights).reshape(K, n, W.extent(1)).plus(a), from, from + K));
      a = inputs.matmul(weights).plus(a);
    }
    return Tensor.concat(0, blocks);
  }
}
