package org.neboa.domain.internal.frameworks.gaussian;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.domain.internal.rows.Batches;
import org.neboa.domain.internal.rows.RowGroups;

/** Prepares batches for a mixture, completing each row with blanks once for every component. */
public final class BlankCompletion {
  /**
   * The cache of conditionals, by pattern of blanks, is cleared when it holds more numbers than
   * this.
   */
  private static final long MOST_KEPT = 1 << 24;

  /**
   * A batch as the backend takes it.
   *
   * @param conditionals for each row, each component's; none for a complete row
   */
  public record Prepared(Named<Array> inputs, List<List<Gaussian.Conditional>> conditionals) {}

  private final GaussianMixture mixture;
  private final DType type;
  private final Map<BitSet, List<Gaussian.Conditional>> patterns = new HashMap<>();
  private long kept;

  public BlankCompletion(GaussianMixture mixture, DType type) {
    this.mixture = mixture;
    this.type = type;
  }

  /** Centred rows, with NaN for their blanks. */
  public Array encode(Table rows, int[] indices) {
    int D = mixture.columns;
    double[] values = new double[indices.length * D];
    for (int r = 0; r < indices.length; r++) {
      for (int i = 0; i < D; i++) {
        values[r * D + i] = mixture.scales.centred(rows.get(indices[r], i), i, type);
      }
    }
    return Array.of(Shape.of(indices.length, D), values);
  }

  public Prepared prepare(Batches.Batch batch) {
    int n = batch.size();
    if (batch.rows().isFinite()) {
      return new Prepared(
          Named.of("rows", batch.rows().cast(type)), Collections.nCopies(n, List.of()));
    }
    int K = mixture.count;
    int D = mixture.columns;
    double[] x = batch.rows().toDoubles();
    double[] d = new double[Shape.of(K, n, D).size()];
    double[] peaks = new double[K * n];
    List<List<Gaussian.Conditional>> conditionals = new ArrayList<>();
    for (int r = 0; r < n; r++) {
      List<Gaussian.Conditional> own =
          conditionals(RowGroups.blanks(Arrays.copyOfRange(x, r * D, (r + 1) * D)));
      conditionals.add(own);
      for (int k = 0; k < K; k++) {
        for (int i = 0; i < D; i++) {
          double cell = x[r * D + i];
          d[(k * n + r) * D + i] =
              Double.isNaN(cell)
                  ? 0
                  : cell - (mixture.means.get(k * D + i) - mixture.scales.centre(i));
        }
        if (!own.isEmpty()) {
          own.get(k).complete(d, (k * n + r) * D);
          peaks[k * n + r] = own.get(k).logPeak;
        }
      }
    }
    return new Prepared(
        Named.of("completed", Array.of(Shape.of(K, n, D), d))
            .with("blank-peaks", Array.of(Shape.of(K, n), peaks))
            .map(array -> array.cast(type)),
        conditionals);
  }

  private synchronized List<Gaussian.Conditional> conditionals(BitSet blanks) {
    if (kept > MOST_KEPT && !patterns.containsKey(blanks)) {
      patterns.clear();
      kept = 0;
    }
    return blanks.isEmpty() ? List.of() : patterns.computeIfAbsent(blanks, this::factorised);
  }

  private List<Gaussian.Conditional> factorised(BitSet blanks) {
    int[] columns = blanks.stream().toArray();
    kept += mixture.count * (16 + (long) columns.length * columns.length);
    return mixture.each.stream().map(component -> component.of(columns)).toList();
  }
}
