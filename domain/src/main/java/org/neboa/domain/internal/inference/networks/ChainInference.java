package org.neboa.domain.internal.inference.networks;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.neboa.api.Kind;
import org.neboa.api.Progress;
import org.neboa.api.Settings;
import org.neboa.api.network.Answer;
import org.neboa.api.network.Query;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.domain.internal.inference.chains.ChainStatistics;
import org.neboa.domain.internal.math.Vectors;

/**
 * Estimates marginals by the frequencies in Markov chains' samples, and the mode by the best state
 * visited.
 */
record ChainInference(InferenceJob job, boolean metropolis) {
  /** A large network gets fewer chains, down to 8. */
  private static final int USUAL_CHAINS = 32;

  private static final int USUAL_CELLS = 50_000;

  Answer run(Engine engine) {
    int usual = Math.max(8, Math.min(USUAL_CHAINS, USUAL_CELLS / job.network.size()));
    Settings settings = job.settings.suggest(ChainStatistics.CHAINS, usual);
    int count = settings.get(ChainStatistics.CHAINS);
    int samples = settings.get(ChainStatistics.SAMPLES);
    int thinning = settings.get(ChainStatistics.THINNING);
    int burnIn = settings.get(ChainStatistics.BURN_IN);
    FactorTensors tensors = new FactorTensors(job.network);
    ChainStatistics statistics = new ChainStatistics(job.stateCount(), count, samples);
    double[] atFirst = {};
    double best = Double.NEGATIVE_INFINITY;
    try (NetworkChains chains =
            new NetworkChains(tensors, job.copies(count), metropolis, job.randomness, engine);
        Progress.Task task = job.progress.begin("Sampling", burnIn + (long) samples * thinning)) {
      chains.burnIn(burnIn, task);
      for (int sample = 0; sample < samples; sample++) {
        IntStream.range(0, thinning).forEach(sweep -> chains.sweep(1));
        task.advance(thinning);
        Array x = chains.states();
        record(x, sample, statistics);
        atFirst = sample == 0 ? chains.logPotentials() : atFirst;
        best = job.task == Query.Task.MAP ? keepBest(x, chains.logPotentials(), best) : best;
      }
    }
    if (tensors.hasZeros) {
      job.warn(
          "The network has zeros, which can trap a chain that changes one variable at a time, even"
              + " where chains agree.");
    }
    if (job.task == Query.Task.MAR) {
      return marginals(statistics, atFirst);
    }
    if (Double.isInfinite(best)) {
      throw job.nothingPossible();
    }
    return job.answer(Kind.APPROXIMATE);
  }

  private void record(Array x, int sample, ChainStatistics statistics) {
    int width = job.network.size();
    for (int chain = 0; chain < x.shape().extent(0); chain++) {
      int own = chain;
      job.statesOf(variable -> (int) x.get(own * width + variable))
          .forEach(state -> statistics.add(state, own, sample, 1));
    }
  }

  private double keepBest(Array x, double[] logPotentials, double before) {
    int chain = Vectors.argmax(logPotentials);
    if (logPotentials[chain] > before) {
      job.assignment(
          variable -> x.get(chain * job.network.size() + variable), logPotentials[chain]);
    }
    return Math.max(before, logPotentials[chain]);
  }

  /**
   * Leaves out the chains that were still in an impossible state at their first sample. The others
   * never enter one.
   */
  private Answer marginals(ChainStatistics all, double[] atFirst) {
    long stuck = Arrays.stream(atFirst).filter(Double::isInfinite).count();
    if (atFirst.length - stuck < 2) {
      throw job.nothingPossible();
    }
    if (stuck > 0) {
      job.warn(
          "%s of the %s chains found no state of positive probability, and were left out."
              .formatted(stuck, atFirst.length));
    }
    ChainStatistics statistics = all.only(chain -> Double.isFinite(atFirst[chain]));
    // A state that was never seen is not thereby known to be impossible.
    job.frequencies(
        statistics::mean, state -> Math.max(1 / statistics.count(), statistics.stdError(state)));
    job.diagnostic("r_hat", statistics.rHat());
    job.diagnostic("effective_sample_size", statistics.effectiveSize());
    statistics.disagreement().ifPresent(job::warn);
    return job.answer(Kind.ESTIMATE);
  }
}
