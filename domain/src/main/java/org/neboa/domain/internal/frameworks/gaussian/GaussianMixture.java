package org.neboa.domain.internal.frameworks.gaussian;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.internal.codecs.Scales;
import org.neboa.domain.internal.math.Matrices;
import org.neboa.domain.internal.math.MatrixEntries;
import org.neboa.domain.internal.math.Vectors;

/** A mixture's components, factorised, and the tensor arithmetic that scoring and EM share. */
public final class GaussianMixture {
  public final int count;
  public final int columns;
  public final boolean isFull;
  final Array means;
  final List<Gaussian> each;

  /** The mixture's own centre and spread, from which rows are measured before any cast. */
  public final Scales scales;

  private final Array weights;

  /**
   * From {@code weights[K]}, {@code means[K,D]} and {@code covariances}, which are [K,D,D], [K,D]
   * or [K].
   */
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
    IntFunction<Gaussian> component =
        k ->
            isFull
                ? Gaussian.correlated(D, (i, j) -> covariances.get((k * D + i) * D + j))
                : Gaussian.independent(Vectors.of(D, i -> variance.at(k, i)));
    this.each = IntStream.range(0, count).mapToObj(component).toList();
    double[] centre = average((k, i) -> means.get(k * D + i));
    double[] spread =
        average((k, i) -> variance.at(k, i) + Math.pow(means.get(k * D + i) - centre[i], 2));
    this.scales = new Scales(centre, Arrays.stream(spread).map(Math::sqrt).toArray());
  }

  /** What {@link #logJoint} takes as parameters. */
  public Named<Array> tensors() {
    Array centred =
        Matrices.of(count, columns, (k, i) -> means.get(k * columns + i) - scales.centre(i));
    Array whitening = Matrices.ofRows(count, k -> each.get(k).whitening);
    MatrixEntries logPeaks =
        (k, only) -> Math.log(Math.max(Double.MIN_VALUE, weights.get(k))) + each.get(k).logPeak;
    return Named.of("means", centred.reshape(Shape.of(count, columns, 1)))
        .with("whitening", whitening.reshape(Shape.of(count, columns, isFull ? columns : 1)))
        .with("log-peaks", Matrices.of(count, 1, logPeaks));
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

  private double[] average(MatrixEntries ofComponentAndColumn) {
    return Vectors.of(
        columns, i -> Vectors.sum(count, k -> weights.get(k) * ofComponentAndColumn.at(k, i)));
  }
}
