package org.neboa.domain.internal.evaluation;

import static org.neboa.api.internal.binding.Binding.Mark.INVALID;
import static org.neboa.api.internal.binding.Binding.Mark.UNSEEN;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.ObjIntConsumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.neboa.api.CellDistribution;
import org.neboa.api.Ensemble;
import org.neboa.api.Explainer;
import org.neboa.api.Imputer;
import org.neboa.api.Kind;
import org.neboa.api.Model;
import org.neboa.api.Progress;
import org.neboa.api.Provenance;
import org.neboa.api.Scores;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Binding;
import org.neboa.api.internal.binding.CellException;
import org.neboa.api.internal.binding.Classifier;
import org.neboa.api.internal.binding.RowSubset;
import org.neboa.api.internal.binding.Tables;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Shape;
import org.neboa.domain.internal.conditioning.Conditioning;
import org.neboa.domain.internal.conditioning.Particles;
import org.neboa.domain.internal.conditioning.UnseenLabels;
import org.neboa.domain.internal.conditioning.UnseenLabels.Completions;
import org.neboa.domain.internal.conditioning.WeightedValues;
import org.neboa.domain.internal.math.Vectors;

/**
 * Scores, explains and predicts rows that may hold labels which a model has never seen. Such a cell
 * is summed out, and a score is then charged the probability of half a training row.
 */
