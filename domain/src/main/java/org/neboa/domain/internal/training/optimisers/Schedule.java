package org.neboa.domain.internal.training.optimisers;

import java.util.function.DoubleUnaryOperator;

/** The learning rate as a power of the share of training that remains. */
public enum Schedule {
  CONSTANT(0),
  LINEAR(1),
  QUADRATIC(2);

  private final int power;

  Schedule(int power) {
    this.power = power;
  }

  /** From the share of updates done to the rate. */
  public DoubleUnaryOperator from(double firstRate) {
    return done -> firstRate * StrictMath.pow(1 - done, power);
  }
}
