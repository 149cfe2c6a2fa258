package org.neboa.domain.internal.codecs;

import java.util.Arrays;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.neboa.domain.internal.math.Vectors;

/**
 * The distribution of one column of integers by itself, over its range. It is a mixture of
 *
 * <ul>
 *   <li>masses at the values that repeat, each in proportion to its count less 1;
 *   <li>a {@link QuantileCurve}; and
 *   <li>that curve rounded to multiples of 5, 10, 60 and so on, since people favour round numbers.
 * </ul>
 *
 * <p>The weights maximise the leave-one-out likelihood, so values that repeat by chance get no
 * mass.
 */
public final class Marginal {
  private static final double[] ROUND_STEPS =
      DoubleStream.concat(
              DoubleStream.of(25, 60, 300, 900, 3600),
              IntStream.range(0, 10)
                  .mapToDouble(power -> Math.pow(10, power))
                  .flatMap(ten -> DoubleStream.of(ten, 5 * ten)))
          .sorted()
          .toArray();

  private static final int EM_ITERATIONS = 40;

  /** A pseudocount for the plain curve, so that every integer in the range keeps some mass. */
  private static final double PRIOR = 0.05;

  /** A step whose weight ends below this is dropped. */
  private static final double NEGLIGIBLE = 0.005;

  /** A marginal, with the mean of its leave-one-out log-likelihood. */
  public record Fit(Marginal marginal, double logLikelihood) {}

  private final QuantileCurve curve;
  private final double[] steps;
  private final double[] weights;
  private final double[] repeated;
  private final double[] masses;
  private final double[] massBelow;

  private Marginal(
      QuantileCurve curve, double[] steps, double[] weights, double[] repeated, double[] masses) {
    this.curve = curve;
    this.steps = steps;
    this.weights = weights;
    this.repeated = repeated;
    this.masses = masses;
    this.massBelow = new double[masses.length + 1];
    IntStream.range(0, masses.length).forEach(i -> massBelow[i + 1] = massBelow[i] + masses[i]);
  }

  /**
   * Tries a curve through all the cells, and one through the distinct values, which a large mass
   * does not bend.
   */
  public static Fit fit(ValueCounts data) {
    Fit ofCells = fit(data, QuantileCurve.of(data.values, data.counts));
    Fit ofDistinct =
        fit(data, QuantileCurve.of(data.values, Vectors.filled(data.values.length, 1)));
    return ofCells.logLikelihood > ofDistinct.logLikelihood ? ofCells : ofDistinct;
  }

  /** The curve alone. */
  public static Marginal smooth(ValueCounts data) {
    return new Marginal(
        QuantileCurve.of(data.values, data.counts),
        new double[] {1},
        new double[] {1},
        new double[0],
        new double[0]);
  }

  private static Fit fit(ValueCounts data, QuantileCurve curve) {
    double[] steps =
        Arrays.stream(ROUND_STEPS)
            .filter(step -> step == 1 || step <= data.max() - data.min())
            .toArray();
    double repeats = data.total - data.values.length;
    // One row for each step, and a last one for the masses, with the cell itself left out.
    double[][] likelihoods = new double[steps.length + 1][];
    Arrays.setAll(
        likelihoods,
        part ->
            part < steps.length
                ? Arrays.stream(data.values).map(k -> rounded(curve, steps[part], k)).toArray()
                : Arrays.stream(data.counts)
                    .map(count -> count > 2 ? (count - 2) / (repeats - 1) : 0)
                    .toArray());
    double[] shares = Vectors.filled(likelihoods.length, 1.0 / likelihoods.length);
    double logLikelihood = 0;
    for (int iteration = 0; iteration < EM_ITERATIONS; iteration++) {
      logLikelihood = improve(shares, likelihoods, data);
    }
    int[] kept =
        IntStream.range(0, steps.length)
            .filter(part -> part == 0 || shares[part] >= NEGLIGIBLE)
            .toArray();
    double ofMasses = shares[steps.length];
    double total = ofMasses + Arrays.stream(kept).mapToDouble(part -> shares[part]).sum();
    int[] repeated =
        IntStream.range(0, data.values.length)
            .filter(i -> data.counts[i] > 1 && ofMasses > 0)
            .toArray();
    return new Fit(
        new Marginal(
            curve,
            Arrays.stream(kept).mapToDouble(part -> steps[part]).toArray(),
            Arrays.stream(kept).mapToDouble(part -> shares[part] / total).toArray(),
            Arrays.stream(repeated).mapToDouble(i -> data.values[i]).toArray(),
            Arrays.stream(repeated)
                .mapToDouble(i -> ofMasses / total * (data.counts[i] - 1) / repeats)
                .toArray()),
        logLikelihood);
  }

  /** One EM step on the weights of a mixture. Returns the mean log-likelihood before it. */
  private static double improve(double[] shares, double[][] likelihoods, ValueCounts data) {
    double[] responsibilities = new double[shares.length];
    double logLikelihood = 0;
    for (int i = 0; i < data.counts.length; i++) {
      double mixed = 0;
      for (int part = 0; part < shares.length; part++) {
        mixed += shares[part] * likelihoods[part][i];
      }
      for (int part = 0; part < shares.length; part++) {
        responsibilities[part] += data.counts[i] / mixed * shares[part] * likelihoods[part][i];
      }
      logLikelihood += data.counts[i] * Math.log(mixed);
    }
    Arrays.setAll(
        shares, part -> (responsibilities[part] + (part == 0 ? PRIOR : 0)) / (data.total + PRIOR));
    return logLikelihood / data.total;
  }

  public static Marginal read(Packed.Reader in) {
    return new Marginal(QuantileCurve.read(in), in.next(), in.next(), in.next(), in.next());
  }

  public void write(Packed.Writer out) {
    curve.write(out);
    out.add(steps).add(weights).add(repeated).add(masses);
  }

  public double low() {
    return curve.low();
  }

  public double high() {
    return curve.high();
  }

  /** The probability of an integer in the range. */
  public double mass(double k) {
    int at = Arrays.binarySearch(repeated, k);
    double mass = at < 0 ? 0 : masses[at];
    for (int i = 0; i < steps.length; i++) {
      mass += weights[i] * rounded(curve, steps[i], k);
    }
    return mass;
  }

  /** The probability of the integers less than k. */
  public double below(double k) {
    if (k <= low() || k > high()) {
      return k <= low() ? 0 : 1;
    }
    double below = massBelow[Vectors.countBelow(repeated, k)];
    for (int i = 0; i < steps.length; i++) {
      double next = Math.ceil(k / steps[i]) * steps[i];
      below += weights[i] * (next > high() ? 1 : curve.below(edge(curve, steps[i], next)));
    }
    return Math.min(1, below);
  }

  /** The mass of k once the curve is rounded to the nearest multiple of a step within its range. */
  private static double rounded(QuantileCurve curve, double step, double k) {
    return Math.rint(k / step) * step != k
        ? 0
        : curve.between(edge(curve, step, k), edge(curve, step, k + step));
  }

  /** Where the values that round to this multiple begin. */
  private static double edge(QuantileCurve curve, double step, double multiple) {
    return multiple - step < curve.low()
        ? curve.low()
        : multiple > curve.high() ? curve.high() + 1 : multiple + (1 - step) / 2;
  }
}
