package org.neboa.domain.internal.frameworks.tabular.columns;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.neboa.domain.internal.codecs.Packed;
import org.neboa.domain.internal.codecs.ValueCounts;
import org.neboa.domain.internal.math.Vectors;

/**
 * The distribution of one column of integers by itself, over its range. It is a mixture of
 *
 * <ul>
 *   <li>masses at the values that enough subjects share, each in proportion to its count less 1;
 *   <li>a {@link QuantileCurve}; and
 *   <li>that curve rounded to multiples of 5, 10, 60 and so on, since people favour round numbers.
 * </ul>
 *
 * <p>The weights maximise the leave-one-out likelihood, so values that repeat by chance get no
 * mass.
 */
public final class Marginal {
  private static final double[] ROUND_STEPS = {
    1, 5, 10, 25, 50, 60, 100, 300, 500, 900, 1e3, 3600, 5e3, 1e4, 5e4, 1e5, 5e5, 1e6, 5e6, 1e7,
    5e7, 1e8, 5e8, 1e9, 5e9
  };

  /** Masses of this many cells have their own weight, so chance repeats do not shrink them. */
  private static final int LARGE_COUNT = 10;

  private static final int EM_ITERATIONS = 40;

  /** A pseudocount for the plain curve, so that every integer in the range keeps some mass. */
  private static final double PRIOR = 0.05;

  /** A part of the mixture is dropped unless it adds this many nats over all the cells. */
  private static final double LEAST_EVIDENCE = 6;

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
  public static Fit fit(SharedCounts data) {
    int distinct = data.distinctMeans().total;
    Fit ofCells = fit(data, QuantileCurve.of(data.means(), distinct));
    Fit ofDistinct = fit(data, QuantileCurve.of(data.distinctMeans(), distinct));
    return ofCells.logLikelihood > ofDistinct.logLikelihood ? ofCells : ofDistinct;
  }

  /** The curve alone. */
  public static Marginal smooth(SharedCounts data) {
    QuantileCurve curve = QuantileCurve.of(data.means(), data.distinctMeans().total);
    return new Marginal(curve, new double[] {1}, new double[] {1}, new double[0], new double[0]);
  }

  private static Fit fit(SharedCounts column, QuantileCurve curve) {
    ValueCounts data = column.cells();
    int n = data.values.length;
    double width = Math.max(1, data.max() - data.min());
    double[] steps = Arrays.stream(ROUND_STEPS).filter(step -> step <= width).toArray();
    double[] counts = Vectors.of(n, i -> column.shared().test(data.values[i]) ? data.counts[i] : 1);
    // The parts are the steps, and then the small and the large masses.
    int[] partOf = new int[n];
    double[] repeats = new double[steps.length + 2];
    for (int i = 0; i < n; i++) {
      partOf[i] = steps.length + (data.counts[i] < LARGE_COUNT ? 0 : 1);
      repeats[partOf[i]] += counts[i] - 1;
    }
    // Each value's likelihood under each part, with the cell itself left out.
    double[][] likelihoods = new double[repeats.length][n];
    for (int i = 0; i < n; i++) {
      for (int part = 0; part < steps.length; part++) {
        likelihoods[part][i] = rounded(curve, steps[part], data.values[i]);
      }
      likelihoods[partOf[i]][i] = counts[i] > 2 ? (counts[i] - 2) / (repeats[partOf[i]] - 1) : 0;
    }
    double[] shares = Vectors.filled(likelihoods.length, 1.0 / likelihoods.length);
    for (int iteration = 0; iteration < EM_ITERATIONS; iteration++) {
      improve(shares, likelihoods, data);
    }
    double logLikelihood = prune(shares, likelihoods, data) / data.total;
    int[] kept = Vectors.where(steps.length, part -> shares[part] > 0);
    int[] repeated = Vectors.where(n, i -> counts[i] > 1 && shares[partOf[i]] > 0);
    double[] masses = Vectors.of(n, i -> shares[partOf[i]] * (counts[i] - 1) / repeats[partOf[i]]);
    Marginal marginal =
        new Marginal(
            curve,
            Vectors.at(steps, kept),
            Vectors.at(shares, kept),
            Vectors.at(data.values, repeated),
            Vectors.at(masses, repeated));
    return new Fit(marginal, logLikelihood);
  }

