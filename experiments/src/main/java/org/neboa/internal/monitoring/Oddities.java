package org.neboa.internal.monitoring;

import static org.neboa.api.tensor.DType.FLOAT32;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.neboa.api.Autoregressive;
import org.neboa.api.Explainer;
import org.neboa.api.InputException;
import org.neboa.api.internal.binding.Binding;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.domain.internal.evaluation.RowScorer;

/**
 * Three measures of how odd some rows are to a model. In each, higher is odder.
 *
 * @param unlikeliness minus each row's log-density
 * @param distances from each row to its {@link Neighbours}
 * @param surprises of each cell, row after row
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
record Oddities(double[] unlikeliness, double[] distances, double[] surprises) {
  static final String SCORES = "scores";
  static final String SURPRISES = "surprises";

  /** In nats, the surprise of a number that its column cannot hold, such as 2 among bits. */
  private static final double IMPOSSIBLE = 30;

  /**
   * @param explained whether to ask the model for surprises; if not, only a value that it cannot
   *     hold has one
   */
  static Oddities of(RowScorer scorer, Neighbours neighbours, boolean explained, Binding rows) {
    int D = rows.schema().width();
    Binding held = rows.valid();
    double[] unlikeliness = Arrays.stream(scorer.comparable(held)).map(log -> -log).toArray();
    Optional<Explainer> explainer =
        explained && scorer.model() instanceof Explainer own ? Optional.of(own) : Optional.empty();
    // A model with a fixed order cannot pass over a blank.
    boolean fills = explained && scorer.model() instanceof Autoregressive && held.all().hasBlanks();
    double[] surprises =
        scorer.surprises(fills ? scorer.filled(held) : held, explainer).toDoubles();
    for (int cell = 0; cell < surprises.length; cell++) {
      if (Double.isNaN(held.all().get(cell / D, cell % D))) {
        surprises[cell] = rows.mark(cell / D, cell % D) == Binding.Mark.INVALID ? IMPOSSIBLE : 0;
        unlikeliness[cell / D] += surprises[cell];
      }
    }
    return new Oddities(unlikeliness, neighbours.distances(rows.all()), surprises);
  }

  static Oddities joined(List<Oddities> parts) {
    Function<Function<Oddities, double[]>, double[]> all =
        measure -> parts.stream().map(measure).flatMapToDouble(Arrays::stream).toArray();
    return new Oddities(
        all.apply(Oddities::unlikeliness),
        all.apply(Oddities::distances),
        all.apply(Oddities::surprises));
  }

  /** A measure that was not saved is 0 in every row. */
  static Oddities restore(Named<Array> saved, double[] logDensities, int width) {
    int rows = logDensities.length;
    BiFunction<String, Integer, double[]> measure =
        (name, size) -> {
          double[] values = saved.has(name) ? saved.get(name).toDoubles() : new double[size];
          if (values.length != size) {
            throw new InputException("the model's held-out " + name + " do not fit its columns");
          }
          return values;
        };
    return new Oddities(
        Arrays.stream(logDensities).map(log -> -log).toArray(),
        measure.apply("distances", rows),
        measure.apply(SURPRISES, rows * width));
  }

  /** The rows go in the order of their log-densities, as the first release saved those. */
  Named<Array> toArrays(boolean explained) {
    int[] order =
        IntStream.range(0, rows())
            .boxed()
            .sorted(Comparator.comparingDouble(r -> -unlikeliness[r]))
            .mapToInt(r -> r)
            .toArray();
    Named<Array> arrays =
        Named.of(
                SCORES,
                Array.vector(Arrays.stream(order).mapToDouble(r -> -unlikeliness[r]).toArray()))
            .with(
                "distances",
                Array.vector(Arrays.stream(order).mapToDouble(r -> distances[r]).toArray()));
    double[] cells =
        Arrays.stream(order)
            .mapToObj(r -> Arrays.stream(surprises, r * width(), (r + 1) * width()))
            .flatMapToDouble(row -> row)
            .toArray();
    return explained
        ? arrays.with(SURPRISES, Array.of(Shape.of(rows(), width()), cells).cast(FLOAT32))
        : arrays;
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
