package org.neboa.domain.internal.inference.networks;

import java.util.Arrays;
import java.util.Optional;
import java.util.function.DoubleSupplier;
import java.util.function.IntBinaryOperator;
import org.neboa.api.Figure;
import org.neboa.api.Interval;
import org.neboa.api.Kind;
import org.neboa.api.network.Answer;
import org.neboa.api.network.Query;
import org.neboa.domain.internal.inference.chains.ImportanceWeights;
import org.neboa.domain.internal.math.LogSpace;
import org.neboa.domain.internal.math.Vectors;

/** Log Z as the mean of independent weights, and marginals as weighted frequencies. */
final class WeightedSamples {
  /** With fewer effective samples than this, the errors themselves are unreliable. */
  private static final double LEAST_EFFECTIVE_SIZE = 20;

  private final InferenceJob job;
  private double[] logWeights = new double[64];
  int count;

  /**
   * For each state, with f its frequency in a draw of weight w, the sums of {@code w f}, {@code w^2
   * f} and {@code w^2 f^2}. Weights are in units of the largest so far.
   */
  private final double[] sums;

  private final double[] crosses;
  private final double[] squares;
  private double logUnit = Double.NEGATIVE_INFINITY;

  WeightedSamples(InferenceJob job) {
    this.job = job;
    this.sums = new double[job.task == Query.Task.MAR ? job.stateCount() : 0];
    this.crosses = new double[sums.length];
    this.squares = new double[sums.length];
  }

  /** Adds independent samples, whose states are given by sample and variable. */
  void addEach(double[] logs, IntBinaryOperator states) {
    Arrays.stream(logs).forEach(this::addWeight);
    double[] weights = Arrays.stream(logs).map(this::weight).toArray();
    job.count(weights, states, sums);
    Arrays.setAll(weights, sample -> weights[sample] * weights[sample]);
    job.count(weights, states, crosses);
    System.arraycopy(crosses, 0, squares, 0, crosses.length);
  }

  /** Adds samples that depend on each other, and so count as one draw. */
  void addTogether(double[] logs, IntBinaryOperator states) {
    double logMean = LogSpace.mean(logs);
    addWeight(logMean);
    double[] own = new double[sums.length];
    job.count(Arrays.stream(logs).map(log -> weight(log) / logs.length).toArray(), states, own);
    double weight = weight(logMean);
    for (int state = 0; state < own.length; state++) {
      sums[state] += own[state];
      crosses[state] += own[state] * weight;
      squares[state] += own[state] * own[state];
    }
  }

  ImportanceWeights weights() {
    return new ImportanceWeights(Arrays.copyOf(logWeights, count));
  }

  /** From the spread of the weights if that can be trusted, and otherwise from bounds. */
  Interval interval(DoubleSupplier upperBound) {
    ImportanceWeights weights = weights();
    return weights.effectiveSize() >= LEAST_EFFECTIVE_SIZE
        ? weights.logZ().interval().orElseThrow()
        : new Interval(weights.lowerBound(), upperBound.getAsDouble());
  }

  /** Puts log Z into the answer, with this interval and kept inside it. */
  void reportLogZ(Interval interval) {
    Figure logZ = weights().logZ();
    double effective = weights().effectiveSize();
    // The low end can be wrong by chance, and then even pass a high end that is a true bound.
    Interval ordered = new Interval(Math.min(interval.low(), interval.high()), interval.high());
    double value = Math.min(ordered.high(), Math.max(ordered.low(), logZ.value()));
    job.logZ(new Figure(value, Kind.ESTIMATE, logZ.stdError(), Optional.of(ordered)));
    job.diagnostic("effective_sample_size", effective);
    if (effective == 0) {
      job.warn(
          "No sample had positive probability; the evidence is impossible, or too rare for this method.");
    } else if (effective < LEAST_EFFECTIVE_SIZE) {
      job.warn(
          "A few samples hold nearly all the weight, so log Z is probably too low and the errors too small. Its interval is made of bounds instead.");
    }
  }

  /** The answer, with these samples' marginals if they were asked for. */
  Answer answer(Query.Method method) {
    if (job.task == Query.Task.MAR) {
      marginals(weights().effectiveSize());
    }
    return job.answer(Kind.ESTIMATE, method);
  }

  /** The variance of a share p is {@code sum w^2 (f - p)^2 / (sum w)^2}. */
  private void marginals(double effective) {
    if (effective == 0) {
      throw job.nothingPossible();
    }
    double total = Arrays.stream(logWeights, 0, count).map(this::weight).sum();
    double[] p = Vectors.of(sums.length, state -> sums[state] / total);
    double[] spread =
        Vectors.of(p.length, i -> (squares[i] - 2 * p[i] * crosses[i]) / (total * total));
    double[] errors =
        Vectors.of(p.length, i -> Math.sqrt(Math.max(0, spread[i] + p[i] * p[i] / effective)));
    // A state that was never seen is not thereby known to be impossible.
    job.frequencies(i -> Math.min(1, p[i]), i -> Math.max(1 / (effective + 1), errors[i]));
  }

  private void addWeight(double log) {
    logWeights = count < logWeights.length ? logWeights : Arrays.copyOf(logWeights, 2 * count);
    logWeights[count++] = log;
    if (log > logUnit) {
      double shrink = Math.exp(logUnit - log);
      for (int state = 0; state < sums.length; state++) {
        sums[state] *= shrink;
        crosses[state] *= shrink * shrink;
        squares[state] *= shrink * shrink;
      }
      logUnit = log;
    }
  }

  private double weight(double log) {
    return Double.isInfinite(log) ? 0 : Math.exp(log - logUnit);
  }
}
