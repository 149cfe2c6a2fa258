package org.neboa.domain;

import java.util.ArrayList;
import java.util.List;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;

/** Ancestral sampling, a block of positions at a time, with tensors carried between blocks. */
public interface Sweep {
  /** The bits drawn, as {@code [n,K]}, and what the next block needs. */
  record Drawn(Tensor bits, Named<Tensor> carried) {}

  /** One block, position by position; k counts from its start. */
  interface Recurrence {
    /** The logit of the bit at k, as {@code [n,1]}. */
    Tensor logit(Named<Tensor> carried, int k);

    /** What is carried once that bit is known. */
    Named<Tensor> advance(Named<Tensor> carried, int k, Tensor bit);

    /** Draws the whole block: 1 where a bit's probability exceeds {@code u[n,K]}. */
    default Drawn unroll(Named<Tensor> start, Tensor u) {
      List<Tensor> bits = new ArrayList<>();
      Named<Tensor> carried = start;
      for (int k = 0; k < u.extent(1); k++) {
        bits.add(Bernoulli.draw(logit(carried, k), u.slice(1, k, k + 1)));
        carried = advance(carried, k, bits.get(k));
      }
      return new Drawn(Tensor.concat(1, bits), carried);
    }
  }

  /** The most positions that {@link #next} takes at once. */
  default int longestBlock() {
    return 16;
  }

  /**
   * Whether what is carried is large, such as the activations of many layers. It then stays in any
   * backend between blocks, at the price of a copy of the weights for each thread. Its names and
   * shapes must not change from block to block.
   */
  default boolean carriesMuch() {
    return false;
  }

  /** What is carried into the first position, for {@code rows} rows of {@code columns} bits. */
  Named<Tensor> start(Named<Tensor> parameters, int rows, int columns);

  /** Draws the bits at the next K positions: 1 where a bit's probability exceeds {@code u[n,K]}. */
  Drawn next(Named<Tensor> parameters, Named<Tensor> carried, Tensor positions, Tensor u);
}
