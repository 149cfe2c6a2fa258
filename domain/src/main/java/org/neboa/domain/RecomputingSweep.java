package org.neboa.domain;

import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;

/** Draws from any conditionals by carrying the row so far, with zeros where it is not yet drawn. */
record RecomputingSweep(Conditionals conditionals) implements Sweep {
  @Override
  public int longestBlock() {
    return 1;
  }

  @Override
  public Tensor start(Named<Tensor> parameters, int rows, int columns) {
    return Tensor.filled(parameters.values().get(0).type(), Shape.of(rows, columns), 0);
  }

  @Override
  public Drawn next(Named<Tensor> parameters, Tensor v, Tensor position, Tensor u) {
    Tensor here = Tensor.filled(v.type(), Shape.of(1, 1), 1).scatterAdd(position, v.extent(1));
    Tensor bit = Bernoulli.draw(conditionals.logits(parameters, v).matmul(here), u);
    return new Drawn(bit, v.plus(bit.matmul(here, false, true)));
  }
}
