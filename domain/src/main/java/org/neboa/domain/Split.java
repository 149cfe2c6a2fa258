package org.neboa.domain;

import java.util.Arrays;
import org.neboa.api.FitContext;
import org.neboa.api.InputException;
import org.neboa.api.Table;

/** The rows that a fit learns from, and those that tell it when to stop. */
record Split(Table train, Table validation) {
  /** Uses the context's validation rows, or holds out a random share of the data. */
  static Split of(Table data, FitContext context, double share) {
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

  Split selectColumns(int[] columns) {
    return new Split(train.selectColumns(columns), validation.selectColumns(columns));
  }
}
