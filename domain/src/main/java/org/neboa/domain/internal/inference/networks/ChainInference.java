package org.neboa.domain.internal.inference.networks;

import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;
import org.neboa.api.Kind;
import org.neboa.api.Progress;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.network.Answer;
import org.neboa.api.network.Query;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.domain.internal.inference.chains.ChainStatistics;
import org.neboa.domain.internal.math.Vectors;

/** Estimates marginals by frequencies in Markov chains, and the mode by the best state visited. */
record ChainInference(InferenceJob job, NetworkChains chains, Progress.Task task) {
  /** A large network gets fewer chains, down to 8. */
  private static final int USUAL_CHAINS = 32;

  private static final int USUAL_CELLS = 50_000;

  static Answer run(InferenceJob job, Engine engine) {
    int usual = Math.max(8, Math.min(USUAL_CHAINS, USUAL_CELLS / job.network.size()));
    Settings settings = job.settings.suggest(ChainStatistics.CHAINS, usual);
    Table given = job.copies(settings.get(ChainStatistics.CHAINS));
    int samples = settings.get(ChainStatistics.SAMPLES);
    int burnIn = settings.get(ChainStatistics.BURN_IN);
    long sweeps = burnIn + (long) samples * settings.get(ChainStatistics.THINNING);
    FactorTensors tensors = new FactorTensors(job.network);
    if (tensors.hasZeros) {
      job.warn(
          "The network has zeros, which can trap a chain that changes one variable at a time, even where chains agree.");
    }
    boolean metropolis = job.method == Query.Method.METROPOLIS;
    try (NetworkChains chains =
            new NetworkChains(tensors, given, metropolis, job.randomness, engine);
        Progress.Task task = job.progress.begin("Sampling", sweeps)) {
      chains.burnIn(burnIn, task);
      ChainInference sampler = new ChainInference(job, chains, task);
      return job.task == Query.Task.MAR ? sampler.marginals(samples) : sampler.mode(samples);
    }
  }

  /** The next sample, by chain and variable. */
  private IntBinaryOperator next() {
    int thinning = job.settings.get(ChainStatistics.THINNING);
    IntStream.range(0, thinning).forEach(sweep -> chains.sweep(1));
    task.advance(thinning);
    Array x = chains.states();
    return (chain, variable) -> (int) x.get(chain * job.network.size() + variable);
  }

  private Answer mode(int samples) {
    double best = Double.NEGATIVE_INFINITY;
    for (int sample = 0; sample < samples; sample++) {
      IntBinaryOperator x = next();
      double[] logs = chains.logPotentials();
      int chain = Vectors.argmax(logs);
      if (logs[chain] > best) {
        best = logs[chain];
        job.assignment(variable -> x.applyAsInt(chain, variable), best);
      }
    }
    if (Double.isInfinite(best)) {
      throw job.nothingPossible();
    }
    return job.answer(Kind.APPROXIMATE);
  }

  /** Leaves out the chains that are in an impossible state at first. The others never enter one. */
  private Answer marginals(int samples) {
    IntBinaryOperator first = next();
    double[] logs = chains.logPotentials();
    int[] kept = Vectors.where(logs.length, c -> Double.isFinite(logs[c]));
    if (kept.length < 2) {
      throw job.nothingPossible();
    }
    if (kept.length < logs.length) {
      job.warn(
          "%s of the %s chains found no state of positive probability, and were left out."
              .formatted(logs.length - kept.length, logs.length));
    }
    ChainStatistics statistics = new ChainStatistics(job.stateCount(), kept.length, samples);
    for (int sample = 0; sample < samples; sample++) {
      IntBinaryOperator x = sample == 0 ? first : next();
      for (int i = 0; i < kept.length; i++) {
        int chain = kept[i];
        for (int state : job.statesOf(variable -> x.applyAsInt(chain, variable))) {
          statistics.add(state, i, sample, 1);
        }
      }
    }
    // A state that was never seen is not thereby known to be impossible.
    double least = 1 / statistics.count();
    job.frequencies(statistics::mean, state -> Math.max(least, statistics.stdError(state)));
    job.diagnostic("r_hat", statistics.rHat());
    job.diagnostic("effective_sample_size", statistics.effectiveSize());
    statistics.disagreement().ifPresent(job::warn);
    return job.answer(Kind.ESTIMATE);
  }
}
