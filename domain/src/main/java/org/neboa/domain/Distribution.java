package org.neboa.domain;

import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;

/** For each of n rows, a distribution over a vector of L entries. */
public interface Distribution {
  /** Independent normals, from two tensors {@code [n,L]}. */
  static Distribution normal(Tensor mean, Tensor logScale) {
    return new Normal(mean, logScale);
  }

  /** Independent standard normals, the same for every row, in the type of some tensor. */
  static Distribution standardNormal(int size, DType type) {
    Tensor zeros = Tensor.filled(type, Shape.of(1, size), 0);
    return normal(zeros, zeros);
  }

  /** Independent bits, from their logits {@code [n,L]}. */
  static Distribution bits(Tensor logits) {
    return new Bits(logits);
  }

  /** The log-density of each entry of {@code x[k,n,L]} or {@code x[n,L]}, in the same shape. */
  Tensor logDensities(Tensor x);

  /** So many draws for each row, as {@code [count,n,L]}. */
  Tensor draw(Draws draws, int count);

  /** As {@code [n,L]}. */
  Tensor mean();

  /** Whether a draw is a smooth function of the parameters, so that gradients pass through it. */
  default boolean hasSmoothDraws() {
    return true;
  }

  /** See {@link #normal}. */
  record Normal(Tensor mean, Tensor logScale) implements Distribution {
    @Override
    public Tensor logDensities(Tensor x) {
      Tensor z = x.minus(mean).times(logScale.negate().exp());
      return z.times(z).plus(Math.log(2 * Math.PI)).times(-0.5).minus(logScale);
    }

    @Override
    public Tensor draw(Draws draws, int count) {
      Shape shape = Shape.of(count, mean.extent(0), mean.extent(1));
      return draws.normal(mean.type(), shape).times(logScale.exp()).plus(mean);
    }
  }

  /** See {@link #bits}. */
  record Bits(Tensor logits) implements Distribution {
    @Override
    public Tensor logDensities(Tensor x) {
      return Bernoulli.logMass(logits, x);
    }

    @Override
    public Tensor draw(Draws draws, int count) {
      return draws.bits(logits.broadcastTo(Shape.of(count, logits.extent(0), logits.extent(1))));
    }

    @Override
    public Tensor mean() {
      return logits.sigmoid();
    }

    @Override
    public boolean hasSmoothDraws() {
      return false;
    }
  }
}
