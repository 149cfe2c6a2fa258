package org.neboa.domain.internal.conditioning;

import java.util.function.BiFunction;
import org.neboa.api.Column;
import org.neboa.api.Imputer;
import org.neboa.api.Kind;
import org.neboa.api.Table;
import org.neboa.api.tensor.Engine;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.RowGroups;

/** Each blank's most likely state or its mean, for a model that can only draw. */
public final class Guesses {
  private static final int DRAWS_AT_ONCE = 256;

  private Guesses() {}

  /** The commonest state or the mean of some draws. An odd number leaves no tie between bits. */
  public static Table byDrawing(Imputer model, Table rows, int draws, long seed, Engine engine) {
    // One draw on the rows as given lets a refusal name the right row.
    Table given = rows.alignedTo(model.draw(rows, seed, engine).schema());
    // Rows are grouped by their places, so that a row's draws do not depend on other rows' blanks.
    int together = Math.max(1, DRAWS_AT_ONCE / draws);
    BiFunction<Integer, Table, Table> vote =
        (chunk, own) -> own.hasBlanks() ? vote(model, own, draws, seed + 1 + chunk, engine) : own;
    return RowGroups.map(given, Vectors.ints(given.rows(), row -> row / together), vote);
  }

  /** A row with its blanks guessed from weighted draws of it. */
  public static double[] from(Particles draws, double[] row) {
    guess(row, draws.rows(), 0, Particles.shares(draws.logWeights()));
    return row;
  }

  private static Table vote(Imputer model, Table rows, int draws, long seed, Engine engine) {
    int[] repeated = Vectors.ints(rows.rows() * draws, i -> i / draws);
    Table copies = model.draw(rows.selectRows(repeated), seed, engine);
    double[] alike = Vectors.filled(draws, 1);
    return RowGroups.edited(rows, (row, r) -> guess(row, copies, r * draws, alike));
  }

  /** From the draws that start at {@code first}, one for each weight. */
  private static void guess(double[] row, Table draws, int first, double[] weights) {
    for (int i : RowGroups.blanks(row).stream().toArray()) {
      double[] values = Vectors.of(weights.length, k -> draws.get(first + k, i));
      Column column = draws.schema().columns().get(i);
      row[i] = new WeightedValues(values, weights, Kind.APPROXIMATE).bestGuess(column);
    }
  }
}
