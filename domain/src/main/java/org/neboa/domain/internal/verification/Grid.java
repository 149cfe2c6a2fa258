package org.neboa.domain.internal.verification;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.neboa.api.Column;
import org.neboa.api.Schema;
import org.neboa.api.Scores;
import org.neboa.api.Table;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.internal.rows.RowGroups;

/**
 * Rows that cover all of a table's mass: every state, every integer within reach, and for a real
 * column the midpoints of a fine partition.
 */
public record Grid(List<Axis> axes, Table rows) {
  /** One column's values. */
  public record Axis(double first, double step, int count) {}

  /** With an axis for each column of numbers. The first column changes fastest. */
  public static Grid of(Schema schema, Function<Column, Axis> ofNumbers) {
    Function<Column, Axis> axis =
        own -> own.hasStates() ? new Axis(0, 1, own.states()) : ofNumbers.apply(own);
    List<Axis> axes = schema.columns().stream().map(axis).toList();
    int points = axes.stream().mapToInt(Axis::count).reduce(1, Math::multiplyExact);
    return new Grid(axes, RowGroups.generated(schema, points, index -> point(axes, index)));
  }

  private static double[] point(List<Axis> axes, int index) {
    double[] row = new double[axes.size()];
    for (int i = 0, rest = index; i < row.length; rest /= axes.get(i++).count()) {
      row[i] = axes.get(i).first() + rest % axes.get(i).count() * axes.get(i).step();
    }
    return row;
  }

  /** Each real at a random place in its cell, so that a histogram's edges cannot bias a sum. */
  Table jittered(Randomness randomness) {
    return RowGroups.edited(
        rows,
        (row, r) -> {
          double[] u = randomness.branch(r).uniforms(row.length);
          for (int i = 0; i < row.length; i++) {
            boolean isReal = rows.schema().columns().get(i).type() == Column.Type.REAL;
            row[i] += isReal ? (u[i] - 0.5) * axes.get(i).step() : 0;
          }
        });
  }

  /** The probability that each row stands for. */
  public double[] masses(Scores scores) {
    double volume = axes.stream().mapToDouble(Axis::step).reduce(1, (a, b) -> a * b);
    return Arrays.stream(scores.logDensities()).map(score -> Math.exp(score) * volume).toArray();
  }

  /** How closely the masses sum to the whole: but for rounding over states, and else as given. */
  public double tolerance(double overNumbers) {
    return rows.schema().columns().stream().allMatch(Column::hasStates) ? 1e-9 : overNumbers;
  }
}
