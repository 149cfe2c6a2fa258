package org.neboa.domain.internal.frameworks.tabular.columns;

import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;

/** A weighted mean of a variable's distributions. The weights sum to 1. */
public record Mixture(Variable.Conditional first, Variable.Conditional second, double ofSecond)
    implements Variable.Conditional {
  /** A part that has no weight is not asked for. */
  public static Variable.Conditional of(
      Supplier<Variable.Conditional> first,
      Supplier<Variable.Conditional> second,
      double ofSecond) {
    return ofSecond == 0
        ? first.get()
        : ofSecond == 1 ? second.get() : new Mixture(first.get(), second.get(), ofSecond);
  }

  @Override
  public double logMass(double value) {
    return mixedLogs(first.logMass(value), second.logMass(value));
  }

  @Override
  public double logMassNear(double value) {
    return mixedLogs(first.logMassNear(value), second.logMassNear(value));
  }

  @Override
  public double mass(Allowed values) {
    return (1 - ofSecond) * first.mass(values) + ofSecond * second.mass(values);
  }

  @Override
  public double share(Allowed values) {
    return (1 - ofSecond) * first.share(values) + ofSecond * second.share(values);
  }

  @Override
  public void forEachPoint(Allowed values, Variable.PointVisitor visitor) {
    first.forEachPoint(values, (value, weight) -> visitor.visit(value, (1 - ofSecond) * weight));
    second.forEachPoint(values, (value, weight) -> visitor.visit(value, ofSecond * weight));
  }

  @Override
  public double draw(Allowed values, DoubleSupplier uniforms) {
    for (int tries = 0; tries < FREE_TRIES; tries++) {
      double value =
          (uniforms.getAsDouble() < ofSecond ? second : first).draw(Allowed.ANY, uniforms);
      if (values.contains(value)) {
        return value;
      }
    }
    double ofFirst = (1 - ofSecond) * first.share(values);
    boolean isSecond =
        uniforms.getAsDouble() * (ofFirst + ofSecond * second.share(values)) > ofFirst;
    return (isSecond ? second : first).draw(values, uniforms);
  }

  @Override
  public DoubleStream modes() {
    return DoubleStream.concat(first.modes(), second.modes());
  }

  private double mixedLogs(double a, double b) {
    return a > b
        ? a + Math.log(1 - ofSecond + ofSecond * Math.exp(b - a))
        : b + (a == b ? 0 : Math.log(ofSecond + (1 - ofSecond) * Math.exp(a - b)));
  }
}
