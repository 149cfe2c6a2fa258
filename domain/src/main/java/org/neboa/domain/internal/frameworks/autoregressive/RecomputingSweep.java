package org.neboa.domain.internal.frameworks.autoregressive;

import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Bernoulli;
import org.neboa.domain.Conditionals;
import org.neboa.domain.Sweep;

/** Draws from any conditionals by carrying the row so far, with zeros where it is not yet drawn. */
public record RecomputingSweep(Conditionals conditionals) implements Sweep {
  @Override
  public int longestBlock() {
    return 1;
  }

  @Override
  public Named<Tensor> start(Named<Tensor> parameters, int rows, int columns) {
    return Named.of(
        "v", Tensor.filled(parameters.values().get(0).type(), Shape.of(rows, columns), 0));
  }

  @Override
  public Drawn next(Named<Tensor> parameters, Named<Tensor> carried, Tensor position, Tensor u) {
    Tensor v = carried.get("v");
    Tensor here = Tensor.oneHot(position, v.extent(1), v.type());
    Tensor bit = Bernoulli.draw(conditionals.logits(parameters, v).matmul(here, false, true), u);
    return new Drawn(bit, Named.of("v", v.plus(bit.matmul(here))));
  }
}
