package org.neboa.domain.internal.frameworks.gaussian;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.internal.codecs.Scales;
import org.neboa.domain.internal.math.MatrixEntries;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Batches;
import org.neboa.domain.internal.rows.RowGroups;

/** A mixture's components, factorised, and the tensor arithmetic that scoring and EM share. */
public final class GaussianMixture {
  public final int count;
  public final int columns;
  public final boolean isFull;
  final Array means;
  final List<Gaussian> each;

  /** The mixture's own centre and spread, from which rows are measured before any cast. */
  public final Scales scales;

  final Array weights;

  /** From {@code weights[K]}, {@code means[K,D]} and {@code covariances}: [K,D,D], [K,D] or [K]. */
  public GaussianMixture(Named<Array> parameters) {
    this.weights = parameters.get("weights");
    this.means = parameters.get("means");
    this.count = means.shape().extent(0);
    this.columns = means.shape().extent(1);
    Array covariances = parameters.get("covariances");
    int D = columns;
    int rank = covariances.shape().rank();
    this.isFull = rank == 3;
    MatrixEntries variance =
        (k, i) -> covariances.get(isFull ? (k * D + i) * D + i : rank == 2 ? k * D + i : k);
    IntFunction<Gaussian> full =
        k -> Gaussian.correlated(D, (i, j) -> covariances.get((k * D + i) * D + j));
    IntFunction<Gaussian> component =
        isFull ? full : k -> Gaussian.independent(Vectors.of(D, i -> variance.at(k, i)));
    this.each = Vectors.list(count, component);
    double[] centre = average((k, i) -> means.get(k * D + i));
    double[] spread =
        average((k, i) -> variance.at(k, i) + Math.pow(means.get(k * D + i) - centre[i], 2));
    this.scales = new Scales(centre, Arrays.stream(spread).map(Math::sqrt).toArray());
  }

  /** What {@link #logJoint} takes as parameters. */
  public Named<Array> tensors() {
    Array centred =
        Vectors.matrix(count, columns, (k, i) -> means.get(k * columns + i) - scales.centre(i));
    Array whitening = Vectors.ofRows(count, k -> each.get(k).whitening());
    MatrixEntries logPeaks =
        (k, only) -> Math.log(Math.max(Double.MIN_VALUE, weights.get(k))) + each.get(k).logPeak();
    return Named.of("means", centred.reshape(Shape.of(count, columns, 1)))
        .with("whitening", whitening.reshape(Shape.of(count, columns, isFull ? columns : 1)))
        .with("log-peaks", Vectors.matrix(count, 1, logPeaks));
  }

  /**
   * Each row less each mean, as {@code [K,D,n]}: with the rows last, they fill whole vectors
   * however few the columns are. Rows with blanks arrive so, completed.
   */
  public static Tensor deviations(Named<Tensor> p, Named<Tensor> in) {
    return in.has("completed")
        ? in.get("completed").permute(0, 2, 1)
        : in.get("rows").transpose().minus(p.get("means"));
  }

  /** {@code log f(the known cells, k)}, as {@code [K,n]}. */
  public static Tensor logJoint(Named<Tensor> p, Named<Tensor> in, Tensor d) {
    Tensor whitening = p.get("whitening");
    Tensor z = whitening.extent(2) == 1 ? d.times(whitening) : whitening.matmul(d, true, false);
    Tensor joint = z.times(z).sum(1).times(-0.5).plus(p.get("log-peaks"));
    return in.has("completed") ? joint.minus(in.get("blank-peaks")) : joint;
  }

  private double[] average(MatrixEntries entries) {
    return Vectors.of(columns, i -> Vectors.sum(count, k -> weights.get(k) * entries.at(k, i)));
  }

  public BlankCompletion completion(DType type) {
    return new BlankCompletion(type);
  }

  /** Prepares batches for the mixture, completing each row with blanks once for every component. */
  public final class BlankCompletion {
    /** The conditionals, kept by pattern of blanks, are cleared at this many numbers. */
    private static final long MOST_KEPT = 1 << 24;

    /** A batch for the backend, with each component's conditional for each row that has blanks. */
    public record Prepared(Named<Array> inputs, List<List<Gaussian.Conditional>> conditionals) {}

    private final DType type;
    private final Map<BitSet, List<Gaussian.Conditional>> patterns = new HashMap<>();
    private long kept;

    private BlankCompletion(DType type) {
      this.type = type;
    }

    /** Centred rows, with NaN for their blanks. */
    public Array encode(Table rows, int[] indices) {
      int D = columns;
      Array.Builder values = new Array.Builder(DType.FLOAT64, Shape.of(indices.length, D));
      for (int r = 0; r < indices.length; r++) {
        for (int i = 0; i < D; i++) {
          values.set(r * D + i, scales.centred(rows.get(indices[r], i), i, type));
        }
      }
      return values.build();
    }

    public Prepared prepare(Batches.Batch batch) {
      int n = batch.size();
      if (batch.rows().isFinite()) {
        return new Prepared(
            Named.of("rows", batch.rows().cast(type)), Collections.nCopies(n, List.of()));
      }
      int K = count;
      int D = columns;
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
                Double.isNaN(cell) ? 0 : cell - (means.get(k * D + i) - scales.centre(i));
          }
          if (!own.isEmpty()) {
            own.get(k).complete(d, (k * n + r) * D);
            peaks[k * n + r] = own.get(k).logPeak;
          }
        }
      }
      Named<Array> inputs =
          Named.of("completed", Array.of(Shape.of(K, n, D), d))
              .with("blank-peaks", Array.of(Shape.of(K, n), peaks));
      return new Prepared(inputs.map(array -> array.cast(type)), conditionals);
    }

    private synchronized List<Gaussian.Conditional> conditionals(BitSet blanks) {
      if (kept > MOST_KEPT && !patterns.containsKey(blanks)) {
        patterns.clear();
        kept = 0;
      }
      return blanks.isEmpty() ? List.of() : patterns.computeIfAbsent(blanks, this::factorised);
    }

    private List<Gaussian.Conditional> factorised(BitSet blanks) {
      int[] open = blanks.stream().toArray();
      kept += count * (16 + (long) open.length * open.length);
      return each.stream().map(component -> component.new Conditional(open)).toList();
    }
  }
}
