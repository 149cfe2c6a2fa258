package org.neboa.domain.internal.frameworks.energy;

import java.util.List;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Energy;
import org.neboa.domain.internal.rows.ShapeCheck;

/** A family's energy, with the shape of each result checked. */
public record CheckedEnergy(Energy energy, int visible, int hidden) implements Energy {
  @Override
  public Tensor visibleEnergy(Named<Tensor> p, Tensor v) {
    return ShapeCheck.perRow("Energy.visibleEnergy", energy.visibleEnergy(p, v), v);
  }

  @Override
  public Tensor hiddenEnergy(Named<Tensor> p, Tensor h) {
    return ShapeCheck.perRow("Energy.hiddenEnergy", energy.hiddenEnergy(p, h), h);
  }

  @Override
  public Tensor hiddenLogits(Named<Tensor> p, Tensor v) {
    return ShapeCheck.require(
        "Energy.hiddenLogits", energy.hiddenLogits(p, v), v.shape().with(1, hidden), List.of(v));
  }

  @Override
  public Tensor visibleLogits(Named<Tensor> p, Tensor h) {
    return ShapeCheck.require(
        "Energy.visibleLogits", energy.visibleLogits(p, h), h.shape().with(1, visible), List.of(h));
  }

  @Override
  public Tensor freeEnergy(Named<Tensor> p, Tensor v) {
    return ShapeCheck.perRow("Energy.freeEnergy", energy.freeEnergy(p, v), v);
  }
}
