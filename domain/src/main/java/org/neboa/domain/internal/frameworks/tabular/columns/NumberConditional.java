package org.neboa.domain.internal.frameworks.tabular.columns;

import com.google.common.primitives.Doubles;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;
import org.neboa.domain.internal.math.CategoricalSampler;
import org.neboa.domain.internal.math.LogSpace;
import org.neboa.domain.internal.math.Vectors;

/**
 * A {@link NumberVariable}'s distribution in one row. The network's outputs are the tokens' logits,
 * and then the logistics' logits, means and log-scales.
 */
final class NumberConditional implements NumberVariable.Distribution {
  /** A logistic that has all the weight is stood for by about this many evenly spaced quantiles. */
  private static final int POINTS = 128;

  /** A standard logistic's evenly spaced quantiles, by their number. */
  private static final List<double[]> QUANTILES =
      Vectors.list(POINTS + 2, n -> Vectors.of(n, i -> StrictMath.log((i + 0.5) / (n - i - 0.5))));

  /** A smaller sum of masses may have lost terms, and is worked out again in logs. */
  private static final double TINY = 1e-200;

  private static final double LEAST_SCALE = Math.exp(NumberVariable.LOG_FLOOR);

  private final NumberVariable variable;
  private final double[] ofToken;
  private final double[] weights;
  private final double[] means;
  private final double[] scales;

  NumberConditional(NumberVariable variable, double[] outputs) {
    int tokens = variable.tokens();
    int K = (outputs.length - tokens) / 3;
    this.variable = variable;
    this.ofToken = Variable.softmax(outputs, 0, tokens);
    this.weights = Variable.softmax(outputs, tokens, tokens + K);
    this.means = Arrays.copyOfRange(outputs, tokens + K, tokens + 2 * K);
    this.scales = new double[K];
    for (int c = 0; c < K; c++) {
      weights[c] *= ofToken[tokens - 1];
      scales[c] =
          LEAST_SCALE
              + Math.exp(Math.min(NumberVariable.LARGEST_LOG_SCALE, outputs[tokens + 2 * K + c]));
    }
  }

  @Override
  public double logMass(double k) {
    if (!variable.inRange(k)) {
      return variable.logTail(k);
    }
    NormalScores.Cell cell = variable.cell(k);
    int token = variable.token(k);
    double mass = token < 0 ? 0 : ofToken[token];
    for (int c = 0; c < weights.length; c++) {
      double toHigh = 1 + Math.exp((means[c] - cell.high()) / scales[c]);
      double fromLow = 1 + Math.exp((cell.low() - means[c]) / scales[c]);
      double width = cell.width() / scales[c];
      mass +=
          weights[c]
              * (width < 1e-5 ? width * (1 - width / 2) : 1 - Math.exp(-width))
              / (toHigh * fromLow);
    }
    if (mass > TINY) {
      return Math.log(mass * variable.inside());
    }
    double logMass = token < 0 ? Double.NEGATIVE_INFINITY : Math.log(ofToken[token]);
    for (int c = 0; c < weights.length; c++) {
      double interval =
          -LogSpace.add(0, (means[c] - cell.high()) / scales[c])
              - LogSpace.add(0, (cell.low() - means[c]) / scales[c])
              + Math.log(-Math.expm1(-cell.width() / scales[c]));
      logMass = LogSpace.add(logMass, Math.log(weights[c]) + interval);
    }
    return logMass + Math.log(variable.inside());
  }

  @Override
  public NumberVariable variable() {
    return variable;
  }

  @Override
  public double share(Allowed values) {
    double from = variable.scores.start(values.low());
    double to = variable.scores.start(values.high() + 1);
    double share = 0;
    double[] frequent = variable.frequent;
    for (int i = Vectors.countBelow(frequent, values.low());
        i < frequent.length && frequent[i] <= values.high();
        i++) {
      share += ofToken[i];
    }
    for (int c = 0; c < weights.length; c++) {
      share += weights[c] * between(from, to, c);
    }
    return share;
  }

