package org.neboa.nd4j.internal.cpu.fused;

import java.util.Arrays;
import org.neboa.nd4j.internal.plan.Workers;

/**
 * A block of input bits, with each row cut after every 1. NADE's hidden layer is constant within
 * each resulting segment. Segment r is the first of row r; the others are numbered by position and
 * then by row. Positions count from the start of the block.
 */
final class Segments {
  private final Workers.Range rows;
  private final int start;
  private final int width;
  private final int[] firstAt;
  private final int[] last;
  private int[] rowOf;
  private int[] previous;

  Segments(Workers.Range rows, Workers.Range positions, int width) {
    this.rows = rows;
    this.start = rows.from() * width + positions.from();
    this.width = width;
    this.firstAt = new int[positions.length() + 1];
    this.last = new int[rows.length()];
    this.rowOf = new int[2 * rows.length()];
    this.previous = new int[2 * rows.length()];
  }

  <A> void find(KernelLoops<A> loops, A v) {
    int positions = firstAt.length - 1;
    int count = last.length;
    Arrays.setAll(last, row -> row);
    for (int i = 0; i < positions; i++) {
      firstAt[i] = count;
      if (count + last.length > rowOf.length) {
        rowOf = Arrays.copyOf(rowOf, 2 * rowOf.length);
        previous = Arrays.copyOf(previous, rowOf.length);
      }
      for (int row = 0; row < last.length; row++) {
        if (loops.get(v, start + row * width + i) != 0) {
          rowOf[count] = row;
          previous[count] = last[row];
          last[row] = count++;
        }
      }
    }
    firstAt[positions] = count;
  }

  Workers.Range rows() {
    return rows;
  }

  /** Where the first row's first position lies among all the cells. */
  int start() {
    return start;
  }

  int count() {
    return firstAt[firstAt.length - 1];
  }

  /** The segments from here to {@code firstAt(position + 1)} begin with a 1 at this position. */
  int firstAt(int position) {
    return firstAt[position];
  }

  int rowOf(int segment) {
    return rowOf[segment];
  }

  int previous(int segment) {
    return previous[segment];
  }

  int lastOf(int row) {
    return last[row];
  }
}