  /**
   * Drops, in turn, each part that may have its weight by chance. Returns the log-likelihood of
   * what is left.
   */
  private static double prune(double[] shares, double[][] likelihoods, ValueCounts data) {
    double logLikelihood = logLikelihood(shares, likelihoods, data);
    for (int part = 1; part < shares.length; part++) {
      int dropped = part;
      double rest =
          IntStream.range(0, shares.length)
              .filter(i -> i != dropped)
              .mapToDouble(i -> shares[i])
              .sum();
      double[] without = Vectors.of(shares.length, i -> i == dropped ? 0 : shares[i] / rest);
      double less = shares[part] == 0 ? logLikelihood : logLikelihood(without, likelihoods, data);
      if (less > logLikelihood - LEAST_EVIDENCE) {
        System.arraycopy(without, 0, shares, 0, shares.length);
        logLikelihood = less;
      }
    }
    return logLikelihood;
  }

  private static double logLikelihood(double[] shares, double[][] likelihoods, ValueCounts data) {
    return Vectors.sum(
        data.counts.length, i -> data.counts[i] * Math.log(mixed(shares, likelihoods, i)));
  }

  private static double mixed(double[] shares, double[][] likelihoods, int value) {
    double mixed = 0;
    for (int part = 0; part < shares.length; part++) {
      mixed += shares[part] * likelihoods[part][value];
    }
    return mixed;
  }

  /** One EM step on the weights of the mixture. */
  private static void improve(double[] shares, double[][] likelihoods, ValueCounts data) {
    double[] responsibilities = new double[shares.length];
    for (int i = 0; i < data.counts.length; i++) {
      double mixed = mixed(shares, likelihoods, i);
      for (int part = 0; part < shares.length; part++) {
        responsibilities[part] += data.counts[i] / mixed * shares[part] * likelihoods[part][i];
      }
    }
    Arrays.setAll(
        shares, part -> (responsibilities[part] + (part == 0 ? PRIOR : 0)) / (data.total + PRIOR));
  }

  public static Marginal read(Packed.Reader in) {
    QuantileCurve curve = QuantileCurve.read(in);
    double[] steps = in.next();
    double[] weights = in.next(steps.length);
    double[] repeated = in.next();
    return new Marginal(curve, steps, weights, repeated, in.next(repeated.length));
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

  double massOfRepeated() {
    return massBelow[masses.length];
  }

  /** The probability of an integer in the range. */
  public double mass(double k) {
    int at = Vectors.indexOf(repeated, k);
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

  /**
   * The last integer from low to high with at most this mass below it. Interpolation takes turns
   * with bisection.
   */
  double integerAt(double quantile, double low, double high) {
    double from = low;
    double to = high + 1;
    double belowFrom = below(from);
    double belowTo = below(to);
    for (int probe = 1; to - from > 1; probe++) {
      double share =
          probe % 3 == 0 || belowTo <= belowFrom
              ? 0.5
              : (quantile - belowFrom) / (belowTo - belowFrom);
      double guess = Math.max(from + 1, Math.min(to - 1, Math.floor(from + share * (to - from))));
      if (guess <= from || guess >= to) {
        break;
      }
      double below = below(guess);
      if (below <= quantile) {
        from = guess;
        belowFrom = below;
      } else {
        to = guess;
        belowTo = below;
      }
    }
    return from;
  }

  /** Of the values that have a mass of their own, those with the most. */
  double[] commonest(int most) {
    return Vectors.at(repeated, Vectors.greatest(masses, most, i -> true));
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
