package org.neboa.domain;

import com.google.common.collect.Lists;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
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

  /** Uses the context's validation rows, or holds out a random share of the data. */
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
    int held = (int) Math.max(1, Math.min(rows - 1, Math.round(share * rows)));
    int[] shuffled = Randomness.of(context.seed()).branch("holdout").permutation(rows);
    context.progress().note("Holding out " + held + " of the " + rows + " rows for validation.");
    return new Split(
        data.selectRows(Arrays.copyOfRange(shuffled, held, rows)),
        data.selectRows(Arrays.copyOf(shuffled, held)));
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
