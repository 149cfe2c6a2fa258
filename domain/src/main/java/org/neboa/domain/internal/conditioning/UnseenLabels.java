package org.neboa.domain.internal.conditioning;

import static org.neboa.api.internal.binding.Binding.Mark.UNSEEN;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.neboa.api.Column;
import org.neboa.api.Scores;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.binding.Binding;
import org.neboa.api.internal.binding.CellException;
import org.neboa.api.internal.binding.Tables;
import org.neboa.api.internal.privacy.Subjects;
import org.neboa.api.tensor.Array;
import org.neboa.domain.internal.math.LogSpace;

/** How cells whose label a model has never seen are reported, filled around and summed out. */
public final class UnseenLabels {
  private UnseenLabels() {}

  /**
   * For each column that has any, how many rows have them. It names only the labels that the model
   * would not have withheld.
   */
  public static List<String> describe(Binding rows, Snapshot model) {
    if (!rows.has(UNSEEN)) {
      return List.of();
    }
    Table all = rows.all();
    int least = Subjects.leastIn(model);
    boolean countable = Subjects.canCount(all, model);
    List<String> lines = new ArrayList<>();
    for (int i = 0; i < all.width(); i++) {
      Column column = all.schema().columns().get(i);
      int seen = rows.schema().columns().get(i).states();
      double[] cells =
          column.states() > seen ? all.known(i).filter(x -> x >= seen).toArray() : new double[0];
      if (cells.length > 0) {
        boolean[] shared = Subjects.share(all, i, least);
        List<String> labels =
            Arrays.stream(cells)
                .distinct()
                .filter(label -> countable && shared[(int) label])
                .mapToObj(label -> Messages.quoted(column.spell(label)))
                .toList();
        String line = "The column %s has a label that the model has not seen in %s%s";
        String named = labels.isEmpty() ? "" : " (" + Messages.listed(labels) + ")";
        String count = Messages.count(cells.length, "row");
        lines.add(line.formatted(Messages.quoted(column.name()), count, named));
      }
    }
    return lines;
  }

  /**
   * Fills the rows' blanks as if those cells were blank too, and then puts their labels back.
   *
   * @throws CellException naming such a cell, if the model cannot fill its row without it
   */
  public static Table fill(Binding rows, Conditioning model, UnaryOperator<Table> filler) {
    if (!rows.has(UNSEEN)) {
      return filler.apply(rows.known());
    }
    Table all = rows.all();
    // A row with nothing to fill comes back as it was, so any known label may stand in there.
    Table known = standingIn(rows, row -> all.firstBlank(row).isPresent() ? Double.NaN : 0);
    if (!model.canFill(known)) {
      for (int row : known.rowsWithBlanks().toArray()) {
        if (rows.count(row, UNSEEN) > 0 && !model.canFill(known.selectRows(row))) {
          throw fault(rows, row, "this model cannot fill the row's blanks without that cell");
        }
      }
    }
    Table filled = filler.apply(known);
    return Tables.map(
        all, all.schema(), (row, i) -> (rows.mark(row, i) == UNSEEN ? all : filled).get(row, i));
  }

  /** The rows under the model's labels, with each row's own stand-in for the unseen ones. */
  private static Table standingIn(Binding rows, IntToDoubleFunction standIn) {
    Table.Cells cells =
        (row, i) ->
            rows.mark(row, i) == UNSEEN ? standIn.applyAsDouble(row) : rows.all().get(row, i);
    return Tables.map(rows.all(), rows.schema(), cells);
  }

  private static IntStream columnsIn(Binding rows, int row) {
    return IntStream.range(0, rows.schema().width()).filter(i -> rows.mark(row, i) == UNSEEN);
  }

  private static CellException fault(Binding rows, int row, String problem) {
    int index = columnsIn(rows, row).findFirst().orElseThrow();
    Column column = rows.all().schema().columns().get(index);
    String label = Messages.quoted(column.spell(rows.all().get(row, index)));
    String text =
        "the label %s is new to the model, and %s; correct it, or fit a family that takes any blanks";
    return new CellException(row, column.name(), text.formatted(label, problem));
  }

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
      if (!rows.has(UNSEEN) || takesBlanks.test(blanked)) {
        return none(blanked);
      }
      Table first = standingIn(rows, row -> 0);
      Table.Builder all = new Table.Builder(rows.schema()).addAll(first);
      IntStream.Builder rowOf = IntStream.builder();
      for (int r = 0; r < rows.rows(); r++) {
        List<double[]> ways = new ArrayList<>(List.of(first.row(r)));
        for (int column : columnsIn(rows, r).toArray()) {
          int before = ways.size();
          int after = before * rows.schema().columns().get(column).states();
          if (after > MOST) {
            throw fault(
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
        double weight =
            impossible ? (i < rows ? 1 : 0) : Math.exp(scores.logDensity(i) - sums[row]);
        for (int j = 0; j < width && weight > 0; j++) {
          means[row * width + j] += weight * values.get(i * width + j);
        }
      }
      return means;
    }
  }
}
