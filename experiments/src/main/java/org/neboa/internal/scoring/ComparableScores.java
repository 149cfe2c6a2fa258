package org.neboa.internal.scoring;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.neboa.api.Column;
import org.neboa.api.Evaluation;
import org.neboa.api.Interval;
import org.neboa.api.Kind;
import org.neboa.api.RunningEvaluation;
import org.neboa.api.Scores;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.domain.internal.codecs.Scales;

/** What keeps different models' figures on one scale. */
public final class ComparableScores {
  private ComparableScores() {}

  /** How many columns have a density, in place of a probability. */
  public static long realColumns(Table rows) {
    return rows.schema().columns().stream()
        .filter(column -> column.type() == Column.Type.REAL)
        .count();
  }

  public static Table withNumbersAsReals(Table rows) {
    return rows.alignedTo(
        rows.schema().map(column -> column.isNumeric() ? Column.real(column.name()) : column));
  }

  /** The scores as if each known real cell were divided by its spread in the training rows. */
  public static Scores standardised(Scores scores, Table train, Table scored) {
    Scales scales = Scales.of(train);
    double[] shifted = scores.logDensities();
    for (int i = 0; i < train.width(); i++) {
      if (train.schema().columns().get(i).type() == Column.Type.REAL) {
        for (int row = 0; row < shifted.length; row++) {
          shifted[row] += Double.isNaN(scored.get(row, i)) ? 0 : Math.log(scales.scale(i));
        }
      }
    }
    return new Scores(shifted, scores::kind, scores.error());
  }

  /** Each row's mean log-density under several models, with the widest of their errors. */
  public static Scores meanOfEachRow(List<Scores> models) {
    Kind kind = models.stream().map(Scores::kind).reduce(Kind.EXACT, Kind::and);
    double[] means = new double[models.get(0).rows()];
    Arrays.setAll(
        means,
        row -> models.stream().mapToDouble(own -> own.logDensity(row)).average().orElseThrow());
    return new Scores(
        means,
        row -> kind,
        models.stream()
            .map(Scores::error)
            .max(Comparator.comparingDouble(Interval::high))
            .orElseThrow());
  }

  /** One figure over the rows of several parts, with the widest of their errors. */
  public static Evaluation pooled(List<Scores> parts) {
    RunningEvaluation all = new RunningEvaluation();
    parts.forEach(all::add);
    return all.evaluation();
  }

  /** Copies of a row on both sides of a split favour the families that memorise. */
  public static Optional<String> twinsWarning(Table train, Table heldOut) {
    if (realColumns(train) < train.width()) {
      return Optional.empty();
    }
    Set<Array> seen =
        IntStream.range(0, train.rows())
            .mapToObj(r -> Array.vector(train.row(r)))
            .collect(Collectors.toSet());
    long twins =
        IntStream.range(0, heldOut.rows())
            .filter(r -> seen.contains(Array.vector(heldOut.row(r))))
            .count();
    return Optional.of(
            twins
                + " of "
                + heldOut.rows()
                + " held-out rows have an exact copy among the training rows, which favours families that memorise.")
        .filter(warning -> twins > 0);
  }
}
