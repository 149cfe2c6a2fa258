package org.neboa.nd4j.internal.cpu.matmul;

import java.util.List;
import org.neboa.api.tensor.Graph;
import org.neboa.nd4j.internal.cpu.loops.PrimitiveLoops;
import org.neboa.nd4j.internal.cpu.loops.Scratch;
import org.neboa.nd4j.internal.cpu.loops.Simd;
import org.neboa.nd4j.internal.plan.Buffer;
import org.neboa.nd4j.internal.plan.Workers;

/** Chooses the fastest way to compute a matrix product. */
public final class Matmul<A> {
  /** A deeper panel of b would not stay in the second-level cache. */
  static final int MAX_DEPTH = 3072;

  /** OpenBLAS needs this many multiplications in a matrix to repay the call and the copies. */
  private static final double MIN_BLAS_WORK = 4e6;

  /** It also needs this many for each entry that is copied to native memory or back. */
  private static final double MIN_BLAS_WORK_PER_ENTRY = 25;

  private final Scratch<A> scratch;
  private final PrimitiveLoops<A> loops;
  private final Microkernels<A> microkernels;
  private final Workers workers;
  private final Buffer c;

  @SuppressWarnings("unchecked")
  private Matmul(Buffer c, Scratch<A> scratch, Workers workers) {
    this.c = c;
    this.scratch = scratch;
    this.loops = scratch.loops();
    this.microkernels = (Microkernels<A>) Microkernels.of(c.type());
    this.workers = workers;
  }

  /** Prepares {@code c = a b}. */
  public static Runnable compile(
      Graph.Apply node, Buffer a, Buffer b, Buffer c, Scratch<?> scratch, Workers workers) {
    MatmulLayout layout = MatmulLayout.of(node);
    if (layout.depth() > MAX_DEPTH) {
      return BlasMatmul.compile(node, a, b, c, workers);
    }
    Matmul<?> matmul = new Matmul<>(c, scratch, workers);
    if (layout.isDots() || layout.transposed().isDots()) {
      return layout.isDots() ? matmul.dots(layout, a, b) : matmul.dots(layout.transposed(), b, a);
    }
    return matmul.sparseOr(
        blasIsFaster(layout)
            ? BlasMatmul.compile(node, a, b, c, workers)
            : matmul.dense(layout, a, b),
        layout,
        a,
        b);
  }

  /**
   * Java's tiles take more instructions for addresses and bounds checks than for arithmetic.
   * AVX-512's wider tiles hide that cost; with AVX2, OpenBLAS is about 1.5 times as fast.
   */
  private static boolean blasIsFaster(MatmulLayout layout) {
    double work = (double) layout.rows() * layout.columns() * layout.depth();
    double entries = work / layout.rows() + work / layout.columns() + work / layout.depth();
    return Simd.bits() == 256 && work >= MIN_BLAS_WORK && work >= MIN_BLAS_WORK_PER_ENTRY * entries;
  }

  /** Decides at each run, since the share of zeros depends on the data. */
  private Runnable sparseOr(Runnable dense, MatmulLayout layout, Buffer a, Buffer b) {
    if (!SparseMatmul.supports(layout, loops.lanes())) {
      return dense;
    }
    SparseMatmul<A> sparse = new SparseMatmul<>(layout, loops, microkernels, workers);
    return () -> {
      if (sparse.isSparse(loops.read(a))) {
        sparse.run(loops.read(a), loops.read(b), loops.write(c));
      } else {
        dense.run();
      }
    };
  }

  private Runnable dense(MatmulLayout layout, Buffer a, Buffer b) {
    if (layout.transposed().cost(loops.lanes()) < layout.cost(loops.lanes())) {
      return dense(layout.transposed(), b, a);
    }
    DenseMatmul<A> product = new DenseMatmul<>(layout, scratch, microkernels, workers);
    return () -> product.run(loops.read(a), loops.read(b), loops.write(c));
  }

  private Runnable dots(MatmulLayout layout, Buffer a, Buffer b) {
    int depth = layout.depth();
    List<Workers.Range> parts =
        workers.split(
            layout.matrices() * layout.rows(),
            1,
            DenseMatmul.MIN_PER_THREAD * Microkernels.WIDE / depth);
    return () -> {
      A x = loops.read(a);
      A y = loops.read(b);
      A result = loops.write(c);
      workers.run(
          parts,
          part -> {
            A sums = loops.allocate(loops.lanes());
            for (int row = part.from(); row < part.to(); row++) {
              microkernels.dot(
                  x, row * depth, y, row / layout.rows() * depth, depth, result, row, sums);
            }
          });
    };
  }
}
