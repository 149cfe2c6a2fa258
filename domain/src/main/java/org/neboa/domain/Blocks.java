package org.neboa.domain;

import java.util.stream.IntStream;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.internal.Batches;

/** An energy with the sizes of its two blocks. */
record Blocks(Energy energy, int visible, int hidden) {
  int smaller() {
    return Math.min(visible, hidden);
  }

  boolean visibleIsSmaller() {
    return visible <= hidden;
  }

  /** Rows in which no visible bit is known. */
  Array blank(int rows, DType type) {
    return Table.blank(Schema.binary(visible), 1).toArray(new int[rows], type, Batches.BLANK);
  }

  /** For states of the smaller block, the unnormalised log-mass with the other block summed out. */
  Tensor logMasses(Named<Tensor> p, Tensor states) {
    return visibleIsSmaller()
        ? energy.freeEnergy(p, states).negate()
        : energy.visibleLogits(p, states).softplus().sum(1).minus(energy.hiddenEnergy(p, states));
  }

  /** The smaller block's states that spell these numbers. */
  Array states(IntStream numbers) {
    int[] spelt = numbers.toArray();
    int units = smaller();
    double[] bits = new double[spelt.length * units];
    for (int state = 0; state < spelt.length; state++) {
      for (int unit = 0; unit < units; unit++) {
        bits[state * units + unit] = (spelt[state] >> unit) & 1;
      }
    }
    return Array.of(Shape.of(spelt.length, units), bits);
  }
}
