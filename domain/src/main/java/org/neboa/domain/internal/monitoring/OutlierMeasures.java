package org.neboa.domain.internal.monitoring;

import static org.neboa.api.tensor.DType.FLOAT32;

import com.google.common.primitives.Doubles;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.hipparchus.stat.StatUtils;
import org.neboa.api.Explainer;
import org.neboa.api.Model;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Binding;
import org.neboa.api.internal.binding.Tables;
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

  /** In nats, the surprise of a cell that its column cannot hold, or of the first blank in one. */
  private static final double IMPOSSIBLE = 30;

  /** A blank is itself a surprise in a column where fewer of the training cells were. */
  private static final double RARELY = 0.001;

  /** Unless {@code explained}, only an unseen label has a surprise. An invalid cell is a blank. */
  static OutlierMeasures of(
      RowScorer scorer,
      SampledNeighbours neighbours,
      boolean explained,
      boolean withLosses,
      Binding rows) {
    Model model = scorer.model();
    Binding valid = scorable(scorer, rows);
    Optional<Explainer> explainer =
        explained && model instanceof Explainer own ? Optional.of(own) : Optional.empty();
    // A model with a fixed order cannot pass over a blank.
    boolean fills =
        explained && valid.all().hasBlanks() && !model.canScore(valid.known(), scorer.engine());
    double[] surprises =
        scorer.surprises(fills ? scorer.filled(valid) : valid, explainer).toDoubles();
    int D = rows.schema().width();
    Arrays.setAll(
        surprises, cell -> Double.isNaN(valid.all().get(cell / D, cell % D)) ? 0 : surprises[cell]);
    return new OutlierMeasures(
        withLosses ? negated(scorer.comparable(valid)) : new double[rows.rows()],
        neighbours.distances(rows.valid().all(), scorer.engine()),
        surprises);
  }

  static double[] logDensities(RowScorer scorer, Binding rows) {
    return scorer.comparable(scorable(scorer, rows));
  }

  private static double[] negated(double[] values) {
    return Vectors.of(values.length, i -> -values[i]);
  }

  /** For a model that can neither score nor fill blanks, the cells of a drawn row stand in. */
  private static Binding scorable(RowScorer scorer, Binding rows) {
    Binding valid = rows.valid();
    Table all = valid.all();
    if (!all.hasBlanks()
        || scorer.model().canScore(valid.known(), scorer.engine())
        || scorer.conditioning().canFill(valid.known())) {
      return valid;
    }
    Table drawn = scorer.model().sample(1, 0, scorer.engine());
    return valid.with(
        Tables.map(
            all,
            all.schema(),
            (r, i) -> Double.isNaN(all.get(r, i)) ? drawn.get(0, i) : all.get(r, i)));
  }

  /** In nats, the surprise of a cell's being invalid, or blank in a column that hardly ever was. */
  private static double charge(Binding.Mark mark, double blankShare) {
    boolean isRare = mark == Binding.Mark.BLANK && blankShare < RARELY;
    return mark == Binding.Mark.INVALID
        ? IMPOSSIBLE
        : isRare ? Math.min(IMPOSSIBLE, -Math.log(blankShare)) : 0;
  }

  /** The first of a row's cells whose {@link #charge} is the highest that there is. */
  static OptionalInt firstImpossible(Binding rows, int row, double[] blankShares) {
    return IntStream.range(0, blankShares.length)
        .filter(i -> charge(rows.mark(row, i), blankShares[i]) == IMPOSSIBLE)
        .findFirst();
  }

  /** With each cell's {@link #charge}, given each column's share of blanks. */
  OutlierMeasures charging(Binding rows, double[] shares) {
    int D = width();
    double[] nats =
        Vectors.of(
            surprises.length, cell -> charge(rows.mark(cell / D, cell % D), shares[cell % D]));
    return new OutlierMeasures(
        Vectors.of(rows(), r -> losses[r] + StatUtils.sum(nats, r * D, D)),
        distances,
        Vectors.of(nats.length, cell -> surprises[cell] + nats[cell]));
  }

  static OutlierMeasures joined(List<OutlierMeasures> parts) {
    Function<Function<OutlierMeasures, double[]>, double[]> all =
        measure -> Doubles.concat(parts.stream().map(measure).toArray(double[][]::new));
    return new OutlierMeasures(
        all.apply(OutlierMeasures::losses),
        all.apply(OutlierMeasures::distances),
        all.apply(OutlierMeasures::surprises));
  }

  /** Empty if no scores were saved. Any other measure that was not is 0 in every row. */
  static Optional<OutlierMeasures> restore(Named<Array> saved, int width) {
    if (!saved.has(SCORES) || saved.get(SCORES).shape().size() == 0) {
      return Optional.empty();
    }
    double[] losses = negated(saved.get(SCORES).toDoubles());
    double[] distances = measure(saved, DISTANCES, losses.length, 1);
    double[] surprises = measure(saved, SURPRISES, losses.length, width);
    return Optional.of(new OutlierMeasures(losses, distances, surprises));
  }

  private static double[] measure(Named<Array> saved, String name, int rows, int each) {
    Baseline.requireIntact(
        !saved.has(name) || saved.get(name).shape().size() == (long) rows * each);
    return saved.has(name) ? saved.get(name).toDoubles() : new double[Shape.of(rows, each).size()];
  }

  /** The rows go in the order of their log-densities, as the first release saved them. */
  Named<Array> toArrays(boolean explained) {
    int[] order = Vectors.greatest(losses, rows(), r -> true);
    Array cells = Vectors.matrix(rows(), width(), (r, i) -> surprise(order[r], i));
    Named<Array> arrays =
        Named.of(SCORES, Array.vector(negated(Vectors.at(losses, order))))
            .with(DISTANCES, Array.vector(Vectors.at(distances, order)));
    return explained ? arrays.with(SURPRISES, cells.cast(FLOAT32)) : arrays;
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

  double totalSurprise(int row) {
    return Arrays.stream(surprises, row * width(), (row + 1) * width()).sum();
  }

  double[] surprisesOf(int column) {
    return Vectors.of(rows(), row -> surprise(row, column));
  }
}
