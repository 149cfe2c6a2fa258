package org.neboa.domain.internal.frameworks.neural;

import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Bernoulli;
import org.neboa.domain.Parameter;
import org.neboa.domain.internal.rows.Batches;

/** The Bernoulli case: each cell is one input and has one logit, and a blank is 1/2. */
public interface BitNetwork extends CellNetwork {
  @Override
  default Array encode(Table rows, int[] indices, DType type) {
    return Batches.bits(type).encode(rows, indices);
  }

  @Override
  default Tensor known(Tensor rows, DType type) {
    return Bernoulli.known(rows);
  }

  /** Encodes rows in the precision that these parameters will have on this engine. */
  default Batches.Encoder encoder(Named<Array> p, Engine engine) {
    return Batches.bits(Parameter.precision(p, engine));
  }
}
