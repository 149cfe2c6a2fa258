package org.neboa.nd4j.internal.cpu.matmul;

import java.util.List;
import org.neboa.api.tensor.Graph;
import org.neboa.nd4j.internal.cpu.loops.Cpu;
import org.neboa.nd4j.internal.cpu.loops.Simd;
import org.neboa.nd4j.internal.plan.Buffer;
import org.neboa.nd4j.internal.plan.Workers.Range;

/** Chooses the fastest way to compute a matrix product. */
public final class Matmul {

  /** OpenBLAS needs this many multiplications for each entry copied to native memory or back. */
  private static final double MIN_BLAS_WORK_PER_ENTRY = 200;

  private Matmul() {}

  /** Prepares {@code c = a b}. */
  public static <A> Runnable compile(Graph.Apply node, Buffer a, Buffer b, Buffer c, Cpu<A> cpu) {
    MatmulLayout layout = MatmulLayout.of(node);
    if (layout.isDots() || layout.transposed().isDots()) {
      return layout.isDots() ? dots(layout, a, b, c, cpu) : dots(layout.transposed(), b, a, c, cpu);
    }
    Runnable dense =
        blasIsFaster(layout)
            ? BlasMatmul.compile(node, a, b, c, cpu.workers)
            : dense(layout, a, b, c, cpu);
    if (!SparseMatmul.supports(layout, cpu.loops.lanes())) {
      return dense;
    }
    SparseMatmul<A> sparse = new SparseMatmul<>(layout, cpu);
    // Decides at each run, since the share of zeros depends on the data.
    return () -> {
      if (sparse.isSparse(cpu.loops.read(a))) {
        sparse.run(cpu.loops.read(a), cpu.loops.read(b), cpu.loops.write(c));
      } else {
        dense.run();
      }
    };
  }

  /**
   * With AVX2's small tile, indices take a third of Java's instructions, and OpenBLAS is a quarter
   * faster on the largest products. With AVX-512 it is slower.
   */
  private static boolean blasIsFaster(MatmulLayout layout) {
    double entriesPerProduct = 1.0 / layout.rows() + 1.0 / layout.columns() + 1.0 / layout.depth();
    return Simd.bits() == 256 && MIN_BLAS_WORK_PER_ENTRY * entriesPerProduct <= 1;
  }

  private static <A> Runnable dense(MatmulLayout layout, Buffer a, Buffer b, Buffer c, Cpu<A> cpu) {
    if (layout.transposed().cost(cpu.loops.lanes()) < layout.cost(cpu.loops.lanes())) {
      return dense(layout.transposed(), b, a, c, cpu);
    }
    DenseMatmul<A> product = new DenseMatmul<>(layout, cpu);
    return () -> product.run(cpu.loops.read(a), cpu.loops.read(b), cpu.loops.write(c));
  }

  private static <A> Runnable dots(MatmulLayout layout, Buffer a, Buffer b, Buffer c, Cpu<A> cpu) {
    Microkernels<A> microkernels = Simd.instance(Microkernels.class, cpu.type);
    int depth = layout.depth();
    List<Range> parts = cpu.workers.split(c.size(), 1, DenseMatmul.MIN_PER_THREAD * 4 / depth);
    return () -> {
      A x = cpu.loops.read(a);
      A y = cpu.loops.read(b);
      A z = cpu.loops.write(c);
      cpu.workers.run(
          parts,
          part -> {
            A sums = cpu.loops.allocate(cpu.loops.lanes());
            for (int row = part.from(); row < part.to(); row++) {
              microkernels.dot(x, row * depth, y, row / layout.rows() * depth, depth, z, row, sums);
            }
          });
    };
  }
}
