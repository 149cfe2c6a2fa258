package org.neboa.internal.scoring;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.neboa.api.Classifier;
import org.neboa.api.Ensemble;
import org.neboa.api.Explainer;
import org.neboa.api.Imputer;
import org.neboa.api.Kind;
import org.neboa.api.Model;
import org.neboa.api.Progress;
import org.neboa.api.Provenance;
import org.neboa.api.Schema;
import org.neboa.api.Scores;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Shape;

/**
 * Scores, explains and classifies rows that may hold labels which a model has never seen. Such a
 * cell is summed out, and then charged the probability of half a training row.
 */
public record RowScorer(
    Model model, Optional<Provenance> provenance, Engine engine, Progress progress) {

  public Scores score(Table rows) {
    UnseenLabels unseen = unseenInScores(rows, "each scores as rarer than any it has");
    Scores scores =
        unseen.summedOut(
            this::scoreKnown,
            each -> {
              Scores all = scoreKnown(each.table());
              return new Scores(each.logSums(all.logDensities()), all::kind, all.error());
            });
    return new Scores(
        withUnseenPenalty(scores.logDensities(), unseen),
        row -> unseen.count(row) > 0 ? Kind.APPROXIMATE : scores.kind(row),
        scores.error());
  }

  /** Log-densities with the blanks filled by best guesses, so that each covers all the columns. */
  public double[] comparable(Table rows) {
    UnseenLabels unseen = unseenInScores(rows, "");
    Function<Table, double[]> score = known -> model.score(filled(known), engine).logDensities();
    return withUnseenPenalty(
        unseen.summedOut(score, each -> each.logSums(score.apply(each.table()))), unseen);
  }

  /** As {@link Explainer#surprises}. Without an explainer, only an unseen label has a surprise. */
  public Array surprises(Table rows, Optional<Explainer> explainer) {
    UnseenLabels unseen = unseenInScores(rows, "");
    List<String> names = model.schema().names();
    Shape shape = Shape.of(rows.rows(), names.size());
    double[] nats =
        explainer
            .map(own -> summedOut(own, unseen).toDoubles())
            .orElseGet(() -> new double[shape.size()]);
    unseen.forEach(
        (row, column) -> nats[row * names.size() + names.indexOf(column)] = -logOfUnseen());
    return Array.of(shape, nats);
  }

  private Array summedOut(Explainer explainer, UnseenLabels unseen) {
    Function<Table, Array> explain = known -> explainer.surprises(known, engine);
    return unseen.summedOut(
        explain,
        each -> each.means(explain.apply(each.table()), scoreKnown(each.table()).logDensities()));
  }

  public Classifier.Prediction classify(Classifier classifier, Table rows) {
    int label = classifier.labelColumn();
    return unseen(rows, model.schema().names().get(label), "each tells nothing of the class")
        .summedOut(
            known -> classifier.classify(known, engine),
            each -> {
              Classifier.Prediction all = classifier.classify(each.table(), engine);
              double[] logDensities = scoreKnown(withoutLabel(each.table(), label)).logDensities();
              return new Classifier.Prediction(
                  all.label(),
                  each.means(all.probabilities(), logDensities),
                  all.truth().subList(0, rows.rows()),
                  all.kind());
            });
  }

  /**
   * Finds unseen labels, and notes them with their {@code effect} unless that is empty. A model
   * that was given rather than fitted knows every valid label, so for it any other is an error.
   */
  public UnseenLabels unseen(Table rows, String except, String effect) {
    UnseenLabels unseen =
        UnseenLabels.in(rows, provenance.isPresent() ? model.schema() : rows.schema(), except);
    if (!effect.isEmpty()) {
      unseen
          .descriptions(model.snapshot())
          .forEach(found -> progress.note(found + "; " + effect + "."));
    }
    return unseen;
  }

  /** The same, but none for a model that has a probability of its own for them. */
  private UnseenLabels unseenInScores(Table rows, String effect) {
    boolean open = model.scoresUnseenLabels();
    UnseenLabels unseen =
        unseen(
            rows,
            "",
            open && !effect.isEmpty() ? "each has the probability of a new label" : effect);
    return open ? UnseenLabels.in(rows, rows.schema(), "") : unseen;
  }

  /** The rows with best guesses in their blanks. A blank that the model expects is information. */
  public Table filled(Table rows) {
    if (!rows.hasBlanks() || !(model instanceof Imputer imputer)) {
      return rows;
    }
    // A classifier's held-out scores are of rows with every blank filled.
    Set<String> informative = model instanceof Classifier ? Set.of() : model.informativeBlanks();
    IntPredicate stays = i -> informative.contains(model.schema().columns().get(i).name());
    if (IntStream.range(0, model.schema().width()).noneMatch(stays)) {
      return imputer.guess(rows, 0, engine);
    }
    int[] sources = model.schema().locateIn(rows.schema());
    if (IntStream.range(0, sources.length)
        .allMatch(i -> stays.test(i) || rows.known(sources[i]).count() == rows.rows())) {
      return rows;
    }
    Table guessed = imputer.guess(rows, 0, engine);
    Table.Builder filled = new Table.Builder(guessed.schema(), rows.rows());
    for (int r = 0; r < rows.rows(); r++) {
      double[] given = rows.row(r);
      double[] row = guessed.row(r);
      Arrays.setAll(
          row, i -> stays.test(i) && Double.isNaN(given[sources[i]]) ? Double.NaN : row[i]);
      filled.add(row);
    }
    return filled.build();
  }

  private Scores scoreKnown(Table rows) {
    return model instanceof Ensemble ensemble
        ? ensemble.scoreMembers(rows, engine, progress).mixture()
        : model.score(rows, engine);
  }

  /** Rows for a classifier may have the label column or lack it, with a header or without. */
  private Table withoutLabel(Table rows, int label) {
    Schema features = Table.blank(model.schema(), 0).withoutColumn(label).schema();
    boolean byName = rows.schema().named() && rows.schema().names().containsAll(features.names());
    return (byName || rows.width() < model.schema().width() ? rows : rows.withoutColumn(label))
        .alignedTo(features);
  }

  private double[] withUnseenPenalty(double[] logDensities, UnseenLabels unseen) {
    unseen.forEach((row, column) -> logDensities[row] += logOfUnseen());
    return logDensities;
  }

  private double logOfUnseen() {
    return Math.log(0.5 / (provenance.orElseThrow().trainingRows() + 1.0));
  }
}
