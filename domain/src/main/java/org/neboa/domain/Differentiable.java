package org.neboa.domain;

import org.neboa.api.Model;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;

/** A model that declares the loss it was trained on, so that its gradients can be checked. */
public interface Differentiable extends Model {
  Named<Array> parameters();

  Objective objective();
}
