package org.neboa;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.neboa.api.CellDistribution;
import org.neboa.api.Column;
import org.neboa.api.Interval;
import org.neboa.api.Kind;
import org.neboa.internal.monitoring.ClassCalibration;

/** What a model expects in one cell, given the rest of its row. */
public final class Prediction {
  private final Column column;
  private final double value;
  private final Optional<Interval> interval;
  private final double[] probabilities;
  private final Kind kind;

  /** A label, from the probability of each state. */
  private Prediction(Column column, double[] probabilities, Kind kind) {
    this.column = column;
    this.value =
        IntStream.range(0, probabilities.length)
            .reduce((a, b) -> probabilities[b] > probabilities[a] ? b : a)
            .orElseThrow();
    this.interval = Optional.empty();
    this.probabilities = probabilities;
    this.kind = kind;
  }

  private Prediction(Column column, CellDistribution number, double coverage) {
    this.column = column;
    this.value = number.mean();
    this.interval =
        Optional.of(
            new Interval(number.quantile((1 - coverage) / 2), number.quantile((1 + coverage) / 2)));
    this.probabilities = new double[0];
    this.kind = number.kind();
  }

  static Prediction of(
      Column column, CellDistribution cell, double coverage, ClassCalibration calibration) {
    return column.hasStates()
        ? new Prediction(
            column,
            calibration.apply(cell.probabilities(column.states())),
            cell.kind().and(calibration.kind()))
        : new Prediction(column, cell, coverage);
  }

  /** A number's mean, or the index of the most likely label. */
  public double value() {
    return value;
  }

  /** The same as it is written: a label's text, a time, or a number. */
  public String text() {
    return column.spell(value);
  }

  /** For a number, the central interval that has the probability which was asked for. */
  public Optional<Interval> interval() {
    return interval;
  }

  /** Each label's probability, in the column's order. A column of 0 and 1 has those two labels. */
  public Map<String, Double> probabilities() {
    Map<String, Double> all = new LinkedHashMap<>();
    column.stateNames().forEach(label -> all.put(label, probabilities[all.size()]));
    return all;
  }

  /** The probability of the label with this index. */
  public double probability(int label) {
    return probabilities[label];
  }

  public Kind kind() {
    return kind;
  }

  @Override
  public String toString() {
    return text();
  }
}
