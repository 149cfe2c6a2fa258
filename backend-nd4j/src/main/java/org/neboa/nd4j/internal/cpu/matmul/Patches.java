package org.neboa.nd4j.internal.cpu.matmul;

import org.neboa.api.internal.Taps;
import org.neboa.api.tensor.Shape;
import org.neboa.nd4j.internal.cpu.loops.Cpu;
import org.neboa.nd4j.internal.cpu.loops.PrimitiveLoops;

/**
 * The windows of a few consecutive pixels, as the rows of a matrix that stays in one thread's
 * cache. Each row ends in a 1, so that a bias is one more row of the weights.
 */
final class Patches<A> {
  /** The most pixels at a time. */
  static final int PIXELS = 128;

  /** The length of a row, without its 1. */
  private final int depth;

  private final PrimitiveLoops<A> loops;
  private final Tiles<A> tiles;
  private final Taps taps;
  private final boolean flipped;
  private final int height;
  private final int width;
  private final int channels;
  private final A matrix;
  private final A line;

  /**
   * With {@code flipped}, the window is turned half a circle, so its last tap comes first, and the
   * rows may lack their 1.
   */
  Patches(Shape grids, Taps taps, boolean flipped, Tiles<A> tiles, Cpu<A> cpu, int thread) {
    boolean pointwise = taps.count() == 1;
    this.loops = cpu.loops;
    this.tiles = tiles;
    this.taps = taps;
    this.flipped = flipped;
    this.channels = grids.extent(3);
    this.height = pointwise ? 1 : grids.extent(1);
    this.width = pointwise ? grids.size() / channels : grids.extent(2);
    this.depth = taps.count() * channels;
    this.matrix = cpu.scratch(thread, 0, PIXELS * (depth + 1));
    this.line = cpu.scratch(thread, 1, (PIXELS + taps.width()) * channels);
  }

  /** The rows of {@code count} pixels of x, which are numbered through all its grids. */
  Matrix<A> of(A x, int first, int count) {
    if (flipped && taps.count() == 1) {
      return new Matrix<>(x, channels, 1).at(first * channels);
    }
    for (int pixel = first; pixel < first + count; pixel += width - pixel % width) {
      int run = Math.min(width - pixel % width, first + count - pixel);
      for (int tap = 0; tap < taps.count(); tap += taps.width()) {
        copyLine(x, pixel, run, tap, (pixel - first) * (depth + 1));
      }
    }
    for (int row = 0; row < count; row++) {
      loops.set(matrix, row * (depth + 1) + depth, 1);
    }
    return new Matrix<>(matrix, depth + 1, 1);
  }

  /** One line of the window, from this tap on, for a run of pixels in one line of a grid. */
  private void copyLine(A x, int pixel, int run, int tap, int at) {
    int length = Math.min(taps.width(), taps.count() - tap);
    int down = flipped ? -taps.down(tap) : taps.down(tap);
    int right = flipped ? -taps.right(tap + length - 1) : taps.right(tap);
    int y = pixel / width % height + down;
    int span = run + length - 1;
    int from = Math.max(0, -(pixel % width + right));
    int to = y < 0 || y >= height ? 0 : Math.min(span, width - (pixel % width + right));
    int start = (pixel + down * width + right) * channels;
    Matrix<A> source = new Matrix<>(x, channels, 1).at(start);
    if (from > 0 || to < span) {
      source = new Matrix<>(line, channels, 1);
      if (from < to) {
        loops.fill(line, 0, from * channels, 0);
        System.arraycopy(x, start + from * channels, line, from * channels, (to - from) * channels);
      }
      loops.fill(line, from < to ? to * channels : 0, span * channels, 0);
    }
    int place = flipped ? taps.count() - tap - length : tap;
    Matrix<A> target = new Matrix<>(matrix, depth + 1, 1).at(at + place * channels);
    tiles.copy(source, target, run, length * channels);
  }
}
