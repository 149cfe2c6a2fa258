package org.neboa.domain.testing;

import java.util.List;
import java.util.stream.IntStream;
import org.neboa.api.Column;
import org.neboa.api.Table;

/**
 * Rows that cover all of a table's mass: every state, every integer within reach, and for a real
 * column the midpoints of a fine partition. Fine cells pool into coarse ones for counting draws.
 */
public final class Grid {
  private static final int COARSE = 12;
  private static final int FINE_PER_COARSE = 10;

  private record Line(double first, double step, int count, int pooled) {
    int coarseCount() {
      return count / pooled;
    }

    int coarse(double value) {
      return Math.max(0, Math.min(count - 1, (int) Math.floor((value - first) / step + 0.5)))
          / pooled;
    }
  }

  private final List<Line> lines;
  private final Table rows;

  public Grid(Table data) {
    this.lines = IntStream.range(0, data.width()).mapToObj(i -> line(data, i)).toList();
    Table.Builder builder = new Table.Builder(data.schema());
    for (int index = 0;
        index < lines.stream().mapToInt(Line::count).reduce(1, Math::multiplyExact);
        index++) {
      double[] row = new double[lines.size()];
      for (int i = 0, rest = index; i < row.length; rest /= lines.get(i++).count()) {
        row[i] = lines.get(i).first() + rest % lines.get(i).count() * lines.get(i).step();
      }
      builder.add(row);
    }
    this.rows = builder.build();
  }

  /** The first column changes fastest. */
  public Table rows() {
    return rows;
  }

  /** The width that a grid value of this column stands for. */
  public double step(int column) {
    return lines.get(column).step();
  }

  public double volume() {
    return lines.stream().mapToDouble(Line::step).reduce(1, (a, b) -> a * b);
  }

  /** How closely a sum over the grid gives the whole mass. */
  public double tolerance() {
    return rows.schema().columns().stream().allMatch(Column::hasStates) ? 1e-9 : 2e-3;
  }

  public int coarseCells() {
    return lines.stream().mapToInt(Line::coarseCount).reduce(1, Math::multiplyExact);
  }

  public int coarseCell(double[] row) {
    int cell = 0;
    for (int i = row.length - 1; i >= 0; i--) {
      cell = cell * lines.get(i).coarseCount() + lines.get(i).coarse(row[i]);
    }
    return cell;
  }

  /** Numbers reach as far again to each side as the data's whole range. */
  private static Line line(Table data, int index) {
    Column column = data.schema().columns().get(index);
    if (column.hasStates()) {
      return new Line(0, 1, column.states(), 1);
    }
    double low = Math.floor(data.known(index).min().orElseThrow());
    double span = Math.ceil(data.known(index).max().orElseThrow()) - low;
    if (column.type() == Column.Type.INTEGER) {
      return new Line(low - 2 * span, 1, (int) (5 * span), 1);
    }
    double step = 3 * span / (COARSE * FINE_PER_COARSE);
    return new Line(low - span + step / 2, step, COARSE * FINE_PER_COARSE, FINE_PER_COARSE);
  }
}
