package org.neboa.domain.nn;

import org.jspecify.annotations.Nullable;
import org.neboa.api.Setting;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;

/**
 * Silences each hidden unit of each training row at some rate, and scales up the others to match.
 */
public final class Dropout {
  public static final Setting<Double> RATE =
      Setting.real(
              "dropout",
              rate -> rate >= 0 && rate < 1,
              "from 0 to below 1",
              "the share of hidden units that each training row goes without")
          .byDefault(0.0);

  public static final Dropout NONE = new Dropout(0, null);

  /** No input sum comes back from this far below zero. */
  private static final double SILENCE = -1e9;

  private final double rate;
  private final @Nullable Draws draws;

  public Dropout(double rate, @Nullable Draws draws) {
    this.rate = rate;
    this.draws = rate > 0 ? draws : null;
  }

  /** The hidden layer {@code h[n,H]} with units dropped. */
  public Tensor apply(Tensor h) {
    return draws == null ? h : rescaled(h.times(dropped(draws, h.type(), h.shape()).complement()));
  }

  /**
   * For a layer that is never formed whole: each row's own biases, which silence its dropped units.
   */
  public Tensor silencing(Tensor c, int rows) {
    return draws == null
        ? c
        : dropped(draws, c.type(), Shape.of(rows, c.extent(0))).times(SILENCE).plus(c);
  }

  /** What the kept units gave, scaled to stand for all. */
  public Tensor rescaled(Tensor x) {
    return draws == null ? x : x.times(1 / (1 - rate));
  }

  private Tensor dropped(Draws from, DType type, Shape shape) {
    Tensor u = from.uniform(type, shape);
    return u.scalar(rate).greaterThan(u);
  }
}
