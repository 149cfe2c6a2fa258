package org.neboa.domain.internal.frameworks.tabular.columns;

import com.google.common.primitives.Doubles;
import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.neboa.api.tensor.Array;
import org.neboa.domain.internal.codecs.Packed;
import org.neboa.domain.internal.codecs.ValueCounts;
import org.neboa.domain.internal.math.Lazy;
import org.neboa.domain.internal.math.Vectors;

/**
 * An integer. Each frequent value has a token, and the last token, "other", leads to a mixture of
 * logistics over {@link NormalScores}:
 *
 * <pre>
 * P(k) = P(the token of k) + P(other) x the mixture's mass on the interval of k
 * </pre>
 *
 * <p>That is scaled down by the two {@link Tail}s, which hold the values outside the training
 * range.
 */
public final class NumberVariable implements Variable {
  /** The log of the least scale of a logistic, in normal scores. */
  public static final double LOG_FLOOR = Math.log(0.003);

  /** Log-scales are clamped here, so that no logistic reaches the scores that mean infinity. */
  public static final double LARGEST_LOG_SCALE = 2;

  private static final int MOST_FREQUENT = 100;

  /** A token lets the network recall single rows, so a value with few of them must stand out. */
  private static final int LEAST_COUNT = 10;

  private static final int AMPLE_COUNT = 100;

  /** A value with this many times the rows that the steps around it have is a mass of its own. */
  private static final int ISOLATED = 4;

  private static final int RAMPS = 8;

  /** Saved forests count by these bins, so neither number may change. */
  private static final int MOST_BINS = 250;

  private static final int ROWS_IN_A_BIN = 6;

  /** Values within this share of the column's deviation count as close. */
  private static final double CLOSE = 0.1;

  /** The standardised value is clamped to this. */
  private static final double FARTHEST_INPUT = 5;

  final Marginal marginal;
  final NormalScores scores;
  final Tail under;
  final Tail over;
  final double[] frequent;
  final Lazy<ScoreGrid> grid;
  public final double mean;
  public final double deviation;

  private NumberVariable(
      Marginal marginal, Tail under, Tail over, double[] frequent, double mean, double deviation) {
    this.marginal = marginal;
    this.scores = new NormalScores(marginal);
    this.under = under;
    this.over = over;
    this.frequent = frequent;
    this.grid = new Lazy<>(() -> new ScoreGrid(scores, frequent));
    this.mean = mean;
    this.deviation = deviation;
  }

  /**
   * The variable of these values.
   *
   * @param smooth whether no value may have a mass of its own
   * @param open whether values outside the range keep more than a trace of probability
   */
  static NumberVariable of(SharedCounts column, boolean smooth, boolean open) {
    ValueCounts data = column.cells();
    Marginal marginal = smooth ? Marginal.smooth(column) : Marginal.fit(column).marginal();
    int n = data.values.length;
    double mean = Vectors.sum(n, i -> data.counts[i] / data.total * data.values[i]);
    double variance =
        Vectors.sum(n, i -> data.counts[i] / data.total * Math.pow(data.values[i] - mean, 2));
    double[] frequent =
        Arrays.stream(data.commonest(smooth ? 0 : MOST_FREQUENT, LEAST_COUNT))
            .filter(i -> column.shared().test(data.values[i]))
            .filter(i -> data.counts[i] >= AMPLE_COUNT || standsOut(data, i))
            .mapToDouble(i -> data.values[i])
            .toArray();
    Tail under = Tail.of(column, -1, open);
    Tail over = Tail.of(column, 1, open);
    double deviation = Math.max(0.5, Math.sqrt(variance));
    return new NumberVariable(marginal, under, over, frequent, mean, deviation);
  }

  /**
   * Whether a value is over twice as common as the values around it, on average, or lies far from
   * them, as a tariff's prices do.
   */
  private static boolean standsOut(ValueCounts data, int i) {
    int first = Math.max(0, i - 2);
    int last = Math.min(data.counts.length - 1, i + 2);
    double around = Arrays.stream(data.counts, first, last + 1).sum() - data.counts[i];
    return data.counts[i] > 2 * around / Math.max(1, last - first)
        || data.counts[i] > ISOLATED * around / (data.values[last] - data.values[first]);
  }

  static NumberVariable read(Packed.Reader in) {
    return new NumberVariable(
        Marginal.read(in),
        Tail.read(in),
        Tail.read(in),
        in.next(),
        in.nextNumber(),
        in.nextNumber());
  }

  @Override
  public void write(Packed.Writer out) {
    marginal.write(out);
    under.write(out);
    over.write(out);
    out.add(frequent).add(mean).add(deviation);
  }

  @Override
  public int tokens() {
    return frequent.length + 1;
  }

  /** After the tokens: the normal score, the standardised value, and ramps over the quantile. */
  @Override
  public int inputs() {
    return tokens() + 2 + RAMPS;
  }

  @Override
  public boolean inRange(double k) {
    return k >= marginal.low() && k <= marginal.high();
  }

