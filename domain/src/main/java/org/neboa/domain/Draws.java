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

  /** Draws from an input that is fed with {@code Randomness.seed()}. */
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

  /** 1 with the probability {@code min(1, exp(logRatio))}, and 0 for NaN: Metropolis's rule. */
  public Tensor accepts(Tensor logRatios) {
    return logRatios.greaterThan(uniform(logRatios.type(), logRatios.shape()).log());
  }

  /** A bit for each logit. */
  public Tensor bits(Tensor logits) {
    return Bernoulli.draw(logits, uniform(logits.type(), logits.shape()));
  }

  /** Standard normal draws, by Box and Muller's transform. */
  public Tensor normal(DType type, Shape shape) {
    Tensor radius = uniform(type, shape).log().times(-2).sqrt();
    return radius.times(uniform(type, shape).times(2 * Math.PI).cos());
  }

  /** Gumbel noise: added to some logits, it makes their argmax a draw from their softmax. */
  public Tensor gumbel(DType type, Shape shape) {
    return uniform(type, shape).log().negate().log().negate();
  }

  /** The index of a draw from the softmax along an axis. */
  public Tensor categorical(Tensor logits, int axis) {
    return logits.plus(gumbel(logits.type(), logits.shape())).argmax(axis);
  }

  /**
   * For each row of a mask, a random subset of its ones. Its size is uniform from 0 to one less
   * than their number, and all subsets of that size are equally likely.
   */
  public Tensor properSubset(Tensor known) {
    Tensor u = uniform(known.type(), known.shape());
    Tensor chosen = uniform(known.type(), known.shape()).times(known).argmax(1);
    Tensor pivot = Tensor.oneHot(chosen, known.extent(1), known.type());
    return u.times(pivot).sum(1).reshape(known.extent(0), 1).greaterThan(u).times(known);
  }
}
