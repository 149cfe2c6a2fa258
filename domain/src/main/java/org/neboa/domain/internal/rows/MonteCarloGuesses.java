package org.neboa.domain.internal.rows;

import java.util.Arrays;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.neboa.api.Column;
import org.neboa.api.Imputer;
import org.neboa.api.Table;
import org.neboa.api.tensor.Engine;
import org.neboa.domain.internal.math.Vectors;

/** Each blank's most likely state or its mean, for a model that can only draw. */
public final class MonteCarloGuesses {
  private static final int DRAWS_AT_ONCE = 256;

  private MonteCarloGuesses() {}

  /**
   * The commonest state or the mean of some draws; an odd number of them leaves no tie between
   * bits.
   */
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

  private static Table vote(Imputer model, Table rows, int draws, long seed, Engine engine) {
    Table copies =
        model.draw(
            rows.selectRows(IntStream.range(0, rows.rows() * draws).map(i -> i / draws).toArray()),
            seed,
            engine);
    double[][] best = new double[rows.rows()][];
    Arrays.setAll(best, rows::row);
    for (int r = 0; r < best.length; r++) {
      int first = r * draws;
      for (int i : RowGroups.blanks(best[r]).stream().toArray()) {
        best[r][i] =
            summary(
                rows.schema().columns().get(i),
                IntStream.range(first, first + draws).mapToDouble(copy -> copies.get(copy, i)));
      }
    }
    return Table.of(rows.schema(), best);
  }

  private static double summary(Column column, DoubleStream drawn) {
    if (!column.hasStates()) {
      double mean = drawn.average().orElseThrow();
      return column.type() == Column.Type.INTEGER ? Math.rint(mean) : mean;
    }
    double[] counts = new double[column.states()];
    drawn.forEach(state -> counts[(int) state]++);
    return Vectors.argmax(counts);
  }
}
