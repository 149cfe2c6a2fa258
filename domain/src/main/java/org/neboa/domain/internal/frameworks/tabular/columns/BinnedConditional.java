package org.neboa.domain.internal.frameworks.tabular.columns;

import java.util.Arrays;
import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;
import org.neboa.domain.internal.math.CategoricalSampler;
import org.neboa.domain.internal.math.Vectors;

/** A number's distribution by the odds of its bins. Within a bin, it follows its marginal. */
record BinnedConditional(NumberVariable variable, Partition bins, Partition.Odds odds)
    implements NumberVariable.Distribution {
  /** A bin that has all the weight is stood for by about this many evenly spaced quantiles. */
  private static final int POINTS = 16;

  @Override
  public double logMass(double k) {
    if (!variable.inRange(k)) {
      return variable.logTail(k);
    }
    int bin = bins.binOf(k);
    double within = isOneValue(bin) ? 1 : variable.marginal.mass(k) / bins.mass(bin);
    return Math.log(variable.inside() * odds.of(bin) * within);
  }

  @Override
  public double share(Allowed values) {
    return Math.max(0, below(values.high() + 1) - below(values.low()));
  }

  @Override
  public void forEachPoint(Allowed values, Variable.PointVisitor visitor) {
    double[] masses = masses(values);
    double total = Arrays.stream(masses).sum();
    for (int bin = 0; bin < masses.length && total > 0; bin++) {
      int points = (int) Math.ceil((isOneValue(bin) ? 1 : POINTS) * masses[bin] / total);
      for (int i = 0; i < points; i++) {
        visitor.visit(at(bin, values, (i + 0.5) / points), masses[bin] / points);
      }
    }
  }

  @Override
  public double draw(Allowed values, DoubleSupplier uniforms) {
    for (int tries = 0; tries < FREE_TRIES; tries++) {
      int bin = odds.draw(uniforms);
      double k = isOneValue(bin) ? bins.starts[bin] : at(bin, Allowed.ANY, uniforms.getAsDouble());
      if (k >= values.low() && k <= values.high()) {
        return k;
      }
    }
    CategoricalSampler sampler = new CategoricalSampler(masses(values));
    return sampler.total() > 0
        ? at(sampler.pick(uniforms.getAsDouble()), values, uniforms.getAsDouble())
        : Double.NaN;
  }

  @Override
  public DoubleStream modes() {
    return DoubleStream.concat(
        Arrays.stream(variable.frequent),
        DoubleStream.of(at(Vectors.argmax(odds.all()), Allowed.ANY, 0.5)));
  }

  /** The probability of the integers below one. */
  private double below(double k) {
    if (k <= variable.marginal.low() || k > variable.marginal.high()) {
      return k > variable.marginal.high() ? 1 : 0;
    }
    int bin = bins.binOf(k);
    double within = k == bins.starts[bin] ? 0 : variable.marginal.below(k) - bins.below(bin);
    return odds.below(bin, within / bins.mass(bin));
  }

  private boolean isOneValue(int bin) {
    return bins.starts[bin + 1] - bins.starts[bin] == 1;
  }

  /** The mass that each bin has among some values. */
  private double[] masses(Allowed values) {
    double[] masses = odds.all();
    for (int bin = 0; bin < masses.length; bin++) {
      if (bins.starts[bin] > values.high() || bins.starts[bin + 1] <= values.low()) {
        masses[bin] = 0;
      } else if (bins.starts[bin] < values.low() || bins.starts[bin + 1] > values.high() + 1) {
        masses[bin] *= Math.max(0, upTo(bin, values) - from(bin, values)) / bins.mass(bin);
      }
    }
    return masses;
  }

  /** A quantile of those of a bin's integers that are among some values. */
  private double at(int bin, Allowed values, double share) {
    double from = from(bin, values);
    return variable.marginal.integerAt(
        from + share * (upTo(bin, values) - from),
        Math.max(values.low(), bins.starts[bin]),
        Math.min(values.high(), bins.starts[bin + 1] - 1));
  }

  private double from(int bin, Allowed values) {
    return values.low() <= bins.starts[bin]
        ? bins.below(bin)
        : variable.marginal.below(values.low());
  }

  private double upTo(int bin, Allowed values) {
    return values.high() + 1 >= bins.starts[bin + 1]
        ? bins.below(bin + 1)
        : variable.marginal.below(values.high() + 1);
  }
}
