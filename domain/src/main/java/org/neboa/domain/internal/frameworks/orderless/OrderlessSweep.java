package org.neboa.domain.internal.frameworks.orderless;

import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.ArrayList;
import java.util.List;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Bernoulli;
import org.neboa.domain.Orderless;
import org.neboa.domain.Sweep;
import org.neboa.domain.internal.rows.ShapeCheck;

/**
 * Visits the columns in one ordering, observing only the cells marked open, and sums their
 * log-probabilities.
 */
record OrderlessSweep(Orderless network) implements Sweep {
  static final String LOG_MASS = "log-mass";

  private static final String OPEN = "open";
  private static final String OBSERVED = "observed/";

  /**
   * Starts with the cells of {@code v} in {@code m} observed, and those in {@code open} to come.
   */
  Named<Tensor> start(Named<Tensor> parameters, Tensor v, Tensor m, Tensor open) {
    return network
        .observe(parameters, v, m)
        .prefixed(OBSERVED)
        .with(OPEN, open.transpose())
        .with(LOG_MASS, Tensor.filled(FLOAT64, Shape.of(v.extent(0), 1), 0));
  }

  @Override
  public Named<Tensor> start(Named<Tensor> parameters, int rows, int columns) {
    Tensor nothing = Tensor.filled(parameters.values().get(0).type(), Shape.of(rows, columns), 0);
    return start(parameters, nothing, nothing, nothing.complement());
  }

  @Override
  public Drawn next(Named<Tensor> parameters, Named<Tensor> start, Tensor positions, Tensor u) {
    Orderless.Block block = network.block(parameters, positions);
    Tensor open = start.get(OPEN).gather(positions).transpose();
    List<Tensor> logits = new ArrayList<>();
    Drawn drawn =
        new Recurrence() {
          @Override
          public Tensor logit(Named<Tensor> observed, int k) {
            logits.add(
                ShapeCheck.require(
                    "Block.logit",
                    block.logit(observed, k),
                    Shape.of(u.extent(0), 1),
                    observed.values()));
            return logits.get(k);
          }

          @Override
          public Named<Tensor> advance(Named<Tensor> observed, int k, Tensor bit) {
            return block.reveal(observed, k, bit, open.slice(1, k, k + 1));
          }
        }.unroll(start.under(OBSERVED), u);
    Tensor logMass =
        Bernoulli.logMass(Tensor.concat(1, logits), drawn.bits()).times(open).cast(FLOAT64).sum(1);
    return new Drawn(
        drawn.bits(),
        start
            .with(drawn.carried().prefixed(OBSERVED))
            .with(LOG_MASS, start.get(LOG_MASS).plus(logMass.reshape(u.extent(0), 1))));
  }
}
