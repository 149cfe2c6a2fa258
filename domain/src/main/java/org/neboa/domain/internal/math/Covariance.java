package org.neboa.domain.internal.math;

import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.hipparchus.exception.MathIllegalArgumentException;
import org.hipparchus.linear.Array2DRowRealMatrix;
import org.hipparchus.linear.CholeskyDecomposition;
import org.hipparchus.linear.RealMatrix;
import org.neboa.api.Setting;
import org.neboa.api.tensor.Shape;

/** A positive definite matrix {@code L L'}, by its Cholesky factor L. */
public final class Covariance {
  /** The forms that a covariance may be restricted to. */
  public enum Form {
    FULL,
    DIAGONAL,
    /** One variance for all columns, in their own units. */
    SPHERICAL;

    /** The shape of K covariances of D columns. */
    public Shape shape(int K, int D) {
      return this == FULL ? Shape.of(K, D, D) : this == DIAGONAL ? Shape.of(K, D) : Shape.of(K);
    }

    /** What this form keeps of a matrix: all of it, its diagonal, or the diagonal's mean. */
    public double[] entries(int D, MatrixEntries matrix) {
      DoubleStream diagonal = IntStream.range(0, D).mapToDouble(i -> matrix.at(i, i));
      return switch (this) {
        case FULL ->
            IntStream.range(0, D * D).mapToDouble(cell -> matrix.at(cell / D, cell % D)).toArray();
        case DIAGONAL -> diagonal.toArray();
        case SPHERICAL -> diagonal.average().stream().toArray();
      };
    }
  }

  public static final Setting<Form> FORM =
      Setting.choice("covariance", List.of(Form.values()), "the form of the covariance")
          .byDefault(Form.FULL);

  /** A full matrix past this many columns takes minutes to factorise. */
  public static final int MOST_FULL_COLUMNS = 2000;

  /**
   * A matrix counts as singular if the earlier columns explain all but this share of a column's
   * variance.
   */
  private static final double DEPENDENT = 1e-13;

  private final CholeskyDecomposition factors;

  private Covariance(CholeskyDecomposition factors) {
    this.factors = factors;
  }

  /** The matrix with these entries on and below its diagonal, if it is positive definite. */
  public static Optional<Covariance> of(int size, MatrixEntries entries) {
    double[][] matrix = new double[size][size];
    for (int i = 0; i < size; i++) {
      for (int j = 0; j <= i; j++) {
        matrix[i][j] = entries.at(i, j);
        matrix[j][i] = matrix[i][j];
      }
    }
    try {
      CholeskyDecomposition factors =
          new CholeskyDecomposition(new Array2DRowRealMatrix(matrix, false), 0, 0);
      return Optional.of(new Covariance(factors))
          .filter(
              found ->
                  IntStream.range(0, size)
                      .allMatch(
                          i ->
                              Math.pow(factors.getLT().getEntry(i, i), 2)
                                  > DEPENDENT * matrix[i][i]));
    } catch (MathIllegalArgumentException notPositive) {
      return Optional.empty();
    }
  }

  /** L, which turns standard normal draws into draws of this covariance. */
  public double[][] lower() {
    return factors.getL().getData();
  }

  /** The inverse of L', so that a row times it has the identity as its covariance. */
  public double[][] whitening() {
    return factors.getSolver().solve(factors.getL()).getData();
  }

  public double[][] inverse() {
    return factors.getSolver().getInverse().getData();
  }

  /** Half the log of the determinant. */
  public double logVolume() {
    RealMatrix upper = factors.getLT();
    return IntStream.range(0, upper.getRowDimension())
        .mapToDouble(i -> Math.log(upper.getEntry(i, i)))
        .sum();
  }
}
