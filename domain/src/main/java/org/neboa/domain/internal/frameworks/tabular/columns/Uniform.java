package org.neboa.domain.internal.frameworks.tabular.columns;

import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;

/** The integers from low to high, all alike: the few that an equation leaves a cell. */
public record Uniform(double low, double high) implements Variable.Conditional {
  private static final int MOST_POINTS = 16;

  @Override
  public double logMass(double k) {
    return Math.log(mass(Allowed.only(k)));
  }

  @Override
  public double mass(Allowed values) {
    return count(values) / (high - low + 1);
  }

  @Override
  public double share(Allowed values) {
    return mass(values);
  }

  @Override
  public void forEachPoint(Allowed values, Variable.PointVisitor visitor) {
    int points = (int) Math.min(MOST_POINTS, count(values));
    for (int i = 0; i < points; i++) {
      visitor.visit(at(values, (i + 0.5) / points), mass(values) / points);
    }
  }

  @Override
  public double draw(Allowed values, DoubleSupplier uniforms) {
    return count(values) > 0 ? at(values, uniforms.getAsDouble()) : Double.NaN;
  }

  @Override
  public DoubleStream modes() {
    return DoubleStream.of(low);
  }

  private double count(Allowed values) {
    return Math.max(0, Math.min(high, values.high()) - Math.max(low, values.low()) + 1);
  }

  private double at(Allowed values, double share) {
    return Math.max(low, values.low()) + Math.floor(share * count(values));
  }
}
