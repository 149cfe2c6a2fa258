package org.neboa.domain.internal.distributions;

import static org.neboa.api.tensor.DType.FLOAT64;

import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;
import org.neboa.domain.nn.Cells;

/** For reals: {@code f(z) = sum_k weight_k N(z; mean_k, scale_k^2)} (Bishop 1994). */
public final class NormalMixture extends NumberMixture {
  private final double floor;

  public NormalMixture(int components, double floor) {
    super(components);
    this.floor = floor;
  }

  @Override
  Tensor logScales(Tensor out, Cells cells) {
    return floor == 0 ? rawLogScales(out) : logScalesAbove(out.scalar(Math.log(floor)), out);
  }

  @Override
  Tensor componentLogMasses(Tensor means, Tensor logScales, Cells cells) {
    Tensor distance = cells.z(means.type()).minus(means).dividedBy(logScales.exp());
    Tensor logUnit = cells.scale().log().plus(Math.log(2 * Math.PI) / 2).cast(means.type());
    return distance.times(distance).times(-0.5).minus(logScales).minus(logUnit);
  }

  @Override
  Tensor noise(Shape shape, Draws draws) {
    return draws.normal(FLOAT64, shape);
  }

  @Override
  Tensor nearest(Tensor x, Cells cells) {
    return x;
  }
}
