package org.neboa.api.internal;

import org.neboa.api.tensor.Shape;

/** The pixels that a convolution reads: the first {@code count} of a window, in raster order. */
public record Taps(int height, int width, int count) {
  /** The taps of the weights {@code [h,w,C,F]}, or of masked weights {@code [T,C,F]}. */
  public static Taps of(Shape weights) {
    int first = weights.extent(0);
    if (weights.rank() == 4) {
      return new Taps(first, weights.extent(1), first * weights.extent(1));
    }
    // T is half the window's area, rounded up or down.
    int side = (int) Math.round(Math.sqrt(2.0 * first));
    return new Taps(side, side, first);
  }

  /** How far below the centre a tap lies. */
  public int down(int tap) {
    return tap / width - height / 2;
  }

  /** How far to the right of the centre a tap lies. */
  public int right(int tap) {
    return tap % width - width / 2;
  }

  /** How many of the window's lines have a tap. */
  public int lines() {
    return (count - 1) / width + 1;
  }
}
