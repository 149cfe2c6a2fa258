package org.neboa.domain.internal.conditioning;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.neboa.api.Scores;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Binding;
import org.neboa.api.tensor.Array;
import org.neboa.domain.internal.math.LogSpace;

/**
 * Rows through which a model sums out the labels that it has never seen. Each such cell is blank
 * or, if the model cannot take that, holds the model's own labels in every combination.
 *
 * @param table starts with one completion of each of the original rows, in their order
 * @param rowOf the original row of each completion after those
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Completions(Table table, int[] rowOf) {
  private static final int MOST = 64;

  /** Rows that need nothing summed out. */
  public static Completions none(Table rows) {
    return new Completions(rows, new int[0]);
  }

  public static Completions of(Binding rows, Predicate<Table> takesBlanks) {
    Table blanked = rows.known();
    if (!rows.has(Binding.Mark.UNSEEN) || takesBlanks.test(blanked)) {
      return none(blanked);
    }
    Table first = UnseenLabels.standingIn(rows, row -> 0);
    Table.Builder all = new Table.Builder(rows.schema()).addAll(first);
    IntStream.Builder rowOf = IntStream.builder();
    for (int r = 0; r < rows.rows(); r++) {
      List<double[]> ways = new ArrayList<>(List.of(first.row(r)));
      for (int column : UnseenLabels.columnsIn(rows, r).toArray()) {
        int before = ways.size();
        int after = before * rows.schema().columns().get(column).states();
        if (after > MOST) {
          throw UnseenLabels.fault(
              rows, r, "the row's new labels pass the limit of " + MOST + " combinations");
        }
        for (int way = before; way < after; way++) {
          double[] row = ways.get(way % before).clone();
          int state = way / before;
          row[column] = state;
          ways.add(row);
          all.add(row);
          rowOf.add(r);
        }
      }
    }
    return new Completions(all.build(), rowOf.build().toArray());
  }

  /** For each original row, the log of the sum of its completions' densities. */
  public double[] logSums(Scores scores) {
    int rows = table.rows() - rowOf.length;
    double[] sums = Arrays.copyOf(scores.logDensities(), rows);
    for (int i = 0; i < rowOf.length; i++) {
      sums[rowOf[i]] = LogSpace.add(sums[rowOf[i]], scores.logDensity(rows + i));
    }
    return sums;
  }

  /** For each original row, the mean of its completions' rows of values, weighted by density. */
  public double[] means(Array values, Function<Table, Scores> score) {
    if (rowOf.length == 0) {
      return values.toDoubles();
    }
    int width = values.shape().extent(1);
    Scores scores = score.apply(table);
    double[] sums = logSums(scores);
    int rows = sums.length;
    double[] means = new double[rows * width];
    for (int i = 0; i < table.rows(); i++) {
      int row = i < rows ? i : rowOf[i - rows];
      boolean impossible = Double.isInfinite(sums[row]);
      double weight = impossible ? (i < rows ? 1 : 0) : Math.exp(scores.logDensity(i) - sums[row]);
      for (int j = 0; j < width && weight > 0; j++) {
        means[row * width + j] += weight * values.get(i * width + j);
      }
    }
    return means;
  }
}
