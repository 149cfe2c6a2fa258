package org.neboa.nd4j.internal.cpu;

import java.util.Arrays;
import org.neboa.nd4j.internal.plan.Workers;

/**
 * A block of input bits, with each row cut after every 1. NADE's hidden layer is constant within
 * each resulting segment. Segment r is the first of row r; the others are numbered by position and
 * then by row. Positions count from the start of the block.
 */
final class Segments {
  final Workers.Range rows;
  final int[] lastOf;
  int[] rowOf;
  int[] previous;
  private final int width;

  /** Where the first row's first position lies among all the cells. */
  final int start;

  /** The segments from {@code firstAt[i]} up to {@code firstAt[i + 1]} begin with a 1 at i. */
  final int[] firstAt;

  Segments(Workers.Range rows, Workers.Range positions, int width) {
    this.rows = rows;
    this.start = rows.from() * width + positions.from();
    this.width = width;
    this.firstAt = new int[positions.length() + 1];
    this.lastOf = new int[rows.length()];
    this.rowOf = new int[2 * rows.length()];
    this.previous = new int[2 * rows.length()];
  }

  <A> void find(KernelLoops<A> loops, A v) {
    int positions = firstAt.length - 1;
    int count = lastOf.length;
    Arrays.setAll(lastOf, row -> row);
    for (int i = 0; i < positions; i++) {
      firstAt[i] = count;
      if (count + lastOf.length > rowOf.length) {
        rowOf = Arrays.copyOf(rowOf, 2 * rowOf.length);
        previous = Arrays.copyOf(previous, rowOf.length);
      }
      for (int row = 0; row < lastOf.length; row++) {
        if (loops.get(v, start + row * width + i) != 0) {
          rowOf[count] = row;
          previous[count] = lastOf[row];
          lastOf[row] = count++;
        }
      }
    }
    firstAt[positions] = count;
  }
}
