package org.neboa.internal.report;

import com.google.common.primitives.Doubles;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.hipparchus.stat.descriptive.rank.Percentile;
import org.neboa.api.Column;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Shape;

/** Matrices of grey levels from 0 to 1, with a row for each image. */
public final class Pixels {
  /** The percentage of the cells that is black, and that is white, at least. */
  private static final double TAIL = 0.5;

  private Pixels() {}

  /** Each filter divided by its largest magnitude. If any weight is negative, 0 is mid-grey. */
  public static Array ofFilters(Array filters, int count) {
    int width = filters.shape().extent(1);
    double[] weights = filters.toDoubles();
    boolean signed = Arrays.stream(weights).anyMatch(weight -> weight < 0);
    double[] greys = new double[count * width];
    for (int first = 0; first < greys.length; first += width) {
      DoubleStream filter = Arrays.stream(weights, first, first + width);
      double largest = filter.map(Math::abs).reduce(Double.MIN_NORMAL, Math::max);
      for (int i = first; i < first + width; i++) {
        greys[i] = signed ? (1 + weights[i] / largest) / 2 : weights[i] / largest;
      }
    }
    return Array.of(Shape.of(count, width), greys);
  }

  /** Whether the columns are all bits, or each holds numbers, be they labels. */
  public static boolean canDraw(Schema schema) {
    Stream<String> labels = schema.columns().stream().flatMap(column -> column.labels().stream());
    boolean hasTimes = schema.columns().stream().anyMatch(own -> own.notation().time().isPresent());
    return schema.allAre(Column.Type.BINARY)
        || (!hasTimes && labels.allMatch(label -> Doubles.tryParse(label) != null));
  }

  /**
   * Bits are black and white. Other numbers run from the lowest to the highest, but for the few
   * that a model draws far out. A blank is mid-grey.
   */
  public static Array ofRows(Table rows) {
    double[] cells = rows.toArray().toDoubles();
    List<Column> columns = rows.schema().columns();
    if (!rows.schema().allAre(Column.Type.BINARY)) {
      Arrays.setAll(cells, at -> number(columns.get(at % columns.size()), cells[at]));
      Percentile levels = new Percentile();
      levels.setData(Arrays.stream(cells).filter(Double::isFinite).toArray());
      double black = levels.evaluate(TAIL);
      double range = Math.max(Double.MIN_NORMAL, levels.evaluate(100 - TAIL) - black);
      Arrays.setAll(cells, at -> Math.max(0, Math.min(1, (cells[at] - black) / range)));
    }
    Arrays.setAll(cells, at -> Double.isNaN(cells[at]) ? 0.5 : cells[at]);
    return Array.of(Shape.of(rows.rows(), rows.width()), cells);
  }

  /** Each row twice: with its blanks grey, and filled. */
  public static Array beforeAndAfter(Table before, Table after) {
    Table.Cells cells = (image, i) -> (image % 2 == 0 ? before : after).get(image / 2, i);
    return ofRows(Table.computed(after.schema(), 2 * before.rows(), cells));
  }

  private static double number(Column column, double cell) {
    return column.isNumeric() || Double.isNaN(cell)
        ? cell
        : Double.parseDouble(column.labels().get((int) cell));
  }
}
