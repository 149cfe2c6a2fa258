package org.neboa.domain.internal.frameworks.neural;

import java.util.function.BiFunction;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Bernoulli;
import org.neboa.domain.Sweep;
import org.neboa.domain.internal.rows.ShapeCheck;

/** Draws from any conditionals by carrying the row so far, with zeros where it is not yet drawn. */
public record RecomputingSweep(BiFunction<Named<Tensor>, Tensor, Tensor> logits) implements Sweep {
  @Override
  public int longestBlock() {
    return 1;
  }

  @Override
  public Named<Tensor> start(Named<Tensor> p, int rows, int columns) {
    return Named.of("v", Tensor.filled(p.values().get(0).type(), Shape.of(rows, columns), 0));
  }

  @Override
  public Drawn next(Named<Tensor> parameters, Named<Tensor> carried, Tensor position, Tensor u) {
    Tensor v = carried.get("v");
    Tensor here = Tensor.oneHot(position, v.extent(1), v.type());
    Tensor all = ShapeCheck.perCell("Conditionals.logits", logits.apply(parameters, v), v);
    Tensor bit = Bernoulli.draw(all.matmul(here, false, true), u);
    return new Drawn(bit, Named.of("v", v.plus(bit.matmul(here))));
  }
}
