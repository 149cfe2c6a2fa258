package org.neboa.domain;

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
}
