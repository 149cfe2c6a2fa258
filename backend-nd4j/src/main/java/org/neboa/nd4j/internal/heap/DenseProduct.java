package org.neboa.nd4j.internal.heap;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.neboa.nd4j.internal.kernels.Loops;
import org.neboa.nd4j.internal.kernels.Workers;

/**
 * A product in tiles that stay in registers. Each panel of b's columns is packed once, and all of
 * a's rows pass over it.
 */
final class DenseProduct<A> {
  /** Fewer multiplications of vectors than this are not worth a second thread. */
  static final int LEAST_PER_THREAD = 10_000;

  /** With fewer rows than this, packing costs more than it saves. */
  private static final int LEAST_ROWS_TO_PACK = 24;

  /** A wide tile needs more than 16 registers. */
  private static final int VECTORS = Loops.hasWidestVectors() ? Tiles.WIDE : Tiles.NARROW;

  private final Factors f;
  private final Arithmetic<A> arithmetic;
  private final Tiles<A> tiles;
  private final Workers workers;
  private final int width;
  private final int panels;
  private final int blocks;
  private final List<Part> parts = new ArrayList<>();

  /** Part i packs into {@code scratch(i)}, which holds {@link #scratchLength} values. */
  DenseProduct(
      Factors f,
      Arithmetic<A> arithmetic,
      Tiles<A> tiles,
      Workers workers,
      IntFunction<A> scratch) {
    this.f = f;
    this.arithmetic = arithmetic;
    this.tiles = tiles;
    this.workers = workers;
    this.width = VECTORS * arithmetic.lanes();
    this.panels = (f.columns() - 1) / width + 1;
    this.blocks = (f.rows() - 1) / Tiles.ROWS + 1;
    for (Workers.Range range :
        workers.split(
            f.matrices() * panels * blocks,
            1,
            LEAST_PER_THREAD / (Tiles.ROWS * Tiles.WIDE * f.depth()))) {
      parts.add(new Part(range, scratch.apply(parts.size())));
    }
  }

  static int scratchLength(Factors f, int lanes) {
    return (f.depth() + Tiles.ROWS) * Tiles.WIDE * lanes;
  }

  void run(A a, A b, A c) {
    workers.run(parts, part -> part.run(a, b, c));
  }

  private final class Part {
    private final Workers.Range range;
    private final Tiles.Place<A> a;
    private final Tiles.Place<A> b;
    private final Tiles.Place<A> c;
    private final Tiles.Place<A> packed;
    private final Tiles.Place<A> tile;

    Part(Workers.Range range, A scratch) {
      this.range = range;
      this.a = f.a().in(scratch);
      this.b = f.b().in(scratch);
      this.c = f.c().in(scratch);
      this.packed = new Tiles.Place<>(scratch, width, 1);
      this.tile = new Tiles.Place<>(scratch, width, 1);
      tile.at = f.depth() * width;
    }

    void run(A left, A right, A result) {
      a.array = left;
      b.array = right;
      c.array = result;
      for (int next = range.from(); next < range.to(); next += blocks - next % blocks) {
        int first = next % blocks;
        panel(
            next / blocks / panels,
            next / blocks % panels * width,
            first,
            Math.min(blocks, first + range.to() - next));
      }
    }

    private void panel(int matrix, int column, int fromBlock, int toBlock) {
      int columns = Math.min(width, f.columns() - column);
      int computed = Factors.roundedUp(columns, Tiles.NARROW * arithmetic.lanes());
      b.at = matrix * f.depth() * f.columns() + column * b.across;
      boolean packs = b.across != 1 || columns < computed || f.rows() >= LEAST_ROWS_TO_PACK;
      if (packs) {
        if (columns < computed) {
          // What an earlier product left in the padding might be subnormal, and slow.
          arithmetic.fill(packed.array, 0, tile.at, 0);
        }
        tiles.move(b, packed, f.depth(), columns);
      }
      for (int row = fromBlock * Tiles.ROWS; row < toBlock * Tiles.ROWS; row += Tiles.ROWS) {
        int rows = Math.min(Tiles.ROWS, f.rows() - row);
        a.at = matrix * f.rows() * f.depth() + row * a.down;
        c.at = matrix * f.rows() * f.columns() + row * c.down + column * c.across;
        boolean inPlace = rows == Tiles.ROWS && columns == computed && c.across == 1;
        if (computed == Tiles.WIDE * arithmetic.lanes()) {
          tiles.wide(a, rows, packs ? packed : b, inPlace ? c : tile, f.depth());
        } else {
          tiles.narrow(a, rows, packs ? packed : b, inPlace ? c : tile, f.depth());
        }
        if (!inPlace) {
          tiles.move(tile, c, rows, columns);
        }
      }
    }
  }
}
