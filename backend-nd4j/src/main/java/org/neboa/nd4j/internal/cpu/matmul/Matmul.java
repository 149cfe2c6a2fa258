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

  /** OpenBLAS needs this many multiplications for each entry copied to native memory or back. */
  private static final double MIN_BLAS_WORK_PER_ENTRY = 200;

  private final Scratch<A> scratch;
  private final PrimitiveLoops<A> loops;
  private final Microkernels<A> microkernels;
  private final Workers workers;
  private final Buffer c;

  private Matmul(Buffer c, Scratch<A> scratch, Workers workers) {
    this.c = c;
    this.scratch = scratch;
    this.loops = scratch.loops();
    this.microkernels = Microkernels.of(c.type());
    this.workers = workers;
  }

  /** Prepares {@code c = a b}. */
  public static Runnable compile(
      Graph.Apply node, Buffer a, Buffer b, Buffer c, Scratch<?> scratch, Workers workers) {
    MatmulLayout layout = MatmulLayout.of(node);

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
   * With AVX2's small tile, indices take a third of Java's instructions, and OpenBLAS is a quarter
   * faster on the largest products. With AVX-512 it is slower.
   */
  private static boolean blasIsFaster(MatmulLayout layout) {
    double entriesPerProduct = 1.0 / layout.rows() + 1.0 / layout.columns() + 1.0 / layout.depth();
    return Simd.bits() == 256 && MIN_BLAS_WORK_PER_ENTRY * entriesPerProduct <= 1;
  }

  /** Decides at each run, since the share of zeros depends on the data. */
  private Runnable sparseOr(Runnable dense, MatmulLayout layout, Buffer a, Buffer b) {
    if (!SparseMatmul.supports(layout, loops.lanes())) {
      return dense;
    }
    SparseMatmul<A> sparse = new SparseMatmul<>(layout, scratch, microkernels, workers);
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
    DenseMatmul<A> product = new DenseMatmul<>(layout, c.type(), scratch, workers);
    return () -> product.run(loops.read(a), loops.read(b), loops.write(c));
  }

  private Runnable dots(MatmulLayout layout, Buffer a, Buffer b) {
    int depth = layout.depth();
    List<Workers.Range> parts =
        workers.split(layout.matrices() * layout.rows(), 1, DenseMatmul.MIN_PER_THREAD * 4 / depth);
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
