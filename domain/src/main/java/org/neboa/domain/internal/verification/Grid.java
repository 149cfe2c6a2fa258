package org.neboa.domain.internal.verification;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.neboa.api.Column;
import org.neboa.api.Schema;
import org.neboa.api.Scores;
import org.neboa.api.Table;
import org.neboa.api.tensor.Randomness;

/**
 * Rows that cover all of a table's mass: every state, every integer within reach, and for a real
 * column the midpoints of a fine partition.
 */
public final class Grid {
  private static final int REAL_STEPS = 120;

  /** One column's values. */
  public record Axis(double first, double step, int count) {
    /** The index of the nearest value. */
    public int indexOf(double value) {
      return Math.max(0, Math.min(count - 1, (int) Math.floor((value - first) / step + 0.5)));
    }
  }

  private final List<Axis> axes = new ArrayList<>();
  private final Table rows;

  /** Numbers reach as far again to each side as the data's range, and integers twice as far. */
  public Grid(Table data) {
    this(data.schema(), column -> around(data, data.schema().indexOf(column.name())));
  }

  /** With an axis for each column of numbers. */
  Grid(Schema schema, Function<Column, Axis> ofNumbers) {

    for (Column column : schema.columns()) {
      axes.add(column.hasStates() ? new Axis(0, 1, column.states()) : ofNumbers.apply(column));
    }
    int points = axes.stream().mapToInt(Axis::count).reduce(1, Math::multiplyExact);
    Table.Builder builder = new Table.Builder(schema);
    for (int point = 0; point < points; point++) {
      double[] row = new double[axes.size()];
      for (int i = 0, rest = point; i < row.length; rest /= axes.get(i++).count()) {
        row[i] = axes.get(i).first() + rest % axes.get(i).count() * axes.get(i).step();
      }
      builder.add(row);
    }
    this.rows = builder.build();
  }

  /** The first column changes fastest. */
  public Table rows() {
    return rows;
  }

  /** Each real at a random place in its cell, so that a histogram's edges cannot bias a sum. */
  Table jittered(Randomness randomness) {
    Table.Builder moved = new Table.Builder(rows.schema());
    for (int r = 0; r < rows.rows(); r++) {
      double[] row = rows.row(r);
      double[] u = randomness.branch(r).uniforms(row.length);
      for (int i = 0; i < row.length; i++) {
        boolean isReal = rows.schema().columns().get(i).type() == Column.Type.REAL;
        row[i] += isReal ? (u[i] - 0.5) * axis(i).step() : 0;
      }
      moved.add(row);
    }
    return moved.build();
  }

  public Axis axis(int column) {
    return axes.get(column);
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

  private static Axis around(Table data, int column) {
    double low = Math.floor(data.known(column).min().orElseThrow());
    double span = Math.ceil(data.known(column).max().orElseThrow()) - low;
    double step = 3 * span / REAL_STEPS;
    return data.schema().columns().get(column).type() == Column.Type.INTEGER
        ? new Axis(low - 2 * span, 1, (int) (5 * span))
        : new Axis(low - span + step / 2, step, REAL_STEPS);
  }
}
