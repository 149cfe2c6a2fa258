package org.neboa.nd4j.internal.heap;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.neboa.api.tensor.DType;
import org.neboa.nd4j.internal.kernels.Workers;

/** Chooses how each of a frame's products is done, and shares scratch space between them. */
final class Products<A> {
  /** A deeper panel would not stay in the second-level cache; such products are left to BLAS. */
  static final int DEEPEST = 3072;

  private final Arithmetic<A> arithmetic;
  private final Tiles<A> tiles;
  private final Workers workers;
  private final Map<List<Integer>, A> scratch = new HashMap<>();

  @SuppressWarnings("unchecked")
  Products(DType type, Arithmetic<A> arithmetic, Workers workers) {
    this.arithmetic = arithmetic;
    this.tiles = (Tiles<A>) Tiles.of(type);
    this.workers = workers;
  }

  HeapCode.Call prepare(Factors f) {
    int lanes = arithmetic.lanes();
    if (f.isDots() || f.transposed().isDots()) {
      return f.isDots() ? dots(f, 0) : dots(f.transposed(), 1);
    }
    HeapCode.Call dense =
        f.cost(lanes) <= f.transposed().cost(lanes) ? dense(f, 0) : dense(f.transposed(), 1);
    if (!SparseProduct.suits(f, lanes)) {
      return dense;
    }
    SparseProduct<A> sparse = new SparseProduct<>(f, arithmetic, tiles, workers);
    return (in, out) -> {
      if (sparse.pays(arithmetic.cast(in[0]))) {
        sparse.run(arithmetic.cast(in[0]), arithmetic.cast(in[1]), arithmetic.cast(out[0]));
      } else {
        dense.run(in, out);
      }
    };
  }

  private HeapCode.Call dense(Factors f, int left) {
    int length = DenseProduct.scratchLength(f, arithmetic.lanes());
    DenseProduct<A> product =
        new DenseProduct<>(
            f,
            arithmetic,
            tiles,
            workers,
            part ->
                scratch.computeIfAbsent(List.of(part, length), key -> arithmetic.allocate(length)));
    return (in, out) ->
        product.run(
            arithmetic.cast(in[left]), arithmetic.cast(in[1 - left]), arithmetic.cast(out[0]));
  }

  private HeapCode.Call dots(Factors f, int left) {
    List<Workers.Range> parts =
        workers.split(
            f.matrices() * f.rows(), 1, DenseProduct.LEAST_PER_THREAD * Tiles.WIDE / f.depth());
    return (in, out) ->
        workers.run(
            parts,
            part -> {
              A sums = arithmetic.allocate(arithmetic.lanes());
              for (int row = part.from(); row < part.to(); row++) {
                tiles.dot(
                    arithmetic.cast(in[left]),
                    row * f.depth(),
                    arithmetic.cast(in[1 - left]),
                    row / f.rows() * f.depth(),
                    f.depth(),
                    arithmetic.cast(out[0]),
                    row,
                    sums);
              }
            });
  }
}
