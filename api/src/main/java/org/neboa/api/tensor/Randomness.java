package org.neboa.api.tensor;

import java.util.Arrays;

/**
 * A place in the random stream. It is immutable: asking twice gives the same numbers, and new ones
 * come from a {@link #branch}. Nothing here depends on a backend or a JVM.
 */
public final class Randomness {
  private final long high;
  private final long low;

  private Randomness(long high, long low) {
    this.high = high;
    this.low = low;
  }

  public static Randomness of(long seed) {
    return new Randomness(seed, 0).branch(0);
  }

  /** An independent stream for the n-th of something. */
  public Randomness branch(long index) {
    Philox children = new Philox(high ^ index, ~low);
    return new Randomness(children.bits(0), children.bits(1));
  }

  /** An independent stream for a named purpose. */
  public Randomness branch(String purpose) {
    Randomness branch = branch(-1);
    for (int i = 0; i < purpose.length(); i++) {
      branch = branch.branch(purpose.charAt(i));
    }
    return branch;
  }

  /** The input from which a step makes its draws. */
  public Array seed() {
    return Array.of(Shape.of(2), new long[] {high, low});
  }

  /** A seed for whatever starts a stream of its own. */
  public long asLong() {
    return high;
  }

  /** Uniform draws strictly inside (0, 1). */
  public double[] uniforms(int count) {
    Philox philox = new Philox(high, low);
    double[] values = new double[count];
    Arrays.setAll(values, i -> ((philox.bits(i) >>> 12) + 0.5) * 0x1p-52);
    return values;
  }

  /** Standard normal draws, by Box and Muller's transform. */
  public double[] normals(int count) {
    double[] u = uniforms(2 * count);
    double[] values = new double[count];
    for (int i = 0; i < count; i++) {
      double radius = StrictMath.sqrt(-2 * StrictMath.log(u[2 * i]));
      values[i] = radius * StrictMath.cos(2 * Math.PI * u[2 * i + 1]);
    }
    return values;
  }

  /** The numbers below {@code count} in random order. */
  public int[] permutation(int count) {
    double[] u = uniforms(count);
    int[] shuffled = new int[count];
    for (int i = 0; i < count; i++) {
      int other = (int) (u[i] * (i + 1));
      shuffled[i] = shuffled[other];
      shuffled[other] = i;
    }
    return shuffled;
  }
}
