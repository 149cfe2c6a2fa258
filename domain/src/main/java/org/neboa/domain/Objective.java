package org.neboa.domain;

import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;

/** What training minimises. Its gradient is derived, never written. */
@FunctionalInterface
public interface Objective {
  /** The loss of each row: a vector as long as the batch. */
  Tensor loss(Named<Tensor> parameters, Tensor rows, Draws draws);
}