  @Override
  public void forEachPoint(Allowed values, Variable.PointVisitor visitor) {
    Within within = new Within(values);
    double total = Arrays.stream(within.masses).sum();
    ScoreGrid grid = variable.grid.get();
    int tokens = variable.frequent.length;
    int[] places =
        new int[tokens + (int) (POINTS * Math.sqrt(weights.length)) + weights.length + 1];
    double[] masses = new double[places.length];
    System.arraycopy(grid.placeOfFrequent, 0, places, 0, tokens);
    System.arraycopy(within.masses, 0, masses, 0, tokens);
    int count = tokens;
    boolean isWhole = within.to - within.from == 2 * NormalScores.FAR;
    for (int c = 0; c < weights.length && total > 0; c++) {
      double mass = within.masses[tokens + c];
      int points = (int) Math.ceil(POINTS * Math.sqrt(mass / total));
      double[] standard = isWhole ? QUANTILES.get(points) : within.quantiles(c, points);
      for (int i = 0; i < points; i++) {
        places[count + i] = grid.placeOf(means[c] + scales[c] * standard[i]);
      }
      Arrays.fill(masses, count, count + points, mass / points);
      count += points;
    }

    grid.forEach(
        places,
        masses,
        count,
        (k, mass) -> visitor.visit(Vectors.clamp(k, values.low(), values.high()), mass));
  }

  @Override
  public double draw(Allowed values, DoubleSupplier uniforms) {
    Within within = new Within(values);
    CategoricalSampler sampler = new CategoricalSampler(within.masses);
    if (!(sampler.total() > 0)) {
      return Double.NaN;
    }
    int c = sampler.pick(uniforms.getAsDouble()) - variable.frequent.length;
    if (c < 0) {
      return variable.frequent[c + variable.frequent.length];
    }
    double from = below(within.from, c);
    double u = from + uniforms.getAsDouble() * (below(within.to, c) - from);
    double k = variable.scores.integerAt(means[c] + scales[c] * Math.log(u / (1 - u)));
    return Math.max(values.low(), Math.min(values.high(), k));
  }

  @Override
  public double highestLogMassNear(Allowed values, double atLeast) {
    double best = atLeast;
    double[] tried = new double[means.length];
    for (int c = 0; c < means.length; c++) {
      tried[c] = variable.grid.get().integerNear(means[c]);
      if (values.contains(tried[c]) && Doubles.indexOf(tried, tried[c]) == c) {
        best = Math.max(best, logMassNear(tried[c]));
      }
    }
    return highestAmong(values, 0, variable.frequent.length, best);
  }

  /**
   * The same among a run of the frequent values, which is passed over if it has too little mass.
   */
  private double highestAmong(Allowed values, int from, int to, double best) {
    double[] frequent = variable.frequent;
    if (to == from || frequent[from] > values.high() || frequent[to - 1] < values.low()) {
      return best;
    }
    if (to - from == 1) {
      return values.passes(frequent[from]) ? Math.max(best, logMassNear(frequent[from])) : best;
    }
    Allowed near =
        Allowed.between(frequent[from] - variable.reach(), frequent[to - 1] + variable.reach());
    int middle = (from + to) / 2;
    return Math.log(mass(near)) < best
        ? best
        : highestAmong(values, middle, to, highestAmong(values, from, middle, best));
  }

  @Override
  public DoubleStream modes() {
    return DoubleStream.concat(
        Arrays.stream(variable.frequent),
        Arrays.stream(means).map(variable.grid.get()::integerNear));
  }

  private double between(double from, double to, int c) {
    return from < to ? below(to, c) - below(from, c) : 0;
  }

  /** A logistic's distribution function. */
  private double below(double z, int c) {
    return Math.abs(z) == NormalScores.FAR
        ? Math.max(0, Math.signum(z))
        : 1 / (1 + Math.exp((means[c] - z) / scales[c]));
  }

  /** The mass that each frequent value, and then each logistic, has in an interval of integers. */
  private final class Within {
    final double from;
    final double to;
    final double[] masses;

    Within(Allowed values) {
      double[] frequent = variable.frequent;
      this.from = variable.scores.start(values.low());
      this.to = variable.scores.start(values.high() + 1);
      this.masses = new double[frequent.length + weights.length];
      for (int i = 0; i < frequent.length; i++) {
        masses[i] = frequent[i] >= values.low() && frequent[i] <= values.high() ? ofToken[i] : 0;
      }
      for (int c = 0; c < weights.length; c++) {
        masses[frequent.length + c] = weights[c] * between(from, to, c);
      }
    }

    /** Evenly spaced quantiles of a logistic's part in the interval, on the standard scale. */
    double[] quantiles(int c, int points) {
      double first = below(from, c);
      double step = (below(to, c) - first) / points;
      double[] standard = new double[points];
      for (int i = 0; i < points; i++) {
        double u = first + (i + 0.5) * step;
        standard[i] = Math.log(u / (1 - u));
      }
      return standard;
    }
  }
}
