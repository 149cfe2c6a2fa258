package org.neboa.nd4j.internal;

import static org.bytedeco.openblas.global.openblas_nolapack.CblasNoTrans;
import static org.bytedeco.openblas.global.openblas_nolapack.CblasRowMajor;
import static org.bytedeco.openblas.global.openblas_nolapack.CblasTrans;
import static org.bytedeco.openblas.global.openblas_nolapack.cblas_dgemm;
import static org.bytedeco.openblas.global.openblas_nolapack.cblas_sgemm;
import static org.neboa.api.tensor.DType.FLOAT32;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bytedeco.javacpp.DoublePointer;
import org.bytedeco.javacpp.FloatPointer;
import org.bytedeco.javacpp.Pointer;
import org.neboa.api.tensor.Graph;
import org.neboa.api.tensor.Shape;
import org.neboa.nd4j.internal.kernels.Workers;

/** Matrix products by ND4J's BLAS, called on its buffers and split across the workers. */
final class MatrixProduct {
  /** Fewer multiplications than this are not worth waking a thread for. */
  private static final long LEAST_PER_THREAD = 200_000;

  /** A stack of matrices, as they are stored. */
  private record Stack(Buffer buffer, int storedRows, int storedColumns, boolean transposed) {
    static Stack of(Buffer buffer, Shape shape, boolean transposed) {
      return new Stack(
          buffer, shape.extent(shape.rank() - 2), shape.extent(shape.rank() - 1), transposed);
    }

    int rows() {
      return transposed ? storedColumns : storedRows;
    }

    int columns() {
      return transposed ? storedRows : storedColumns;
    }

    int blasForm() {
      return transposed ? CblasTrans : CblasNoTrans;
    }

    Pointer at(int matrix, int row, int column) {
      long within =
          transposed ? (long) column * storedColumns + row : (long) row * storedColumns + column;
      return buffer.address((long) matrix * storedRows * storedColumns + within);
    }
  }

  private final Stack a;
  private final Stack b;
  private final Stack c;

  private final Workers workers;

  private MatrixProduct(Stack a, Stack b, Stack c, Workers workers) {
    this.workers = workers;
    this.a = a;
    this.b = b;
    this.c = c;
  }

  static Runnable bind(
      Graph.Apply node, Buffer left, Buffer right, Buffer result, Workers workers) {
    Shape shape = node.result().shape();
    List<Runnable> parts =
        new MatrixProduct(
                Stack.of(left, node.operands().get(0).shape(), node.attribute(0) == 1),
                Stack.of(right, node.operands().get(1).shape(), node.attribute(1) == 1),
                Stack.of(result, shape, false),
                workers)
            .parts(shape.rank() == 3 ? shape.extent(0) : 1);
    return () -> workers.run(parts, Runnable::run);
  }

  /** Splits the stack if there is one, else the longer side, so that less is packed twice. */
  private List<Runnable> parts(int matrices) {
    Workers.Range rows = new Workers.Range(0, c.rows());
    Workers.Range columns = new Workers.Range(0, c.columns());
    if (matrices > 1) {
      return split(matrices, 1, matrices)
          .map(
              range ->
                  NativeCalls.inTurn(
                      IntStream.range(range.from(), range.to())
                          .mapToObj(matrix -> gemm(matrix, rows, columns))
                          .toArray(Runnable[]::new)))
          .toList();
    }
    return c.rows() > c.columns()
        ? split(c.rows(), 8, 1).map(range -> gemm(0, range, columns)).toList()
        : split(c.columns(), 8, 1).map(range -> gemm(0, rows, range)).toList();
  }

  private Stream<Workers.Range> split(int length, int multiple, int matrices) {
    long workPerIndex = (long) matrices * c.rows() * c.columns() * a.columns() / length;
    return workers.split(length, multiple, (int) (LEAST_PER_THREAD / workPerIndex)).stream();
  }

  private Runnable gemm(int matrix, Workers.Range rows, Workers.Range columns) {
    Pointer x = a.at(matrix, rows.from(), 0);
    Pointer y = b.at(matrix, 0, columns.from());
    Pointer z = c.at(matrix, rows.from(), columns.from());
    int m = rows.length();
    int n = columns.length();
    int k = a.columns();
    int lda = a.storedColumns();
    int ldb = b.storedColumns();
    int ldc = c.storedColumns();
    int formA = a.blasForm();
    int formB = b.blasForm();
    if (c.buffer().type() == FLOAT32) {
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
