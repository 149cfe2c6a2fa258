package org.neboa.domain.internal.distributions;

import static org.neboa.api.tensor.DType.FLOAT64;
import static org.neboa.api.tensor.DType.INT64;

import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;
import org.neboa.domain.nn.Cells;

/**
 * For integers: a mixture of logistics, rounded (Salimans, Karpathy, Chen and Kingma 2017). With a
 * and b the ends of x's unit interval, in a component's scales from its mean,
 *
 * <pre>
 * P(x) = sigmoid(a) - sigmoid(b) = sigmoid(a) sigmoid(-b) (1 - exp(b - a))
 * </pre>
 *
 * <p>The mass beyond {@code low} or {@code high} is moved onto them, except for a millionth of it.
 * So counts are not drawn below 0, and yet every integer has a probability.
 */
public final class RoundedLogisticMixture extends NumberMixture {
  private static final double LEAK = 1e-6;

  /** The least scale, in the column's units: it puts nearly all the mass on one integer. */
  private static final double FLOOR = 0.02;

  /** Below this, {@code 1 - exp(-d)} would lose its digits, and its series is exact. */
  private static final double SMALL = 0.01;

  public RoundedLogisticMixture(int components) {
    super(components);
  }

  @Override
  Tensor logScales(Tensor out, Cells cells) {
    return logScalesAbove(cells.scale().log().negate().plus(Math.log(FLOOR)).cast(out.type()), out);
  }

  @Override
  Tensor componentLogMasses(Tensor means, Tensor logScales, Cells cells) {
    DType type = means.type();
    Tensor logWidth = logScales.plus(cells.scale().log().cast(type)).negate();
    Tensor middle = cells.z(type).minus(means).dividedBy(logScales.exp());
    Tensor half = logWidth.exp().times(0.5);
    Tensor logBelowA = middle.plus(half).negate().softplus().negate();
    Tensor logAboveB = middle.minus(half).softplus().negate();
    Tensor logGap = logGap(logWidth);
    Tensor free = logBelowA.plus(logAboveB).plus(logGap);

    Tensor underHigh = cells.high().greaterThan(cells.x()).cast(type);
    Tensor overLow = cells.x().greaterThan(cells.low()).cast(type);
    Tensor outside =
        cells.x().greaterThan(cells.high()).plus(cells.low().greaterThan(cells.x())).cast(type);
    Tensor ends = logBelowA.times(underHigh).plus(logAboveB.times(overLow));
    Tensor folded = ends.plus(logGap.times(underHigh.times(overLow)));
    // The log of (1 - LEAK) folded + LEAK free, with the larger, folded mass factored out.
    Tensor leaked = free.minus(folded).plus(Math.log(LEAK / (1 - LEAK))).softplus();
    Tensor inside = folded.plus(leaked).plus(Math.log1p(-LEAK));
    return outside.select(free.plus(Math.log(LEAK)), inside);
  }

  @Override
  public Tensor draw(Tensor out, Cells cells, Draws draws) {
    Tensor x = super.draw(out, cells, draws);
    Tensor leaks = x.scalar(LEAK).greaterThan(draws.uniform(FLOAT64, x.shape()));
    return leaks.select(rounded(x), nearest(x, cells));
  }

  @Override
  Tensor noise(Shape shape, Draws draws) {
    Tensor u = draws.uniform(FLOAT64, shape);
    return u.dividedBy(u.complement()).log();
  }

  @Override
  Tensor nearest(Tensor x, Cells cells) {
    return rounded(x).maximum(cells.low()).negate().maximum(cells.high().negate()).negate();
  }

  /** {@code log(1 - exp(-d))}, from log d. */
  public static Tensor logGap(Tensor logD) {
    Tensor d = logD.exp();
    Tensor series = logD.plus(d.times(d.times(1.0 / 24).plus(-0.5)));
    return d.greaterThan(d.scalar(SMALL))
        .select(d.maximum(d.scalar(SMALL)).negate().exp().complement().log(), series);
  }

  /** A cast truncates towards 0, which is one too high for a negative number. */
  private static Tensor rounded(Tensor x) {
    Tensor shifted = x.clamp(-0x1p52, 0x1p52).plus(0.5);
    Tensor cut = shifted.cast(INT64).cast(FLOAT64);
    return cut.minus(cut.greaterThan(shifted));
  }
}
