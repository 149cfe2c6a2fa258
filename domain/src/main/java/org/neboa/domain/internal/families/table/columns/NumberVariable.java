package org.neboa.domain.internal.families.table.columns;

import java.util.Arrays;
import org.neboa.domain.internal.codecs.ValueCounts;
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

  /** Values within this share of the column's deviation count as close. */
  private static final double CLOSE = 0.1;

  /** The standardised value is clamped to this. */
  private static final double FARTHEST_INPUT = 5;

  final Marginal marginal;
  final NormalScores scores;
  final Tail under;
  final Tail over;
  final double[] frequent;
  private final double mean;
  private final double deviation;

  private NumberVariable(
      Marginal marginal, Tail under, Tail over, double[] frequent, double mean, double deviation) {
    this.marginal = marginal;
    this.scores = new NormalScores(marginal);
    this.under = under;
    this.over = over;
    this.frequent = frequent;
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
  public void writeInputs(double k, double[] inputs, int at) {
    double inside = Math.max(marginal.low(), Math.min(marginal.high(), k));
    writeInputs(inside, cell(inside), inputs, at);
  }

  /** The same for a value in the range whose cell is at hand. */
  public void writeInputs(double k, NormalScores.Cell cell, double[] inputs, int at) {
    int token = Arrays.binarySearch(frequent, k);
    inputs[at + (token < 0 ? frequent.length : token)] = 1;
    int first = at + tokens();
    inputs[first] = cell.middle();
    inputs[first + 1] = Math.max(-FARTHEST_INPUT, Math.min(FARTHEST_INPUT, (k - mean) / deviation));
    for (int ramp = 0; ramp < RAMPS; ramp++) {
      inputs[first + 2 + ramp] =
          Math.max(0, Math.min(1, RAMPS * cell.quantile() - ramp)) - (RAMPS - ramp - 0.5) / RAMPS;
    }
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

  /** By its marginal alone. */
  double logMass(double k) {
    return inRange(k) ? Math.log(inside() * marginal.mass(k)) : logTail(k);
  }

  /** How many steps to each side count as close to a value. */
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
}
