package org.neboa.domain;

import java.util.List;
import java.util.Optional;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;

/**
 * A directed model {@code f(x) = int f(z) f(x | z) dz}, with a proposal for its posterior. Rows are
 * bits or standardised reals.
 */
public interface LatentVariables {
  List<Parameter> parameters();

  /** {@code f(z)}, for one row. */
  Distribution prior(Named<Tensor> p);

  /**
   * {@code f(x | z)} for each row of z. Its cells must be independent, so that any can be blank.
   */
  Distribution decoder(Named<Tensor> p, Tensor z);

  /**
   * {@code q(z | x)}, whose draws must be smooth. A blank bit comes as 1/2, and a blank real as 0.
   *
   * @param training random numbers for noise such as dropout; empty when scoring or filling
   */
  Distribution proposal(Named<Tensor> p, Tensor x, Optional<Draws> training);
}
