package org.neboa.domain;

import static org.neboa.api.tensor.DType.FLOAT64;
import static org.neboa.api.tensor.DType.INT64;

import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;

/** The random numbers of one step. Each call takes a new stream of the step's seed. */
public final class Draws {
  private final Tensor seed;
  private int streams;

  /** Draws from an input that is fed with {@link Randomness#seed}. */
  public Draws(Tensor seed) {
    this.seed = seed;
  }

  public Tensor uniform(DType type, Shape shape) {
    return Tensor.uniform(seed, streams++, type, shape);
  }

  /** For each row, a 1 in one of the columns, chosen uniformly. */
  public Tensor oneHot(DType type, int rows, int columns) {
    // In float32 the product could round up to the number of columns.
    return Tensor.oneHot(
        uniform(FLOAT64, Shape.of(rows)).times(columns).cast(INT64), columns, type);
  }

  /** A bit for each logit. */
  public Tensor bits(Tensor logits) {
    return Bernoulli.draw(logits, uniform(logits.type(), logits.shape()));
  }
}
