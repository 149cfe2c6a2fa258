package org.neboa.domain.internal.distributions;

import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.List;
import java.util.function.IntFunction;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.nn.Cells;
import org.neboa.domain.nn.ColumnDistribution;

/**
 * A mixture of K components over a standardised number z. The outputs are K logits of the weights,
 * K means, and K logs of the scales above a floor.
 */
abstract class NumberMixture implements ColumnDistribution {
  /** In standard deviations. Inputs are clamped, so that no extreme cell overflows the network. */
  private static final double FARTHEST_INPUT = 20;

  final int components;

  NumberMixture(int components) {
    this.components = components;
  }

  /** The log of each scale, as {@code [K,N]}. */
  abstract Tensor logScales(Tensor out, Cells cells);

  /** Each component's log-probability or log-density of the cells, as {@code [K,N]}. */
  abstract Tensor componentLogMasses(Tensor means, Tensor logScales, Cells cells);

  /** Draws from a component of mean 0 and scale 1. */
  abstract Tensor noise(Shape shape, Draws draws);

  /** The value that the column can hold which is nearest to x. */
  abstract Tensor nearest(Tensor x, Cells cells);

  @Override
  public final int outputs() {
    return 3 * components;
  }

  @Override
  public final int features() {
    return 2;
  }

  @Override
  public final Tensor features(Cells cells, DType type) {
    Tensor clamped = cells.z(FLOAT64).clamp(-FARTHEST_INPUT, FARTHEST_INPUT);
    Tensor z = clamped.cast(type).reshape(1, cells.count());
    return Tensor.concat(0, List.of(z, Tensor.filled(type, z.shape(), 1)));
  }

  /** Equal components, at evenly spaced quantiles. */
  @Override
  public final double[] start(double[] sorted) {
    double[] out = new double[outputs()];
    for (int k = 0; k < components && sorted.length > 0; k++) {
      out[components + k] = sorted[(int) ((k + 0.5) / components * sorted.length)];
      out[2 * components + k] = -StrictMath.log(components) / 3;
    }
    return out;
  }

  @Override
  public final Tensor logMass(Tensor out, Cells cells) {
    Tensor joint = logits(out).plus(componentLogMasses(means(out), logScales(out, cells), cells));
    return joint.logSumExp(0).minus(logits(out).logSumExp(0));
  }

  /** The largest log-mass at any component's mean. */
  @Override
  public final Tensor logPeak(Tensor out, Cells cells) {
    Tensor means = means(out).cast(FLOAT64).times(cells.scale());
    IntFunction<Tensor> mean = k -> nearest(means.slice(0, k, k + 1).reshape(cells.count()), cells);
    List<Tensor> peaks = Vectors.list(components, k -> logMass(out, cells.at(mean.apply(k))));
    return peaks.stream().reduce(Tensor::maximum).orElseThrow();
  }

  @Override
  public Tensor draw(Tensor out, Cells cells, Draws draws) {
    Tensor chosen =
        Tensor.oneHot(draws.categorical(logits(out), 0), components, FLOAT64).transpose();
    Tensor mean = means(out).cast(FLOAT64).times(chosen).sum(0);
    Tensor scale = logScales(out, cells).cast(FLOAT64).times(chosen).sum(0).exp();
    return mean.plus(scale.times(noise(mean.shape(), draws))).times(cells.scale());
  }

  @Override
  public final Tensor best(Tensor out, Cells cells) {
    Tensor weights = logits(out).softmax(0);
    return nearest(weights.times(means(out)).sum(0).cast(FLOAT64).times(cells.scale()), cells);
  }

  /** {@code log(floor + exp(output))}. */
  final Tensor logScalesAbove(Tensor logFloor, Tensor out) {
    return rawLogScales(out).minus(logFloor).softplus().plus(logFloor);
  }

  final Tensor rawLogScales(Tensor out) {
    return out.slice(0, 2 * components, 3 * components);
  }

  private Tensor logits(Tensor out) {
    return out.slice(0, 0, components);
  }

  private Tensor means(Tensor out) {
    return out.slice(0, components, 2 * components);
  }
}
