package org.neboa.domain;

import com.google.common.collect.Lists;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.neboa.api.BlanksException;
import org.neboa.api.FitContext;
import org.neboa.api.InputException;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.tensor.Randomness;

/** The rows that a fit learns from, and those that tell it when to stop. */
public record Split(Table train, Table validation) {
  /**
   * Holds out the share that {@link TrainingSettings#HOLDOUT} gives, unless there are validation
   * rows.
   */
  public static Split of(Table data, FitContext context, Settings settings) {
    return of(data, context, settings.get(TrainingSettings.HOLDOUT));
  }

  /**
   * Uses the context's validation rows, or holds out a random share of the data: from a large
   * table, at most {@link Table#SAMPLE_ROWS} rows.
   */
  public static Split of(Table data, FitContext context, double share) {
    if (context.validation().isPresent()) {
      Table validation = context.validation().get().alignedTo(data.schema());
      if (data.rows() == 0 || validation.rows() == 0) {
        throw new InputException("fitting needs at least one training row and one validation row");
      }
      return new Split(data, validation);
    }
    int rows = data.rows();
    if (rows < 2) {
      throw new InputException(
          "fitting needs at least 2 rows, so that one can be held out; the data has " + rows);
    }
    int most = data.isLarge() ? Table.SAMPLE_ROWS : rows - 1;
    int held = (int) Math.max(1, Math.min(most, Math.round(share * rows)));
    Randomness randomness = Randomness.of(context.seed()).branch("holdout");
    context.progress().note("Holding out " + held + " of the " + rows + " rows for validation.");
    if (data.isLarge()) {
      return inPlace(data, randomness.uniforms(held));
    }
    int[] shuffled = randomness.permutation(rows);
    return new Split(
        data.selectRows(Arrays.copyOfRange(shuffled, held, rows)),
        data.selectRows(Arrays.copyOf(shuffled, held)));
  }

  /**
   * Holds out one row from each of as many stretches as there are uniforms, and copies no other.
   */
  private static Split inPlace(Table data, double[] uniforms) {
    int count = uniforms.length;
    IntUnaryOperator start = i -> (int) ((long) i * data.rows() / count);
    int[] held = new int[count];
    Arrays.setAll(
        held,
        i ->
            start.applyAsInt(i)
                + (int) (uniforms[i] * (start.applyAsInt(i + 1) - start.applyAsInt(i))));
    double stretch = (double) data.rows() / count;
    double heldPerKept = 1 / (stretch - 1);
    Table.Cells kept =
        (row, column) -> {
          // This guess at the number of held rows before the row is close, and never too high.
          int skipped = Math.max(0, (int) ((row - stretch - 1) * heldPerKept));
          while (skipped < count && held[skipped] <= row + skipped) {
            skipped++;
          }
          return data.get(row + skipped, column);
        };
    return new Split(
        Table.computed(data.schema(), data.rows() - count, kept), data.selectRows(held));
  }

  /** Splits in which every row is held out once. */
  public static List<Split> folds(Table data, int count, long seed) {
    int[] shuffled = Randomness.of(seed).branch("folds").permutation(data.rows());
    BiFunction<Integer, Boolean, Table> part =
        (fold, held) ->
            data.selectRows(
                IntStream.range(0, shuffled.length)
                    .filter(i -> (i % count == fold) == held)
                    .map(i -> shuffled[i])
                    .toArray());
    // Made when asked for, since each is a copy of the table.
    return Lists.transform(
        IntStream.range(0, count).boxed().toList(),
        fold -> new Split(part.apply(fold, false), part.apply(fold, true)));
  }

  public static void requireRows(Table data, int least, String family) {
    if (data.rows() < least) {
      throw new InputException(
          family
              + " needs at least "
              + Messages.count(least, "row")
              + "; the data has "
              + data.rows());
    }
  }

  /** For a family that takes no blanks in its training or validation rows. */
  public static void refuseBlanks(Table data, FitContext context, String family) {
    BlanksException.refuseAny(
        data, BlanksException.Task.FIT, family + " is fitted on complete rows");
    context
        .validation()
        .ifPresent(
            rows ->
                BlanksException.refuseAny(
                    rows, BlanksException.Task.FIT, family + " is validated on complete rows"));
  }

  public Split selectColumns(int[] columns) {
    return new Split(train.selectColumns(columns), validation.selectColumns(columns));
  }
}
