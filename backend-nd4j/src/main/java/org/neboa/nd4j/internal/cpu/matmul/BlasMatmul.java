package org.neboa.nd4j.internal.cpu.matmul;

import static org.bytedeco.openblas.global.openblas_nolapack.CblasNoTrans;
import static org.bytedeco.openblas.global.openblas_nolapack.CblasRowMajor;
import static org.bytedeco.openblas.global.openblas_nolapack.CblasTrans;
import static org.bytedeco.openblas.global.openblas_nolapack.cblas_dgemm;
import static org.bytedeco.openblas.global.openblas_nolapack.cblas_sgemm;

import java.util.ArrayList;
import java.util.List;
import org.bytedeco.javacpp.DoublePointer;
import org.bytedeco.javacpp.FloatPointer;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.openblas.global.openblas_nolapack;
import org.neboa.api.NeboaException;
import org.neboa.api.tensor.BackendProvider;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Graph;
import org.neboa.nd4j.internal.plan.Buffer;
import org.neboa.nd4j.internal.plan.Workers;

/**
 * Matrix products by OpenBLAS, the library that ND4J uses, on our own threads. OpenBLAS rounds an
 * entry differently depending on the block that it lies in. So the blocks depend on the shapes
 * alone, and the result is the same for any number of threads.
 */
public record BlasMatmul(MatmulLayout layout, Buffer a, Buffer b, Buffer c) {
  /** Fewer multiplications than this are not worth a second thread. */
  private static final long MIN_PER_THREAD = 200_000;

  /** Prepares {@code c = a b}, and loads OpenBLAS if need be. */
  public static Runnable compile(Graph.Apply node, Buffer a, Buffer b, Buffer c, Workers workers) {
    try {
      // Idle OpenBLAS threads spin, and would take the cores from the workers.
      openblas_nolapack.blas_set_num_threads(1);
    } catch (LinkageError failure) {
      throw notLoaded("OpenBLAS", failure);
    }
    MatmulLayout layout = MatmulLayout.of(node);
    List<Runnable> blocks = new BlasMatmul(layout, a, b, c).blocks();
    long workPerBlock = (long) c.size() * layout.depth() / blocks.size();
    List<Workers.Range> parts =
        workers.split(blocks.size(), 1, (int) (MIN_PER_THREAD / workPerBlock));
    return () -> {
      a.readNative();
      b.readNative();
      c.writeNative();
      workers.runEach(parts, i -> blocks.get(i).run());
    };
  }

  /** The error for a library whose natives are missing, or do not run on this system. */
  public static NeboaException notLoaded(String library, Throwable failure) {
    RuntimeException cause =
        new BackendProvider.UnavailableException(library + "'s natives did not load", failure);
    return new NeboaException(String.valueOf(cause.getMessage()), cause);
  }

  /** A call for each matrix of a stack, or for each block of a single matrix. */
  private List<Runnable> blocks() {
    int rowCuts = 1;
    int columnCuts = 1;
    while (layout.matrices() == 1 && isWorthHalving(rowCuts, columnCuts)) {
      if (layout.rows() / rowCuts > layout.columns() / columnCuts) {
        rowCuts *= 2;
      } else {
        columnCuts *= 2;
      }
    }
    List<Runnable> calls = new ArrayList<>();
    for (int matrix = 0; matrix < layout.matrices(); matrix++) {
      for (Workers.Range columns : Workers.cut(layout.columns(), 8, columnCuts)) {
        for (Workers.Range rows : Workers.cut(layout.rows(), 8, rowCuts)) {
          calls.add(gemm(matrix, rows, columns));
        }
      }
    }
    return calls;
  }

  /**
   * More blocks can use more cores, but OpenBLAS packs the operands again for each. So the more
   * blocks there are, the longer their longer side must be: 16 to make two, 208 to make eight.
   */
  private boolean isWorthHalving(int rowCuts, int columnCuts) {
    int blocks = rowCuts * columnCuts;
    return Math.max(layout.rows() / rowCuts, layout.columns() / columnCuts) >= 64 * blocks - 48
        && (long) c.size() * layout.depth() / blocks >= 2 * MIN_PER_THREAD;
  }

  private Runnable gemm(int matrix, Workers.Range rows, Workers.Range columns) {
    long aAt = a.size() / layout.matrices() * (long) matrix;
    long bAt = b.size() / layout.matrices() * (long) matrix;
    long cAt = c.size() / layout.matrices() * (long) matrix;
    Pointer x = a.address(aAt + (long) rows.from() * layout.a().rowStride());
    Pointer y = b.address(bAt + (long) columns.from() * layout.b().columnStride());
    Pointer z = c.address(cAt + (long) rows.from() * layout.columns() + columns.from());
    int m = rows.length();
    int n = columns.length();
    int k = layout.depth();
    int formA = layout.a().columnStride() == 1 ? CblasNoTrans : CblasTrans;
    int formB = layout.b().columnStride() == 1 ? CblasNoTrans : CblasTrans;
    int lda = formA == CblasNoTrans ? k : layout.rows();
    int ldb = formB == CblasNoTrans ? layout.columns() : k;
    int ldc = layout.columns();
    if (c.type() == DType.FLOAT32) {
      FloatPointer xf = new FloatPointer(x);
      FloatPointer yf = new FloatPointer(y);
      FloatPointer zf = new FloatPointer(z);
      return () ->
          cblas_sgemm(CblasRowMajor, formA, formB, m, n, k, 1, xf, lda, yf, ldb, 0, zf, ldc);
    }
    DoublePointer xd = new DoublePointer(x);
    DoublePointer yd = new DoublePointer(y);
    DoublePointer zd = new DoublePointer(z);
    return () -> cblas_dgemm(CblasRowMajor, formA, formB, m, n, k, 1, xd, lda, yd, ldb, 0, zd, ldc);
  }
}
