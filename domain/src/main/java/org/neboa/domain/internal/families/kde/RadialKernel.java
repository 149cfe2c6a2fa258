package org.neboa.domain.internal.families.kde;

import java.util.Arrays;
import org.hipparchus.special.Gamma;
import org.neboa.api.tensor.Randomness;

/**
 * The kernels, as functions of the distance r in bandwidths: {@code exp(-r^2 / 2)}, or {@code (1 -
 * r^2)^p} inside the unit ball. Integrating a column out of the latter adds 1/2 to p.
 */
enum RadialKernel {
  GAUSSIAN(0),
  UNIFORM(0),
  EPANECHNIKOV(1);

  private final int power;

  RadialKernel(int power) {
    this.power = power;
  }

  double power(int blanks) {
    return power + blanks / 2.0;
  }

  /** The log of the integral over the known columns. */
  double logIntegral(int known, int blanks) {
    double p = power(blanks);
    double half = known / 2.0;
    return this == GAUSSIAN
        ? half * Math.log(2 * Math.PI)
        : half * Math.log(Math.PI) + Gamma.logGamma(p + 1) - Gamma.logGamma(p + 1 + half);
  }

  /** The standard deviation along any one axis. */
  double deviation(int columns) {
    return this == GAUSSIAN ? 1 : 1 / Math.sqrt(columns + 2 * power + 2);
  }

  /**
   * An offset in the blank columns, given the squared distance in the known ones. A uniform point
   * on a sphere with 2p + 2 more dimensions, projected onto these, has the kernel's density.
   */
  double[] draw(int blanks, double knownSquare, Randomness randomness) {
    double[] normals = randomness.normals(blanks + 2 * power + 2);
    double length = Math.sqrt(Arrays.stream(normals).map(z -> z * z).sum());
    double factor = this == GAUSSIAN ? 1 : Math.sqrt(Math.max(0, 1 - knownSquare)) / length;
    return Arrays.stream(normals, 0, blanks).map(z -> factor * z).toArray();
  }
}
