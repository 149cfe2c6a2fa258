package org.neboa.domain;

import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;

/** Ancestral sampling, a block of positions at a time, with something carried between blocks. */
public interface Sweep {
  /** The bits drawn, as {@code [n,K]}, and what the next block needs. */
  record Drawn(Tensor bits, Tensor carried) {}

  /** The most positions that {@link #next} takes at once. */
  int longestBlock();

  /** What is carried into the first position, for {@code rows} rows of {@code columns} bits. */
  Tensor start(Named<Tensor> parameters, int rows, int columns);

  /** Draws the bits at K consecutive positions: 1 where its probability exceeds {@code u[n,K]}. */
  Drawn next(Named<Tensor> parameters, Tensor carried, Tensor positions, Tensor u);
}
