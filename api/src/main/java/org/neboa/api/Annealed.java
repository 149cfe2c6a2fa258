package org.neboa.api;

import org.neboa.api.tensor.Engine;

/** A model whose normalising constant can be estimated by annealing, in either direction. */
public interface Annealed extends Model {
  /** The log Z that scores use. */
  Figure logZ(Engine engine);

  /** Log Z by annealed importance sampling, whether or not the model knows it exactly. */
  Figure estimateLogZ(long seed, Engine engine, Progress progress);

  /**
   * Each row's log-density by reverse annealing (Burda, Grosse and Salakhutdinov 2015), which errs
   * low where the forward estimate errs high.
   */
  Scores reverseAnneal(Table rows, int chainsPerRow, long seed, Engine engine, Progress progress);
}
