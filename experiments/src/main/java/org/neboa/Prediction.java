package org.neboa;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.neboa.api.Column;
import org.neboa.api.Interval;
import org.neboa.api.Kind;
import org.neboa.internal.verbs.Results;

/** What a model expects in one cell, given the rest of its row. */
public final class Prediction {
  private final Column column;
  private final Results results;
  private final int row;

  Prediction(Column column, Results results, int row) {
    this.column = column;
    this.results = results;
    this.row = row;
  }

  /** A number's mean, or the index of the most likely label. */
  public double value() {
    return results.value("prediction", row);
  }

  /** The same as it is written: a label's text, a time, or a number. */
  public String text() {
    return column.spell(value());
  }

  /** For a number, the central interval that has the probability which was asked for. */
  public Optional<Interval> interval() {
    return column.hasStates()
        ? Optional.empty()
        : Optional.of(new Interval(results.value("low", row), results.value("high", row)));
  }

  /** Each label's probability, in the column's order. A column of 0 and 1 has those two labels. */
  public Map<String, Double> probabilities() {
    Map<String, Double> all = new LinkedHashMap<>();
    column.stateNames().forEach(label -> all.put(label, probability(all.size())));
    return all;
  }

  /** The probability of the label with this index. */
  public double probability(int label) {
    return results.value("p_" + column.stateNames().get(label), row);
  }

  public Kind kind() {
    return (Kind) results.cell("kind", row);
  }

  @Override
  public String toString() {
    return text();
  }
}
