package org.neboa.domain.internal.monitoring;

import static org.neboa.api.tensor.DType.FLOAT32;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;
import org.neboa.api.Explainer;
import org.neboa.api.Model;
import org.neboa.api.internal.binding.Binding;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.domain.internal.evaluation.RowScorer;
import org.neboa.domain.internal.math.Vectors;

/**
 * Three measures of how unusual some rows are to a model. In each, higher is more so.
 *
 * @param losses minus each row's log-density
 * @param distances from each row to its {@link SampledNeighbours}
 * @param surprises of each cell, row after row
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
record OutlierMeasures(double[] losses, double[] distances, double[] surprises) {
  static final String SURPRISES = "surprises";

  private static final String SCORES = "scores";
  private static final String DISTANCES = "distances";

  /** In nats, the surprise of a number that its column cannot hold, such as 2 among bits. */
  private static final double IMPOSSIBLE = 30;

  /** Unless {@code explained}, only a value that the model cannot hold has a surprise. */
  static OutlierMeasures of(
      RowScorer scorer, SampledNeighbours neighbours, boolean explained, Binding rows) {
    int D = rows.schema().width();
    Model model = scorer.model();
    Binding valid = rows.valid();
    double[] losses = Arrays.stream(scorer.comparable(valid)).map(log -> -log).toArray();
    Optional<Explainer> explainer =
        explained && model instanceof Explainer own ? Optional.of(own) : Optional.empty();
    // A model with a fixed order cannot pass over a blank.
    boolean fills =
        explained && valid.all().hasBlanks() && !model.canScore(valid.known(), scorer.engine());
    double[] surprises =
        scorer.surprises(fills ? scorer.filled(valid) : valid, explainer).toDoubles();
    for (int cell = 0; cell < surprises.length; cell++) {
      if (Double.isNaN(valid.all().get(cell / D, cell % D))) {
        surprises[cell] = rows.mark(cell / D, cell % D) == Binding.Mark.INVALID ? IMPOSSIBLE : 0;
        losses[cell / D] += surprises[cell];
      }
    }
    return new OutlierMeasures(losses, neighbours.distances(rows.all()), surprises);
  }

  /** Empty if no scores were saved. Any other measure that was not is 0 in every row. */
  static Optional<OutlierMeasures> restore(Named<Array> saved, int width) {
    if (!saved.has(SCORES) || saved.get(SCORES).shape().size() == 0) {
      return Optional.empty();
    }
    double[] losses = Arrays.stream(saved.get(SCORES).toDoubles()).map(log -> -log).toArray();
    double[] distances = measure(saved, DISTANCES, losses.length, 1);
    double[] surprises = measure(saved, SURPRISES, losses.length, width);
    return Optional.of(new OutlierMeasures(losses, distances, surprises));
  }

  private static double[] measure(Named<Array> saved, String name, int rows, int each) {
    Baseline.requireIntact(
        !saved.has(name) || saved.get(name).shape().size() == (long) rows * each);
    return saved.has(name) ? saved.get(name).toDoubles() : new double[Shape.of(rows, each).size()];
  }

  /** The parts' rows go in the order of their log-densities, as the first release saved them. */
  static Named<Array> toArrays(List<OutlierMeasures> parts, boolean explained) {
    record Row(OutlierMeasures part, int r) {}
    List<Row> rows = new ArrayList<>();
    parts.forEach(part -> rows.addAll(Vectors.list(part.rows(), r -> new Row(part, r))));
    rows.sort(Comparator.comparingDouble(row -> -row.part.losses[row.r]));
    double[] scores = rows.stream().mapToDouble(row -> -row.part.losses[row.r]).toArray();
    double[] distances = rows.stream().mapToDouble(row -> row.part.distances[row.r]).toArray();
    double[] cells = rows.stream().flatMapToDouble(row -> row.part.surprisesIn(row.r)).toArray();
    Shape shape = Shape.of(rows.size(), cells.length / rows.size());
    Named<Array> arrays =
        Named.of(SCORES, Array.vector(scores)).with(DISTANCES, Array.vector(distances));
    return explained ? arrays.with(SURPRISES, Array.of(shape, cells).cast(FLOAT32)) : arrays;
  }

  int rows() {
    return losses.length;
  }

  int width() {
    return surprises.length / rows();
  }

  double surprise(int row, int column) {
    return surprises[row * width() + column];
  }

  DoubleStream surprisesIn(int row) {
    return Arrays.stream(surprises, row * width(), (row + 1) * width());
  }

  double[] surprisesOf(int column) {
    return Vectors.of(rows(), row -> surprise(row, column));
  }
}
