package org.neboa;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.neboa.api.Column;
import org.neboa.api.Interval;
import org.neboa.api.Kind;
import org.neboa.internal.verbs.ResultColumn;
import org.neboa.internal.verbs.Results;

/** What a model expects in one cell, given the rest of its row. */
public final class Prediction {
  private final Column column;
  private final List<ResultColumn> results;
  private final int row;

  /** One row of the results of {@link PredictVerb}. */
  Prediction(Column column, Results results, int row) {
    this.column = column;
    this.results = results.columns();
    this.row = row;
  }

  /** A number's mean, or the index of the most likely label. */
  public double value() {
    return result(0);
  }

  /** The same as it is written: a label's text, a time, or a number. */
  public String text() {
    return column.spell(value());
  }

  /** For a number, the central interval that has the probability which was asked for. */
  public Optional<Interval> interval() {
    return column.hasStates() ? Optional.empty() : Optional.of(new Interval(result(1), result(2)));
  }

  /** Each label's probability, in the column's order. A column of 0 and 1 has those two labels. */
  public Map<String, Double> probabilities() {
    Map<String, Double> all = new LinkedHashMap<>();
    column.stateNames().forEach(label -> all.put(label, probability(all.size())));
    return all;
  }

  /** The probability of the label with this index. */
  public double probability(int label) {
    return result(1 + Objects.checkIndex(label, column.states()));
  }

  public Kind kind() {
    return (Kind) results.get(results.size() - 1).cell(row);
  }

  @Override
  public String toString() {
    return text();
  }

  private double result(int index) {
    return results.get(index).values()[row];
  }
}
