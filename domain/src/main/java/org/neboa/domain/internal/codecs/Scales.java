package org.neboa.domain.internal.codecs;

import static org.neboa.api.tensor.DType.FLOAT32;

import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.Kind;
import org.neboa.api.Setting;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Refuse;
import org.neboa.domain.internal.rows.RowGroups;

/**
 * Each column's mean and standard deviation. Cells are centred in float64, before any cast can
 * round them.
 */
public final class Scales {
  /** A floor under a mixture's components, which would otherwise shrink onto repeated values. */
  public static final Setting<Double> MIN_SCALE =
      Setting.nonNegative(
          "min-scale", "a floor under a normal's scale, in its column's standard deviations");

  /** The scale of a constant column, as a share of its value. */
  private static final double CONSTANT_SPREAD = 1e-3;

  /** A scale beyond this, or below its inverse, would overflow or underflow in the models. */
  private static final double WIDEST = 1e80;

  private final double[] centre;
  private final double[] scale;

  public Scales(double[] centre, double[] scale) {
    this.centre = centre.clone();
    this.scale = scale.clone();
  }

  public static Scales of(Table rows) {
    return of(rows, row -> 1);
  }

  /**
   * Weighted means and standard deviations. An integer column's centre is rounded, and a column of
   * labels gets 0 and 1.
   */
  public static Scales of(Table rows, IntToDoubleFunction weight) {
    double[] centre = new double[rows.width()];
    double[] scale = new double[rows.width()];
    for (int i = 0; i < centre.length; i++) {
      Column column = rows.schema().columns().get(i);
      if (column.hasStates()) {
        scale[i] = 1;
        continue;
      }
      Mean over = new Mean(rows, i, weight);
      double some = rows.known(i).findFirst().orElse(0);
      double mean = some + over.of(value -> value - some);
      double deviation = Math.sqrt(over.of(value -> (value - mean) * (value - mean)));
      double spread = rows.known(i).allMatch(value -> value == some) ? ofConstant(some) : deviation;
      if (!(spread <= WIDEST && spread >= 1 / WIDEST)) {
        String limits =
            "the spread of the column %s is outside the limits of 1e-80 to 1e80; rescale it";
        throw new InputException(limits.formatted(Messages.quoted(column.name())));
      }
      centre[i] = column.type() == Column.Type.INTEGER ? Math.rint(mean) : mean;
      scale[i] = column.type() == Column.Type.INTEGER ? Math.max(0.5, deviation) : spread;
    }
    return new Scales(centre, scale);
  }

  /**
   * These scales, with a column's taken from {@code all} where they are over twice as wide there. A
   * rare value that was held out would otherwise lie millions of standard deviations away.
   */
  public Scales covering(Scales all) {
    IntFunction<Scales> source = i -> all.scale[i] > 2 * scale[i] ? all : this;
    double[] centres = Vectors.of(scale.length, i -> source.apply(i).centre[i]);
    return new Scales(centres, Vectors.of(scale.length, i -> source.apply(i).scale[i]));
  }

  /** The scale of a column that has one value throughout. */
  public static double ofConstant(double value) {
    return CONSTANT_SPREAD * (value == 0 ? 1 : Math.abs(value));
  }

  public static Scales restore(Snapshot snapshot) {
    Shape shape = Shape.of(snapshot.schema().width());
    double[] scale = snapshot.array("scale", shape).toDoubles();
    Refuse.when(Arrays.stream(scale).anyMatch(x -> x <= 0), "the array 'scale' must be positive");
    return new Scales(snapshot.array("centre", shape).toDoubles(), scale);
  }

  public Named<Array> toArrays() {
    return Named.of("centre", Array.vector(centre)).with("scale", Array.vector(scale));
  }

  public double centre(int column) {
    return centre[column];
  }

  public double scale(int column) {
    return scale[column];
  }

  /** The same centres, with every spread multiplied. */
  public Scales times(double factor) {
    return new Scales(centre, Arrays.stream(scale).map(x -> x * factor).toArray());
  }

  /** A cell less its centre, clamped so that its square still fits the type. NaN stays NaN. */
  public double centred(double value, int column, DType type) {
    double farthest = farthest(column, type);
    return Vectors.clamp(value - centre[column], -farthest, farthest);
  }

  /** The kind of a row's score, which is only approximate if {@link #centred} clamps a cell. */
  public Kind kindOfScore(double[] row, DType type) {
    for (int i = 0; i < row.length; i++) {
      if (Math.abs(row[i] - centre[i]) > farthest(i, type)) {
        return Kind.APPROXIMATE;
      }
    }
    return Kind.EXACT;
  }

  private double farthest(int column, DType type) {
    return scale[column] * (type == FLOAT32 ? 1e12 : 1e60);
  }

  /** Real rows, in standard deviations from their centres. */
  public Table standardised(Table rows, DType type) {
    return RowGroups.edited(
        rows, (row, r) -> Arrays.setAll(row, i -> centred(row[i], i, type) / scale[i]));
  }

  /** The log-Jacobian: what standardising adds to the log-density of a complete row. */
  public double logVolume() {
    return Arrays.stream(scale).map(Math::log).sum();
  }

  /** Weighted means over a column's known cells, which keep nothing for each row. */
  private record Mean(Table rows, int column, IntToDoubleFunction weight, double total) {
    Mean(Table rows, int column, IntToDoubleFunction weight) {
      this(rows, column, weight, known(rows, column).mapToDouble(weight).sum());
    }

    double of(DoubleUnaryOperator term) {
      IntToDoubleFunction share =
          r -> weight.applyAsDouble(r) / total * term.applyAsDouble(rows.get(r, column));
      return total == 0 ? 0 : known(rows, column).mapToDouble(share).sum();
    }

    private static IntStream known(Table rows, int column) {
      return IntStream.range(0, rows.rows()).filter(row -> !Double.isNaN(rows.get(row, column)));
    }
  }
}