public record RowScorer(
    Model model, Optional<Provenance> provenance, Engine engine, Progress progress) {
  /** About how many numbers make up the distribution of a cell that is no label. */
  private static final int POINTS = 512;

  /** A row that has an invalid cell has probability 0. */
  public Scores score(Binding rows) {
    if (rows.has(INVALID)) {
      return scoreOnly(rows, r -> rows.count(r, INVALID) == 0);
    }
    String rarer = "each scores as rarer than any it has";
    noteUnseen(
        rows, model.scoresUnseenLabels() ? "each has the probability of a new label" : rarer);
    Completions each = completions(rows, this::canScore);
    Scores scores = scoreKnown(each.table());
    IntFunction<Kind> kind = row -> charges(rows, row) > 0 ? Kind.APPROXIMATE : scores.kind(row);
    return new Scores(charged(each.logSums(scores), rows), kind, scores.error())
        .withStdErrors(scores::stdError);
  }

  /** The same, except that a row with blanks has probability 0 if the model cannot score those. */
  public Scores scoreAny(Binding rows) {
    boolean takesAll = !rows.all().hasBlanks() || canScore(rows.known());
    return takesAll ? score(rows) : scoreOnly(rows, r -> rows.all().firstBlank(r).isEmpty());
  }

  private Scores scoreOnly(Binding rows, IntPredicate isPossible) {
    int[] valid = Vectors.where(rows.rows(), isPossible);
    Scores some = score(rows.select(valid));
    int[] at = Vectors.ints(rows.rows(), row -> Arrays.binarySearch(valid, row));
    double[] all =
        Vectors.of(at.length, r -> at[r] < 0 ? Double.NEGATIVE_INFINITY : some.logDensity(at[r]));
    return new Scores(all, r -> at[r] < 0 ? Kind.EXACT : some.kind(at[r]), some.error())
        .withStdErrors(r -> at[r] < 0 ? 0 : some.stdError(at[r]));
  }

  /** Log-densities with the blanks filled by best guesses, so that each covers all the columns. */
  public double[] comparable(Binding rows) {
    Completions each = completions(rows, known -> conditioning().canFill(known) || canScore(known));
    return charged(each.logSums(model.score(guessed(each.table(), rows.absent()), engine)), rows);
  }

  /** As {@link Explainer#surprises}. Without an explainer, only an unseen label has a surprise. */
  public Array surprises(Binding rows, Optional<Explainer> explainer) {
    int width = model.schema().width();
    double[] nats = new double[rows.rows() * width];
    if (explainer.isPresent()) {
      Completions each = completions(rows, this::canScore);
      nats = each.means(explainer.get().surprises(each.table(), engine), this::scoreKnown);
    }
    for (int row : Vectors.where(rows.rows(), r -> charges(rows, r) > 0)) {
      for (int i : Vectors.where(width, i -> rows.mark(row, i) == UNSEEN)) {
        nats[row * width + i] = -logOfUnseen();
      }
    }
    return Array.of(Shape.of(rows.rows(), width), nats);
  }

  /** Visits each row's distribution in one column, and holds only some of them at once. */
  public void conditionals(Binding rows, int column, ObjIntConsumer<CellDistribution> visitor) {
    if (rows.rows() == 0) {
      return;
    }
    if (model instanceof Classifier classifier && classifier.labelColumn() == column) {
      classes(classifier, rows, visitor);
      return;
    }
    Table known = rows.known();
    int points = Math.max(POINTS, model.schema().columns().get(column).states());
    for (RowSubset part : RowSubset.inParts(rows.rows(), points)) {
      List<CellDistribution> each =
          part.apply(known, own -> conditioning().conditionals(own, column, 0));
      IntStream.range(0, each.size()).forEach(k -> visitor.accept(each.get(k), part.index(k)));
    }
  }

  /** The rows with best guesses in their blanks, and their unseen labels kept. */
  public Binding filled(Binding rows) {
    Table filled = UnseenLabels.fill(rows, conditioning(), known -> guessed(known, rows.absent()));
    return Binding.of(model.schema(), filled);
  }

  /** Notes the rows' unseen labels, with their effect. */
  public void noteUnseen(Binding rows, String effect) {
    UnseenLabels.describe(allowed(rows), model.snapshot())
        .forEach(found -> progress.note(found + "; " + effect + "."));
  }

  public Conditioning conditioning() {
    return Conditioning.of(model, engine);
  }

  /** A model that was given, not fitted, knows every valid label, so any other is an error. */
  private Binding allowed(Binding rows) {
    return provenance.isEmpty() && !model.scoresUnseenLabels() && rows.has(UNSEEN)
        ? Binding.of(model, rows.all().alignedTo(model.schema()))
        : rows;
  }

  /** Bayes' rule, for which each class's model scores the rows once. */
  private void classes(Classifier classifier, Binding rows, ObjIntConsumer<CellDistribution> use) {
    Completions each = completions(rows, this::canScore);
    List<Scores> scores = classifier.scoreClasses(each.table(), engine);
    double[][] logJoint = scores.stream().map(each::logSums).toArray(double[][]::new);
    double[] own = new double[logJoint.length];
    for (int row = 0; row < rows.rows(); row++) {
      boolean exact = true;
      boolean possible = false;
      for (int c = 0; c < own.length; c++) {
        own[c] = logJoint[c][row];
        exact &= scores.get(c).kind(row) == Kind.EXACT;
        possible |= own[c] > Double.NEGATIVE_INFINITY;
      }
      if (!possible) {
        String label = model.schema().names().get(classifier.labelColumn());
        throw new CellException(row, label, "the row is impossible under every class");
      }
      Kind kind = exact ? Kind.EXACT : Kind.APPROXIMATE;
      use.accept(WeightedValues.ofStates(Particles.shares(own), kind), row);
    }
  }

  /** Nothing is summed out for a model that has a probability of its own for unseen labels. */
  private Completions completions(Binding rows, Predicate<Table> takesBlanks) {
    return model.scoresUnseenLabels()
        ? Completions.none(rows.valid().all())
        : Completions.of(allowed(rows).valid(), takesBlanks);
  }

  /** A blank that the model expects is information, and an absent column is no reason to guess. */
  private Table guessed(Table rows, int absent) {
    if (!rows.hasBlanks() || !(model instanceof Imputer imputer)) {
      return rows;
    }
    // A classifier's held-out scores are of rows with every blank filled.
    Set<String> informative = model instanceof Classifier ? Set.of() : model.informativeBlanks();
    List<String> names = model.schema().names();
    IntPredicate stays = i -> informative.contains(names.get(i));
    if (IntStream.range(0, names.size())
        .allMatch(i -> i == absent || stays.test(i) || rows.known(i).count() == rows.rows())) {
      return rows;
    }
    Table guessed = imputer.guess(rows, 0, engine);
    Table.Cells cells =
        (row, i) ->
            Double.isNaN(rows.get(row, i)) && stays.test(i) ? Double.NaN : guessed.get(row, i);
    return informative.isEmpty() ? guessed : Tables.map(guessed, guessed.schema(), cells);
  }

  private boolean canScore(Table rows) {
    return model.canScore(rows, engine);
  }

  private Scores scoreKnown(Table rows) {
    return model instanceof Ensemble ensemble
        ? ensemble.scoreMembers(rows, engine, progress).mixture()
        : model.score(rows, engine);
  }

  private double[] charged(double[] logDensities, Binding rows) {
    for (int row = 0; row < logDensities.length; row++) {
      int count = charges(rows, row);
      logDensities[row] += count > 0 ? count * logOfUnseen() : 0;
    }
    return logDensities;
  }

  /** How many of a row's cells were summed out for their unseen labels. */
  private int charges(Binding rows, int row) {
    return model.scoresUnseenLabels() ? 0 : rows.count(row, UNSEEN);
  }

  private double logOfUnseen() {
    return Math.log(0.5 / (provenance.orElseThrow().trainingRows() + 1.0));
  }
}
