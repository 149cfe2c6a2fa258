package org.neboa.api;

import java.util.Set;
import org.neboa.api.tensor.Engine;

/**
 * A fitted distribution over rows. It is immutable, holds only heap arrays and runs on any engine.
 * What else it can answer is declared by interfaces such as {@link Imputer}.
 */
public interface Model {
  /** Everything needed to make this model again, through {@link Family#restore}. */
  Snapshot snapshot();

  default Schema schema() {
    return snapshot().schema();
  }

  /** The log-density of each row. Columns are matched as in {@link Table#alignedTo}. */
  Scores score(Table rows, Engine engine);

  /** Draws rows. A seed gives the same rows on every backend, up to rounding. */
  Table sample(int count, long seed, Engine engine);

  /**
   * Whether {@link #score} sums out these rows' blanks, or would throw {@link BlanksException}. A
   * model that does not say so itself scores them to find out.
   */
  default boolean canScore(Table rows, Engine engine) {
    return !rows.hasBlanks() || BlanksException.accepts(() -> score(rows, engine));
  }

  /**
   * Whether it keeps some probability for labels that it has never seen. If so, its methods take
   * rows with such labels, and all of a column's score alike.
   */
  default boolean scoresUnseenLabels() {
    return false;
  }

  /**
   * The columns in which it has learned where blanks fall, so that a blank is evidence. Its samples
   * have blanks there. A blank in any other column is summed out.
   */
  default Set<String> informativeBlanks() {
    return Set.of();
  }

  /** The same model, to which a blank in these columns is only a cell that nobody gave. */
  default Model withUnknown(Set<String> columns) {
    return this;
  }

  /** The most by which an estimated score is proven to be too high; infinite without a proof. */
  default double maxOverestimate() {
    return Double.POSITIVE_INFINITY;
  }

  /** How many Markov chains a sample takes its rows from in turn, or 0 if they are independent. */
  default int sampleChains() {
    return 0;
  }
}
