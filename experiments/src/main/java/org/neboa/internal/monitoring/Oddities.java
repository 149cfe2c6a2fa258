package org.neboa.internal.monitoring;

import static org.neboa.api.tensor.DType.FLOAT32;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.neboa.api.Autoregressive;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.internal.scoring.RowScorer;

/**
 * Three measures of how odd some rows are to a model. In each, higher is odder.
 *
 * @param unlikeliness minus each row's log-density
 * @param distances from each row to its {@link Neighbours}
 * @param surprises of each cell, row after row
 */
record Oddities(double[] unlikeliness, double[] distances, double[] surprises) {
  /** In nats, the surprise of a number that its column cannot hold, such as 2 among bits. */
  private static final double IMPOSSIBLE = 30;

  /** The rows must have the model's columns in its order, though under any types and labels. */
  static Oddities of(RowScorer scorer, Neighbours neighbours, Table rows) {
    int D = rows.width();
    Table held = AnyValues.blanked(scorer.model().schema(), rows);
    double[] unlikeliness = Arrays.stream(scorer.comparable(held)).map(log -> -log).toArray();
    // A model with a fixed order cannot pass over a blank.
    boolean fills = scorer.model() instanceof Autoregressive && held.hasBlanks();
    double[] surprises =
        scorer
            .surprises(fills ? scorer.unseen(held, "", "").fill(scorer::filled) : held)
            .toDoubles();
    for (int cell = 0; cell < surprises.length; cell++) {
      if (Double.isNaN(held.get(cell / D, cell % D))) {
        surprises[cell] = Double.isNaN(rows.get(cell / D, cell % D)) ? 0 : IMPOSSIBLE;
        unlikeliness[cell / D] += surprises[cell];
      }
    }
    return new Oddities(unlikeliness, neighbours.distances(rows), surprises);
  }

  static Oddities joined(List<Oddities> parts) {
    Function<Function<Oddities, double[]>, double[]> all =
        measure -> parts.stream().map(measure).flatMapToDouble(Arrays::stream).toArray();
    return new Oddities(
        all.apply(Oddities::unlikeliness),
        all.apply(Oddities::distances),
        all.apply(Oddities::surprises));
  }

  static Oddities restore(Named<Array> saved) {
    return new Oddities(
        saved.get("unlikeliness").toDoubles(),
        saved.get("distances").toDoubles(),
        saved.get("surprises").toDoubles());
  }

  Named<Array> toArrays() {
    return Named.of("unlikeliness", Array.vector(unlikeliness))
        .with("distances", Array.vector(distances))
        .with("surprises", Array.of(Shape.of(rows(), width()), surprises).cast(FLOAT32));
  }

  int rows() {
    return unlikeliness.length;
  }

  int width() {
    return surprises.length / rows();
  }

  double[] surprisesOf(int column) {
    return IntStream.range(0, rows()).mapToDouble(r -> surprises[r * width() + column]).toArray();
  }
}
