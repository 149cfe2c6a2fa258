package org.neboa.domain.internal.conditioning;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.DoublePredicate;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import org.neboa.api.CellDistribution;
import org.neboa.api.Column;
import org.neboa.api.Kind;
import org.neboa.domain.internal.math.CategoricalSampler;
import org.neboa.domain.internal.math.Vectors;

/** A distribution over some values, in proportion to their weights. A value may come many times. */
public final class WeightedValues implements CellDistribution {
  /** Tilting leaves each value this share of its weight, at least. */
  private static final double LEAST_TILT = 0.01;

  private final double[] values;
  private final double[] weights;
  private final double total;
  private final Kind kind;

  /** NaN until it is first needed. */
  private volatile double mean = Double.NaN;

  /** Keeps the arrays. Some weight must be positive. */
  public WeightedValues(double[] values, double[] weights, Kind kind) {
    this.values = values;
    this.weights = weights;
    this.kind = kind;
    this.total = weightWithin(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);
  }

  /** Collects values. One that repeats the last adds to its weight. */
  public static final class Builder {
    private double[] values;
    private double[] weights;
    private int count;

    /** With room for so many values at first. */
    public Builder(int room) {
      this.values = new double[room];
      this.weights = new double[room];
    }

    public void add(double value, double weight) {
      if (count == values.length) {
        values = Arrays.copyOf(values, 2 * count);
        weights = Arrays.copyOf(weights, 2 * count);
      }
      if (count == 0 || value != values[count - 1]) {
        values[count++] = value;
      }
      weights[count - 1] += weight;
    }

    /** Empty if no value was added. */
    public Optional<WeightedValues> build(Kind kind) {
      return count == 0
          ? Optional.empty()
          : Optional.of(
              new WeightedValues(
                  Arrays.copyOf(values, count), Arrays.copyOf(weights, count), kind));
    }
  }

  /** Over the states of a column. */
  public static WeightedValues ofStates(double[] weights, Kind kind) {
    return new WeightedValues(Vectors.of(weights.length, state -> state), weights, kind);
  }

  /** The shares sum to 1. If they are all 0, the parts count alike. */
  public static WeightedValues mixture(List<WeightedValues> parts, double[] shares) {
    boolean alike = !(Arrays.stream(shares).sum() > 0);
    DoubleStream.Builder weights = DoubleStream.builder();
    for (int k = 0; k < shares.length; k++) {
      for (double weight : parts.get(k).weights) {
        weights.add(weight / parts.get(k).total * (alike ? 1 : shares[k]));
      }
    }
    double[] values = parts.stream().flatMapToDouble(part -> Arrays.stream(part.values)).toArray();
    return new WeightedValues(values, weights.build().toArray(), parts.get(0).kind);
  }

  /** What fills a blank best: a label's most likely state, or a number's mean. */
  public double bestGuess(Column column) {
    if (column.hasStates()) {
      return Vectors.argmax(probabilities(column.states()));
    }
    return column.type() == Column.Type.INTEGER ? Math.rint(mean()) : mean();
  }

  /** The distribution among the values that pass a test, unless none with any weight does. */
  public Optional<WeightedValues> among(DoublePredicate test) {
    double[] kept = new double[weights.length];
    for (int i = 0; i < kept.length; i++) {
      kept[i] = test.test(values[i]) ? weights[i] : 0;
    }
    return Optional.of(new WeightedValues(values, kept, kind)).filter(some -> some.total > 0);
  }

  /** The same weights, with each value moved. */
  public WeightedValues moved(DoubleUnaryOperator move) {
    double[] moved = new double[values.length];
    for (int i = 0; i < moved.length; i++) {
      moved[i] = move.applyAsDouble(values[i]);
    }
    return new WeightedValues(moved, weights, kind);
  }

  /** The same values, weighted by a line so that their mean comes to another, or towards it. */
  public WeightedValues tilted(double wanted) {
    double mean = mean();
    double variance = 0;
    for (int i = 0; i < values.length; i++) {
      variance += weights[i] * (values[i] - mean) * (values[i] - mean);
    }
    double slope = variance > 0 ? (wanted - mean) * total / variance : 0;
    double[] tilted = new double[weights.length];
    for (int i = 0; i < tilted.length; i++) {
      double factor = 1 + slope * (values[i] - mean);
      tilted[i] = weights[i] * (factor > LEAST_TILT ? factor : LEAST_TILT);
    }
    return new WeightedValues(values, tilted, kind);
  }

  @Override
  public Kind kind() {
    return kind;
  }

  @Override
  public double probability(double low, double high) {
    return weightWithin(low, high) / total;
  }

  @Override
  public double[] probabilities(int states) {
    double[] probabilities = new double[states];
    for (int i = 0; i < values.length; i++) {
      probabilities[(int) values[i]] += weights[i] / total;
    }
    return probabilities;
  }

  /** Measured from a likely value, so that large ones such as times lose no digits. */
  @Override
  public double mean() {
    if (!Double.isNaN(mean)) {
      return mean;
    }
    int first = 0;
    while (first < weights.length - 1 && weights[first] < total / weights.length / 2) {
      first++;
    }
    double origin = values[first];
    double sum = 0;
    for (int i = 0; i < values.length; i++) {
      sum += weights[i] * (values[i] - origin);
    }
    mean = origin + sum / total;
    return mean;
  }

  @Override
  public double quantile(double share) {
    WeightedValues sorted = ascending();
    double left = Math.max(Double.MIN_VALUE, share * total);
    double found = Double.NaN;
    // Rounding may leave a trace of the share when no value is left.
    for (int i = 0; i < values.length && left > 0; i++) {
      left -= sorted.weights[i];
      found = sorted.weights[i] > 0 ? sorted.values[i] : found;
    }
    return found;
  }

  @Override
  public double draw(double low, double high, double uniform) {
    double[] within =
        Vectors.of(values.length, i -> low <= values[i] && values[i] <= high ? weights[i] : 0);
    return values[new CategoricalSampler(within).pick(uniform)];
  }

  private WeightedValues ascending() {
    for (int i = 1; i < values.length; i++) {
      if (values[i] < values[i - 1]) {
        int[] order =
            Vectors.greatest(Vectors.of(values.length, k -> -values[k]), values.length, k -> true);
        return new WeightedValues(Vectors.at(values, order), Vectors.at(weights, order), kind);
      }
    }
    return this;
  }

  private double weightWithin(double low, double high) {
    double sum = 0;
    for (int i = 0; i < values.length; i++) {
      sum += low <= values[i] && values[i] <= high ? weights[i] : 0;
    }
    return sum;
  }
}
