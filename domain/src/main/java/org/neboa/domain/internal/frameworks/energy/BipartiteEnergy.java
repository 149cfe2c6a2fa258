package org.neboa.domain.internal.frameworks.energy;

import java.util.List;
import java.util.stream.IntStream;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Energy;
import org.neboa.domain.internal.rows.ShapeCheck;

/**
 * A family's energy with the sizes of its two blocks, and the kind of its visible units. The shape
 * of each of the family's results is checked.
 */
public record BipartiteEnergy(Energy energy, int visible, int hidden, Units visibles) {
  Tensor visibleEnergy(Named<Tensor> p, Tensor v) {
    return ShapeCheck.perRow("Energy.visibleEnergy", energy.visibleEnergy(p, v), v);
  }

  Tensor hiddenEnergy(Named<Tensor> p, Tensor h) {
    return ShapeCheck.perRow("Energy.hiddenEnergy", energy.hiddenEnergy(p, h), h);
  }

  Tensor hiddenLogits(Named<Tensor> p, Tensor v) {
    return ShapeCheck.require(
        "Energy.hiddenLogits", energy.hiddenLogits(p, v), v.shape().with(1, hidden), List.of(v));
  }

  Tensor visibleLogits(Named<Tensor> p, Tensor h) {
    return ShapeCheck.require(
        "Energy.visibleLogits", energy.visibleLogits(p, h), h.shape().with(1, visible), List.of(h));
  }

  Tensor freeEnergy(Named<Tensor> p, Tensor v) {
    return ShapeCheck.perRow("Energy.freeEnergy", energy.freeEnergy(p, v), v);
  }

  /** The size of the block that sums are taken over, which must be of bits. */
  int smaller() {
    return visibleIsSmaller() ? visible : hidden;
  }

  boolean visibleIsSmaller() {
    return visibles == Units.BITS && visible <= hidden;
  }

  /** For states of the smaller block, the unnormalised log-mass with the other block summed out. */
  Tensor logMasses(Named<Tensor> p, Tensor states) {
    return visibleIsSmaller() ? freeEnergy(p, states).negate() : hiddenLogMasses(p, states);
  }

  /** The unnormalised log-mass of hidden states, with the visible units integrated out. */
  Tensor hiddenLogMasses(Named<Tensor> p, Tensor h) {
    return visibles.logPartition(visibleLogits(p, h)).sum(1).minus(hiddenEnergy(p, h));
  }

  /** The unnormalised log-density of visible rows. */
  Tensor logDensities(Named<Tensor> p, Tensor v) {
    return visibles.logBaseMeasure(v).minus(freeEnergy(p, v));
  }

  /** States of the smaller block: the binary digits of each of these numbers. */
  Array states(IntStream numbers) {
    int[] all = numbers.toArray();
    int units = smaller();
    double[] bits = new double[all.length * units];
    for (int state = 0; state < all.length; state++) {
      for (int unit = 0; unit < units; unit++) {
        bits[state * units + unit] = (all[state] >> unit) & 1;
      }
    }
    return Array.of(Shape.of(all.length, units), bits);
  }
}
