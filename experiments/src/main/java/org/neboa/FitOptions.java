package org.neboa;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import org.neboa.api.Estimator;
import org.neboa.api.InputException;
import org.neboa.api.Provenance;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.network.Network;
import org.neboa.domain.internal.evaluation.Continuation;
import org.neboa.domain.internal.evaluation.GivenStructure;
import org.neboa.internal.fitting.FitRequest;

/** Everything about a fit but its family and training rows. Immutable. */
public final class FitOptions {
  /** Each option so far, as what it writes into a request. */
  private final Consumer<FitRequest> options;

  private FitOptions(Consumer<FitRequest> options) {
    this.options = options;
  }

  public static FitOptions of(Settings settings) {
    return new FitOptions(fit -> fit.settings = settings);
  }

  /** Rows that decide when to stop; without them, some rows are held out if need be. */
  public FitOptions withValidation(Table rows) {
    return and(fit -> fit.validation = Optional.of(rows));
  }

  /** Fits a classifier of a column, which is given by its name or its index from 0. */
  public FitOptions withLabel(String column) {
    return and(fit -> fit.label = Optional.of(column));
  }

  /** Weighs each row by its cell in a column. Unless another family is named, it is {@code gmm}. */
  public FitOptions withWeights(String column) {
    return and(fit -> fit.weights = Optional.of(column));
  }

  /**
   * Takes the graph and the variables' states from a network, and learns only its tables. Unless
   * another family is named, it is {@code bayes-net} or {@code markov-net}, as the network is. To a
   * {@code bayes-net}, the variables that the rows lack are hidden ones.
   */
  public FitOptions withStructure(Network network) {
    return and(fit -> fit.structure = Optional.of(new GivenStructure(network)));
  }

  /**
   * Keeps the fit's state in a file, which the caller deletes afterwards. Unless resuming, another
   * fit's checkpoint in that file is first renamed to {@code FILE.kept-1}.
   *
   * @param resuming whether to go on from that file, which gives the same model as an uninterrupted
   *     fit
   */
  public FitOptions withCheckpoint(Path file, boolean resuming) {
    return and(fit -> fit.checkpoint = Optional.of(file)).and(fit -> fit.resume = resuming);
  }

  /**
   * Skips the scoring of held-out rows, so the model cannot give {@link FittedModel#percentiles}.
   */
  public FitOptions withoutPercentiles() {
    return and(fit -> fit.percentiles = false);
  }

  /**
   * Makes any family write its samples and fills as the training file writes numbers and blanks, as
   * one that {@link org.neboa.api.Family#keepsSpelling} does. Their numbers are rounded to the
   * column's decimals, so whole numbers stay whole. They may still leave the column's range, and
   * scores do not change.
   */
  public FitOptions keepingSpelling() {
    return and(fit -> fit.keepsSpelling = true);
  }

  /**
   * Goes on from a model, keeping its family, columns and settings. The new rows are joined by rows
   * drawn from it, as many as it was fitted to, up to 2 million cells. A {@code table} learns new
   * labels and ranges; other families leave out the rows with a new label, with a note.
   */
  public FitOptions from(FittedModel model) {
    long rows = model.provenance().map(Provenance::trainingRows).orElse(0);
    return and(
        fit -> fit.start = Optional.of(new Continuation(model.model(), rows, model::sample)));
  }

  /**
   * Makes a private fit's guarantee one for each value of a column, which the rows were read with
   * as their subject.
   */
  public FitOptions withSubject(String column) {
    return and(fit -> fit.subject = Optional.of(column));
  }

  /**
   * For a private fit, declares all the labels that a column may have, which must be public
   * knowledge.
   */
  public FitOptions withPublicLabels(String column, List<String> labels) {
    List<String> own = labels.stream().distinct().toList();
    return and(fit -> fit.labels.put(column, own));
  }

  /**
   * The same for the least and the greatest value of a number or a time, written as in a condition.
   */
  public FitOptions withPublicBounds(String column, String low, String high) {
    return and(fit -> fit.bounds.put(column, List.of(low, high)));
  }

  /** How many rows to draw from the model given to {@link #from}. With 0, only new rows count. */
  public FitOptions remembering(int rows) {
    if (rows < 0) {
      throw new InputException("the rows to remember cannot number " + rows);
    }
    return and(fit -> fit.remembered = OptionalInt.of(rows));
  }

  /**
   * For rows that lie elsewhere, such as on a cluster. The table given to the fit is then a sample,
   * which sets the columns and gives the scores for percentiles. {@code whole} is handed that
   * sample as the family reads it, and makes the model of all the rows.
   */
  public FitOptions forSampleOf(long rows, Estimator whole) {
    return and(fit -> fit.elsewhere = Optional.of(new FitRequest.Elsewhere(rows, whole)));
  }

  FitRequest request() {
    FitRequest request = new FitRequest();
    options.accept(request);
    return request;
  }

  private FitOptions and(Consumer<FitRequest> option) {
    return new FitOptions(options.andThen(option));
  }
}
