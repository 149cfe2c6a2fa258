package org.neboa.domain;

import java.util.List;
import java.util.Optional;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;

/**
 * An energy over blocks of units, with {@code f(x) = exp(-E(x)) / Z}. Block 0 is the row, as bits
 * or standardised reals, and the others are hidden. Each is {@code [n, its size]}. A real unit has
 * a standard normal factor beside the energy.
 */
public interface LayeredEnergy {
  /** Some hidden units. */
  record Block(int size, boolean isReal) {
    public static Block bits(int size) {
      return new Block(size, false);
    }

    public static Block reals(int size) {
      return new Block(size, true);
    }
  }

  List<Parameter> parameters();

  /** Blocks 1 and on. There may be none. Mean field takes the energy to be linear in each unit. */
  List<Block> hidden();

  /** {@code E(x)} for each row. */
  Tensor energy(Named<Tensor> p, List<Tensor> x);

  /**
   * If a block's units are independent given the other blocks: the logit of each bit, or the mean
   * of each real, whose variance is 1. Such a block is drawn at once. Any other moves a unit at a
   * time by Metropolis's rule, which is far slower.
   */
  default Optional<Tensor> conditional(Named<Tensor> p, List<Tensor> x, int block) {
    return Optional.empty();
  }
}
