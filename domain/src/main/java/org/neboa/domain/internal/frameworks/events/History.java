package org.neboa.domain.internal.frameworks.events;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.neboa.api.Column;
import org.neboa.api.FileLayout;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Tables;
import org.neboa.domain.internal.frameworks.tabular.Link;
import org.neboa.domain.internal.math.Vectors;

/**
 * What an event is told of the earlier ones: its position and, for each column, its last known
 * value, whether it was blank in the row before, for how many rows it has kept its value, and its
 * mean so far or the share of each of its few labels. A wide row is an event's cells followed by
 * those.
 */
final class History {
  /** No file gives a column a name with a null character, so these names are free. */
  static final String MARK = "\0";

  private static final int MOST_SHARES = 12;

  final Schema schema;
  private final int D;

  /** In a state, where each column's means start. After the last come the counts behind them. */
  private final int[] means;

  History(Schema schema) {
    this.schema = schema;
    this.D = schema.width();
    int[] starts =
        Vectors.starts(
            D,
            i -> {
              int states = schema.columns().get(i).states();
              return states <= 2 ? 1 : states <= MOST_SHARES ? states : 0;
            });
    this.means = Vectors.ints(D + 1, i -> 1 + 3 * D + starts[i]);
  }

  double[] start() {
    return Vectors.of(means[D] + D, at -> at > 0 && at <= D ? Double.NaN : 0);
  }

  double[] after(double[] past, double[] row) {
    double[] next = past.clone();
    next[0]++;
    for (int i = 0; i < D; i++) {
      next[1 + D + i] = Double.isNaN(row[i]) ? 1 : 0;
      if (!Double.isNaN(row[i])) {
        next[1 + 2 * D + i] = row[i] == past[last(i)] ? past[1 + 2 * D + i] + 1 : 1;
        next[last(i)] = row[i];
        double count = ++next[means[D] + i];
        for (int at = means[i]; at < means[i + 1]; at++) {
          double cell = means[i + 1] - means[i] == 1 ? row[i] : row[i] == at - means[i] ? 1 : 0;
          next[at] += (cell - next[at]) / count;
        }
      }
    }
    return next;
  }

  /** Where a state has a column's last known value. */
  static int last(int column) {
    return 1 + column;
  }

  /** The same in a wide row. */
  int before(int column) {
    return D + last(column);
  }

  /** Whether an index of a wide row holds a run's length or a mean, which no rule is about. */
  boolean isSummary(int index) {
    return index > 3 * D;
  }

  /** A column with a trend has no use for its mean, nor any other number for its runs. */
  boolean isTelling(int index, List<Link.Trend> trends) {
    int at = index - D;
    if (at < means[0]) {
      int of = at - 1 - 2 * D;
      return of < 0
          || (trends.get(of) == Link.Trend.NONE
              ? schema.columns().get(of).hasStates()
              : trends.get(of) != Link.Trend.CONSTANT);
    }
    return IntStream.range(0, D)
        .anyMatch(i -> means[i] <= at && at < means[i + 1] && trends.get(i) == Link.Trend.NONE);
  }

  /** The columns of a wide row, where an event's own may have labels that the model lacks. */
  List<Column> columns(Schema ofEvents) {
    List<Column> all = new ArrayList<>(ofEvents.columns());
    all.add(Column.integer(MARK + " position"));
    for (Column own : schema.columns()) {
      all.add(new Column(own.name() + MARK + " before", own.type(), own.labels(), own.notation()));
    }
    schema.names().forEach(name -> all.add(Column.binary(name + MARK + " was blank")));
    schema.names().forEach(name -> all.add(Column.integer(name + MARK + " run")));
    for (int i = 0; i < D; i++) {
      for (int k = 0; k < means[i + 1] - means[i]; k++) {
        all.add(Column.real(schema.names().get(i) + MARK + " mean " + k));
      }
    }
    return all;
  }

  /**
   * Some of the wide columns, for rows that carry their pasts. A new label in the past is a blank.
   */
  Table wide(Table rows, int[] chosen) {
    List<Column> all = columns(rows.schema());
    List<Column> columns = Arrays.stream(chosen).mapToObj(all::get).toList();
    List<String> inputs =
        Arrays.stream(chosen).filter(i -> i >= D).mapToObj(i -> all.get(i).name()).toList();

    return Tables.map(
        rows,
        new Schema(columns, true, FileLayout.NONE.withInputs(inputs)),
        (r, k) -> {
          double cell =
              chosen[k] < D ? rows.get(r, chosen[k]) : rows.fingerprints().past(r)[chosen[k] - D];
          return columns.get(k).holds(cell) ? cell : Double.NaN;
        });
  }
}
