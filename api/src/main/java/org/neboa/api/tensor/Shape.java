package org.neboa.api.tensor;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The extents of a row-major tensor. Every extent is positive; a scalar has none. */
public final class Shape {
  public static final Shape SCALAR = of();

  /** Keeps a float64 array addressable by one {@code ByteBuffer}. */
  public static final int MAX_SIZE = Integer.MAX_VALUE / Double.BYTES;

  private final int[] extents;
  private final int size;

  private Shape(int[] extents) {
    this.extents = extents;
    long product = 1;
    for (int extent : extents) {
      if (extent < 1) {
        throw new IllegalArgumentException("extents must be positive: " + Arrays.toString(extents));
      }
      product *= extent;
      if (product > MAX_SIZE) {
        throw new TooLargeException(extents);
      }
    }
    this.size = (int) product;
  }

  public static Shape of(int... extents) {
    return new Shape(extents.clone());
  }

  public int rank() {
    return extents.length;
  }

  /** The number of elements. */
  public int size() {
    return size;
  }

  /** Here and in the other methods, a negative axis counts from the last. */
  public int extent(int axis) {
    return extents[axis(axis)];
  }

  /** The axis counted from the first. */
  int axis(int axis) {
    if (axis < -rank() || axis >= rank()) {
      throw new ArrayIndexOutOfBoundsException("the shape " + this + " has no axis " + axis);
    }
    return axis < 0 ? axis + rank() : axis;
  }

  public int[] extents() {
    return extents.clone();
  }

  public long[] longExtents() {
    return Arrays.stream(extents).asLongStream().toArray();
  }

  /** This shape with one extent replaced. */
  public Shape with(int axis, int extent) {
    int[] changed = extents();
    changed[axis(axis)] = extent;
    return new Shape(changed);
  }

  /** This shape with one axis removed. */
  public Shape without(int axis) {
    int removed = axis(axis);
    return new Shape(
        IntStream.range(0, rank()).filter(i -> i != removed).map(this::extent).toArray());
  }

  /** The shape both broadcast to: axes align from the right, and an extent of 1 stretches. */
  public Shape broadcast(Shape other) {
    int[] common = new int[Math.max(rank(), other.rank())];
    for (int back = 1; back <= common.length; back++) {
      int mine = fromRight(back);
      int theirs = other.fromRight(back);
      if (mine != theirs && mine != 1 && theirs != 1) {
        throw new IllegalArgumentException("cannot broadcast " + this + " with " + other);
      }
      common[common.length - back] = Math.max(mine, theirs);
    }
    return new Shape(common);
  }

  private int fromRight(int back) {
    return back <= rank() ? extents[rank() - back] : 1;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Shape shape && Arrays.equals(extents, shape.extents);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(extents);
  }

  @Override
  public String toString() {
    return Arrays.toString(extents);
  }

  /** A shape with more than {@link #MAX_SIZE} elements was asked for. */
  public static final class TooLargeException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    private TooLargeException(int[] extents) {
      super(
          "an array of shape %s passes the limit of %s values"
              .formatted(Arrays.toString(extents), MAX_SIZE));
    }
  }
}
