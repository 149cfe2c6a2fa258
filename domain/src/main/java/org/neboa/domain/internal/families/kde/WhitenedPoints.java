package org.neboa.domain.internal.families.kde;

import static org.neboa.api.tensor.DType.FLOAT64;

import com.google.common.primitives.Doubles;
import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import org.neboa.api.InputException;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.domain.internal.codecs.Scales;
import org.neboa.domain.internal.math.Covariance;
import org.neboa.domain.internal.math.MatrixEntries;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Batches;

/**
 * The training points, centred and in units of the bandwidth, for one pattern of blanks. The known
 * columns come first, so that under a triangular factor their coordinates do not depend on the
 * blank ones.
 */
final class WhitenedPoints {
  /** A batch of rows meets this many points at a time, so memory does not grow with the data. */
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
  final List<Named<Array>> blocks = new ArrayList<>();

  private final Scales scales;
  private final int[] order;
  private final double[][] lower;

  WhitenedPoints(Array points, Scales scales, Array H, BitSet blank, int[] ids) {
    int D = H.shape().extent(0);
    int n = points.shape().extent(0);
    this.scales = scales;
    this.order = Ints.concat(Vectors.where(D, i -> !blank.get(i)), blank.stream().toArray());
    this.blanks = blank.cardinality();
    this.known = D - blanks;
    MatrixEntries square =
        (i, j) -> Vectors.sum(D, k -> H.get(order[i] * D + k) * H.get(order[j] * D + k));
    String singular = "the bandwidth is singular, or too small or large to square";
    this.lower = Covariance.of(D, square).orElseThrow(() -> new InputException(singular)).lower();
    this.logVolume = Vectors.sum(known, i -> Math.log(lower[i][i]));
    double[][] rows = new double[n][];
    Arrays.setAll(rows, r -> of(Vectors.row(points, r), D, FLOAT64));
    this.reach = Doubles.max(Vectors.of(n, r -> Vectors.sum(D, i -> rows[r][i] * rows[r][i])));
    int size = Math.min(BLOCK, n);
    for (int next = 0; next < n; next += size) {
      int first = next;
      IntUnaryOperator at = r -> Math.min(first + r, n - 1);
      double[] own = Vectors.of(size, r -> ids.length == 0 ? 0 : ids[at.applyAsInt(r)]);
      blocks.add(
          Named.of("points", Vectors.ofRows(size, r -> rows[at.applyAsInt(r)]))
              .with("weights", Vectors.matrix(size, 1, (r, only) -> first + r < n ? 1 : 0))
              .with("ids", Array.vector(own)));
    }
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
        Vectors.ofRows(indices.length, r -> of(rows.row(indices[r]), known, type)).cast(type);
  }

  /** The blocks' points and weights, with the block as their first axis. */
  Named<Array> stacked() {
    Function<String, Array> all =
        name -> {
          Shape one = blocks.get(0).get(name).shape();
          return Vectors.ofRows(blocks.size(), b -> blocks.get(b).get(name).toDoubles())
              .reshape(Shape.of(blocks.size(), one.extent(0), one.extent(1)));
        };
    return Named.of("points", all.apply("points")).with("weights", all.apply("weights"));
  }

  double[] point(int index) {
    return Vectors.row(blocks.get(index / BLOCK).get("points"), index % BLOCK);
  }
}