  /** A value outside the range reads as the nearer end. */
  @Override
  public void writeInputs(double value, Array.Builder inputs, int at) {
    double k = clamped(value);
    double quantile = scores.quantile(k);
    int token = token(k);
    inputs.set(at + (token < 0 ? frequent.length : token), 1);
    int first = at + tokens();
    inputs.set(first, scores.middle(k, quantile));
    inputs.set(first + 1, Vectors.clamp((k - mean) / deviation, -FARTHEST_INPUT, FARTHEST_INPUT));
    for (int ramp = 0; ramp < RAMPS; ramp++) {
      inputs.set(
          first + 2 + ramp,
          Vectors.clamp(RAMPS * quantile - ramp, 0, 1) - (RAMPS - ramp - 0.5) / RAMPS);
    }
  }

  /** A value's index among the frequent ones, or -1. */
  int token(double k) {
    return Vectors.indexOf(frequent, k);
  }

  /** The nearest value in the range. */
  public double clamped(double k) {
    return Math.max(marginal.low(), Math.min(marginal.high(), k));
  }

  /** Whether it keeps to a few values with gaps between, or one value has much of the mass. */
  public boolean isLumpy() {
    boolean hasGaps = 2 * frequent.length < marginal.high() - marginal.low();
    return heavyValues().findAny().isPresent()
        || (hasGaps && Arrays.stream(frequent).map(marginal::mass).sum() > 0.5);
  }

  /** The values that have a twentieth of the mass each. */
  private DoubleStream heavyValues() {
    return Arrays.stream(frequent).filter(k -> marginal.mass(k) > 0.05);
  }

  public NormalScores.Cell cell(double k) {
    return scores.cell(k);
  }

  /**
   * The mixture starts with most of each frequent value's mass, since it generalises better than a
   * token.
   */
  @Override
  public double[] startingLogits() {
    return Vectors.of(
        tokens(), t -> t < frequent.length ? StrictMath.log(marginal.mass(frequent[t]) / 4) : 0);
  }

  @Override
  public Conditional given(double[] outputs) {
    return new NumberConditional(this, outputs);
  }

  /** Bins start at quantiles, at halves of the outer ones, and at the values that often repeat. */
  @Override
  public Partition partition(int rows) {
    double[] repeated = marginal.commonest(MOST_BINS - 64);
    int even = Math.max(1, Math.min(rows / ROWS_IN_A_BIN, MOST_BINS - 32 - repeated.length));
    DoubleStream outer =
        DoubleStream.iterate(0.5 / even, share -> share * rows >= ROWS_IN_A_BIN, share -> share / 2)
            .limit(5)
            .flatMap(share -> DoubleStream.of(share, 1 - share));
    double[] quantiles =
        DoubleStream.concat(outer, IntStream.range(0, even).mapToDouble(i -> (double) i / even))
            .map(share -> marginal.integerAt(share, marginal.low(), marginal.high()))
            .toArray();
    double[] ends = {marginal.low(), marginal.high() + 1};
    double[] all =
        Doubles.concat(quantiles, repeated, heavyValues().map(k -> k + 1).toArray(), ends);
    double[] starts = new ValueCounts(Arrays.stream(all)).values;
    double[] below = Arrays.stream(starts).map(marginal::below).toArray();
    IntToDoubleFunction median =
        i -> marginal.integerAt((below[i] + below[i + 1]) / 2, starts[i], starts[i + 1] - 1);
    return new Partition(starts, below, Vectors.of(starts.length - 1, median));
  }

  @Override
  public Conditional given(Partition bins, Partition.Odds odds) {
    return new BinnedConditional(this, bins, odds);
  }

  /** By its marginal alone. */
  double logMass(double k) {
    return inRange(k) ? Math.log(inside() * marginal.mass(k)) : logTail(k);
  }

  /** How many steps away a value may be, and count as close. */
  double reach() {
    return Math.floor(CLOSE * deviation);
  }

  /** The probability of the whole range. */
  double inside() {
    return 1 - under.mass() - over.mass();
  }

  double logTail(double k) {
    return k < marginal.low()
        ? under.logMass(marginal.low() - k)
        : over.logMass(k - marginal.high());
  }

  /** A distribution within the range, to which the tails are added. */
  interface Distribution extends Conditional {
    NumberVariable variable();

    /**
     * Far out, a difference of distribution functions loses its digits; a value's mass does not.
     */
    @Override
    default double logMassNear(double k) {
      double reach = variable().reach();
      double near = reach == 0 ? 0 : mass(Allowed.between(k - reach, k + reach));
      return near > 1e-9 ? Math.log(near) : Math.max(logMass(k), Math.log(near));
    }

    @Override
    default double mass(Allowed values) {
      double low = variable().marginal.low();
      double high = variable().marginal.high();
      return variable().inside() * share(values)
          + variable().under.mass(low - values.high(), low - values.low())
          + variable().over.mass(values.low() - high, values.high() - high);
    }
  }
}
