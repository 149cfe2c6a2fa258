package org.neboa.domain;

import java.util.List;
import java.util.Optional;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;

/**
 * All that defines a recurrent model of sequences of bits. A state {@code [n,S]} sums up each
 * sequence's earlier rows, and is all zeros before its first.
 */
public interface RecurrentConditionals {
  List<Parameter> parameters();

  int stateSize();

  /** The state after the rows {@code v[n,D]}. */
  Tensor next(Named<Tensor> p, Tensor state, Tensor v);

  /**
   * The logit of each {@code P(v_i = 1 | state, v_1..v_(i-1))}, as {@code [n,D]}.
   *
   * @param training random numbers for noise such as dropout; empty when scoring or sampling
   */
  Tensor logits(Named<Tensor> p, Tensor state, Tensor v, Optional<Draws> training);

  /**
   * Rows in which each bit is 1 if its logit exceeds its noise. By default, a pass for each bit.
   */
  default Tensor draw(Named<Tensor> p, Tensor state, Tensor noise) {
    // After i passes the first i bits are right, and no later pass changes them.
    Tensor v = Tensor.filled(noise.type(), noise.shape(), 0);
    for (int i = 0; i < noise.extent(1); i++) {
      v = logits(p, state, v, Optional.empty()).greaterThan(noise);
    }
    return v;
  }
}
