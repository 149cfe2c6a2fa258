package org.neboa.domain;

import java.util.function.UnaryOperator;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.internal.rows.Batches;

/** What training minimises. Its gradient is derived, never written. */
@FunctionalInterface
public interface Objective {
  /**
   * What one update may use.
   *
   * @param memory what the previous update left
   * @param done the share of the planned updates already made, as a scalar
   */
  record Batch(Tensor rows, Draws draws, Named<Tensor> memory, Tensor done) {}

  /** The loss of each row of a batch, and the memory for the next. */
  record Loss(Tensor perRow, Named<Tensor> memory) {}

  /** The loss of each row, by which validation chooses the epoch: a vector as long as the batch. */
  Tensor loss(Named<Tensor> parameters, Tensor rows, Draws draws);

  /** The rows at some indices as this loss takes them: by default as bits, with 1/2 for a blank. */
  default Array encode(Table rows, int[] indices, DType type) {
    return Batches.bits(type).encode(rows, indices);
  }

  /** Whether {@link #loss} is a random estimate, which validation then averages over more draws. */
  default boolean isRandom() {
    return false;
  }

  /** The loss that updates minimise, if it differs from {@link #loss}. */
  default Loss trainingLoss(Named<Tensor> parameters, Batch batch) {
    return new Loss(loss(parameters, batch.rows(), batch.draws()), Named.none());
  }

  /**
   * What is kept from update to update, such as Markov chains, given one batch of training rows.
   */
  default Named<Array> firstMemory(Array rows) {
    return Named.none();
  }

  /**
   * Throws if the loss is unsound at the arrays that training starts or resumes from.
   *
   * @param toModel from those arrays to the ones that the loss takes
   */
  default void check(
      Named<Array> start, UnaryOperator<Named<Tensor>> toModel, Table train, Engine engine) {}
}
