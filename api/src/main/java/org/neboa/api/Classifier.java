package org.neboa.api;

import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;

/** A model of rows and their class, which classifies by Bayes' rule. */
public interface Classifier extends Model {
  /**
   * What is predicted for some rows.
   *
   * @param probabilities a row for each row, and a column for each of the label's classes
   * @param truth each row's own label, where it has one
   */
  record Prediction(Column label, Array probabilities, List<Optional<String>> truth, Kind kind) {
    /** The most probable class of a row. */
    public String classOf(int row) {
      int first = row * label.states();
      int best =
          IntStream.range(first, first + label.states())
              .reduce((a, b) -> probabilities.get(b) > probabilities.get(a) ? b : a)
              .orElseThrow();
      return label.spell(best - first);
    }

    /** The share of the labelled rows that are classified wrongly; empty if none is labelled. */
    public OptionalDouble errorRate() {
      return IntStream.range(0, truth.size())
          .filter(row -> truth.get(row).isPresent())
          .map(row -> truth.get(row).orElseThrow().equals(classOf(row)) ? 0 : 1)
          .average();
    }
  }

  /** The index of the label in the schema. */
  int labelColumn();

  /**
   * Classifies rows, which may have the label column or lack it; the prediction does not use it.
   */
  Prediction classify(Table rows, Engine engine);
}
