package org.neboa.domain.internal.families.kde;

import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.neboa.api.InputException;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.domain.internal.codecs.Scales;
import org.neboa.domain.internal.math.Covariance;
import org.neboa.domain.internal.rows.Batches;

/**
 * The training points, centred and in units of the bandwidth, for one pattern of blanks. The known
 * columns come first, so that under a triangular factor their coordinates do not depend on the
 * blank ones.
 */
final class WhitenedPoints {
  /**
   * Points are compared with a batch of rows this many at a time, so that memory does not grow with
   * the data.
   */
  private static final int BLOCK = 512;

  final int known;
  final int blanks;

  /** The log-determinant of the known columns' bandwidth. */
  final double logVolume;

  /** The largest squared length of any point. */
  final double reach;

  /**
   * Each has {@code points[B,D]}; {@code weights[B,1]}, which is 0 for the padding of the last
   * block; and {@code ids[B]}, which duplicate points share.
   */
  final List<Named<Array>> blocks;

  private final Scales scales;
  private final int[] order;
  private final double[][] lower;

  WhitenedPoints(Array points, Scales scales, Array H, BitSet blank, int[] ids) {
    int D = H.shape().extent(0);
    int n = points.shape().extent(0);
    this.scales = scales;
    this.order =
        IntStream.concat(IntStream.range(0, D).filter(i -> !blank.get(i)), blank.stream())
            .toArray();
    this.blanks = blank.cardinality();
    this.known = D - blanks;
    this.lower =
        Covariance.of(
                D,
                (i, j) ->
                    IntStream.range(0, D)
                        .mapToDouble(k -> H.get(order[i] * D + k) * H.get(order[j] * D + k))
                        .sum())
            .orElseThrow(
                () ->
                    new InputException(
                        "the bandwidth is singular, or too small or large to square"))
            .lower();
    this.logVolume = IntStream.range(0, known).mapToDouble(i -> Math.log(lower[i][i])).sum();
    double[] all = points.toDoubles();
    List<double[]> rows =
        IntStream.range(0, n)
            .mapToObj(r -> of(Arrays.copyOfRange(all, r * D, (r + 1) * D), D, FLOAT64))
            .toList();
    this.reach =
        rows.stream()
            .mapToDouble(row -> Arrays.stream(row).map(w -> w * w).sum())
            .max()
            .orElseThrow();
    int size = Math.min(BLOCK, n);
    this.blocks =
        IntStream.iterate(0, first -> first < n, first -> first + size)
            .mapToObj(
                first -> {
                  int[] own =
                      IntStream.range(first, first + size).map(r -> Math.min(r, n - 1)).toArray();
                  return Named.of(
                          "points",
                          Array.of(
                              Shape.of(size, D),
                              Arrays.stream(own)
                                  .mapToObj(rows::get)
                                  .flatMapToDouble(Arrays::stream)
                                  .toArray()))
                      .with(
                          "weights",
                          Array.of(
                              Shape.of(size, 1),
                              IntStream.range(first, first + size)
                                  .mapToDouble(r -> r < n ? 1 : 0)
                                  .toArray()))
                      .with(
                          "ids",
                          Array.vector(
                              Arrays.stream(own)
                                  .mapToDouble(r -> ids.length == 0 ? 0 : ids[r])
                                  .toArray()));
                })
            .toList();
  }

  /** A row's first coordinates, by forward substitution. */
  double[] of(double[] row, int count, DType type) {
    double[] w = new double[count];
    for (int i = 0; i < count; i++) {
      double rest = scales.centred(row[order[i]], order[i], type);
      for (int j = 0; j < i; j++) {
        rest -= lower[i][j] * w[j];
      }
      w[i] = rest / lower[i][i];
    }
    return w;
  }

  /** Fills a row's blanks from all its coordinates. */
  double[] fill(double[] row, double[] w) {
    for (int i = known; i < order.length; i++) {
      double offset = 0;
      for (int j = 0; j <= i; j++) {
        offset += lower[i][j] * w[j];
      }
      row[order[i]] = scales.centre(order[i]) + offset;
    }
    return row;
  }

  /** The known coordinates of some rows. */
  Batches.Encoder encoder(DType type) {
    return (rows, indices) ->
        Array.of(
                Shape.of(indices.length, known),
                Arrays.stream(indices)
                    .mapToObj(r -> of(rows.row(r), known, type))
                    .flatMapToDouble(Arrays::stream)
                    .toArray())
            .cast(type);
  }

  double[] point(int index) {
    Array block = blocks.get(index / BLOCK).get("points");
    return IntStream.range(0, order.length)
        .mapToDouble(i -> block.get(index % BLOCK * order.length + i))
        .toArray();
  }
}
