package org.neboa.domain.internal.inference.networks;

import static org.neboa.api.tensor.DType.FLOAT64;
import static org.neboa.api.tensor.DType.INT64;

import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;

/**
 * Entries of the factors' tables, which lie end to end in one vector. For states {@code x[V,C]} in
 * C chains, entry i is at {@code base_i + sum_j stride_ij x[variable_ij]}.
 */
final class FactorLookups {
  /** One entry to look up. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Lookup(int base, int[] variables, int[] strides) {}

  private final int count;
  private final int longest;
  private final Array bases;
  private final Array variables;
  private final Array strides;

  /** Shorter lists of variables are padded with a stride of 0. */
  FactorLookups(List<Lookup> all) {
    this.count = all.size();
    this.longest =
        Math.max(1, all.stream().mapToInt(one -> one.variables.length).max().orElseThrow());
    this.bases = Array.of(Shape.of(count, 1), all.stream().mapToDouble(one -> one.base).toArray());
    Function<Function<Lookup, int[]>, Array> padded =
        part ->
            Array.indices(
                IntStream.range(0, longest * count)
                    .map(
                        cell ->
                            cell / count < part.apply(all.get(cell % count)).length
                                ? part.apply(all.get(cell % count))[cell / count]
                                : 0)
                    .toArray());
    this.variables = padded.apply(one -> one.variables);
    this.strides =
        padded.apply(one -> one.strides).cast(FLOAT64).reshape(Shape.of(longest * count, 1));
  }

  /** Each entry's index in each chain, as {@code [I,C]}. */
  Tensor indices(Tensor x) {
    Tensor terms = x.gather(Tensor.constant(variables)).times(Tensor.constant(strides));
    int chains = x.extent(1);
    return (longest == 1
            ? terms
            : terms.reshape(longest, count * chains).sum(0).reshape(count, chains))
        .plus(Tensor.constant(bases));
  }

  /** A vector's values at some indices, in their shape. */
  static Tensor at(Tensor values, Tensor indices) {
    return values
        .gather(indices.reshape(indices.shape().size()).cast(INT64))
        .reshape(indices.shape());
  }
}
