package org.neboa.domain.internal.inference.chains;

import org.neboa.api.Progress;
import org.neboa.api.tensor.Array;
import org.neboa.domain.internal.math.Vectors;

/** Parallel Markov chains on a path from a simple base at {@code beta = 0} to a model at 1. */
public interface TemperedChains extends AutoCloseable {
  /** The share of a burn-in over which beta rises to 1. */
  double ANNEALED_SHARE = 0.8;

  /** Draws every chain afresh from the base. */
  void restart();

  void sweep(double beta);

  /** Weighs each chain by {@code f_to(x) / f_from(x)}, unnormalised, then sweeps at {@code to}. */
  void anneal(double from, double to);

  /** Each chain's state, as a row. */
  Array states();

  Array logWeights();

  double baseLogZ();

  @Override
  void close();

  /**
   * Anneals the chains from the base to the model, so that they reach separate modes in roughly the
   * right proportions, which sweeps at the model alone do not.
   */
  default void burnIn(int sweeps, Progress.Task task) {
    restart();
    for (int sweep = 1; sweep <= sweeps; sweep++) {
      sweep(Math.min(1, sweep / (ANNEALED_SHARE * sweeps)));
      task.advance(1);
    }
  }

  /** Annealed importance sampling (Neal 2001), over evenly spaced levels. */
  default ImportanceWeights annealed(int levels, Progress progress) {
    try (Progress.Task task = progress.begin("Annealing", levels)) {
      restart();
      for (int level = 0; level < levels; level++) {
        anneal((double) level / levels, (level + 1.0) / levels);
        task.advance(1);
      }
    }
    double base = baseLogZ();
    Array logs = logWeights();
    return new ImportanceWeights(Vectors.of(logs.shape().size(), chain -> base + logs.get(chain)));
  }
}
