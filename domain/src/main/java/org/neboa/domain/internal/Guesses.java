package org.neboa.domain.internal;

import java.util.stream.IntStream;
import org.neboa.api.Imputer;
import org.neboa.api.Table;
import org.neboa.api.tensor.Engine;

/** Each blank's most likely value, for a model that can only draw. */
public final class Guesses {
  private static final int ROWS_AT_ONCE = 64;

  private Guesses() {}

  /** The commonest value in some draws; an odd number of them leaves no tie between bits. */
  public static Table byDrawing(Imputer model, Table rows, int draws, long seed, Engine engine) {
    // One draw on the rows as given lets a refusal name the right row.
    Table drawn = model.draw(rows, seed, engine);
    Table given = rows.alignedTo(drawn.schema());
    int[] chunkOfRow = new int[given.rows()];
    int open = 0;
    for (int row = 0; row < chunkOfRow.length; row++) {
      chunkOfRow[row] = given.firstBlank(row).isPresent() ? 1 + open++ / ROWS_AT_ONCE : 0;
    }
    return Groups.map(
        given,
        chunkOfRow,
        (chunk, own) -> chunk == 0 ? own : vote(model, own, draws, seed + chunk, engine));
  }

  private static Table vote(Imputer model, Table rows, int draws, long seed, Engine engine) {
    Table copies =
        model.draw(
            rows.selectRows(IntStream.range(0, rows.rows() * draws).map(i -> i / draws).toArray()),
            seed,
            engine);
    double[][] commonest = new double[rows.rows()][rows.width()];
    for (int row = 0; row < commonest.length; row++) {
      for (int column = 0; column < rows.width(); column++) {
        int[] counts = new int[rows.schema().columns().get(column).states()];
        for (int copy = row * draws; copy < (row + 1) * draws; copy++) {
          counts[(int) copies.get(copy, column)]++;
        }
        commonest[row][column] =
            IntStream.range(0, counts.length)
                .reduce((best, state) -> counts[state] > counts[best] ? state : best)
                .orElseThrow();
      }
    }
    return Table.of(rows.schema(), commonest);
  }
}
