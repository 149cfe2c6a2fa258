package org.neboa.domain.internal.conditioning;

import java.util.Arrays;
import java.util.stream.IntStream;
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
    Table drawn = model.draw(rows, seed, engine);
    Table given = rows.alignedTo(drawn.schema());
    // Rows are grouped by their places, so that a row's draws do not depend on other rows' blanks.
    int together = Math.max(1, DRAWS_AT_ONCE / draws);
    return RowGroups.map(
        given,
        IntStream.range(0, given.rows()).map(row -> row / together).toArray(),
        (chunk, own) -> own.hasBlanks() ? vote(model, own, draws, seed + 1 + chunk, engine) : own);
  }

  /** A row with its blanks guessed from weighted draws of it. */
  public static double[] from(Particles draws, double[] row) {
    return guessed(row, draws.rows(), 0, Particles.shares(draws.logWeights()));
  }

  private static Table vote(Imputer model, Table rows, int draws, long seed, Engine engine) {
    int[] repeated = IntStream.range(0, rows.rows() * draws).map(i -> i / draws).toArray();
    Table copies = model.draw(rows.selectRows(repeated), seed, engine);
    double[] alike = Vectors.filled(draws, 1);
    double[][] best = new double[rows.rows()][];
    Arrays.setAll(best, r -> guessed(rows.row(r), copies, r * draws, alike));
    return Table.of(rows.schema(), best);
  }

  /** From the draws that start at {@code first}, one for each weight. */
  private static double[] guessed(double[] row, Table draws, int first, double[] weights) {
    for (int i : RowGroups.blanks(row).stream().toArray()) {
      double[] values = Vectors.of(weights.length, k -> draws.get(first + k, i));
      Column column = draws.schema().columns().get(i);
      row[i] = new WeightedValues(values, weights, Kind.APPROXIMATE).bestGuess(column);
    }
    return row;
  }
}
