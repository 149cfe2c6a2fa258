package org.neboa.domain.internal.math;

import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.hipparchus.exception.MathIllegalArgumentException;
import org.hipparchus.linear.Array2DRowRealMatrix;
import org.hipparchus.linear.CholeskyDecomposition;
import org.hipparchus.linear.RealMatrix;
import org.neboa.api.Setting;
import org.neboa.api.tensor.Shape;

/** A positive definite matrix {@code L L'}, by its Cholesky factor L. */
public record Covariance(CholeskyDecomposition factors) {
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
        case FULL -> Vectors.of(D * D, cell -> matrix.at(cell / D, cell % D));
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

  /** A matrix is singular if earlier columns explain all but this share of a column's variance. */
  private static final double DEPENDENT = 1e-13;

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
      RealMatrix upper = factors.getLT();
      IntPredicate isFree = i -> Math.pow(upper.getEntry(i, i), 2) > DEPENDENT * matrix[i][i];
      boolean isRegular = IntStream.range(0, size).allMatch(isFree);
      return isRegular ? Optional.of(new Covariance(factors)) : Optional.empty();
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
    return Vectors.sum(upper.getRowDimension(), i -> Math.log(upper.getEntry(i, i)));
  }
}
