package org.neboa.domain.internal.inference.networks;

import java.util.Optional;
import java.util.function.IntFunction;
import org.neboa.api.Kind;
import org.neboa.api.network.Answer;
import org.neboa.api.network.Query;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.internal.inference.elimination.BlockSearch;
import org.neboa.domain.internal.inference.elimination.BlockSearch.Found;
import org.neboa.domain.internal.inference.elimination.Constraints;
import org.neboa.domain.internal.inference.elimination.MiniBuckets;

/**
 * MAP and marginal MAP past exact elimination: the mini-buckets' best guess, and search from it.
 */
final class SearchInference {
  /** Each annealed chain has about this share of the time. */
  private static final double CHAIN_SHARE = 0.01;

  /** The searches from the best state take turns at cooling from these temperatures. */
  private static final double[] TEMPERATURES = {0, 1, 0.5, 2};

  /** A value that is within this share of the upper bound is the best there is. */
  private static final double ROUNDING = 1e-11;

  private final InferenceJob job;
  private final MiniBuckets buckets;
  private final BlockSearch search;
  private Found best;

  SearchInference(InferenceJob job, MiniBuckets buckets, double mostEntries) {
    this.job = job;
    this.buckets = buckets;
    this.search = new BlockSearch(job.graph, job.maximised, mostEntries);
    int[] guess = buckets.decode();
    this.best = search.valueOf(guess);
    if (Double.isInfinite(best.logValue())) {
      Optional<int[]> possible = new Constraints(job.graph).near(guess, job.randomness);
      best = search.valueOf(possible.orElseThrow(job::nothingPossible));
    }
  }

  /** By turns, climbs from the end of a fresh annealed chain, and reheats the best state so far. */
  Answer searched(Deadline deadline) {
    LongChain chain = new LongChain(job.network, job.whole);
    int levels = 1 + (int) (CHAIN_SHARE * chain.levelsBefore(deadline));
    int threads = job.workers.threads();
    IntFunction<Found> round =
        index -> {
          Randomness randomness = job.randomness.branch(index);
          int turn = index / threads;
          if (turn % 4 == 0) {
            double temperature = TEMPERATURES[(turn / 4 + index) % TEMPERATURES.length];
            return search.round(best, temperature, randomness, deadline::isAhead);
          }
          Found end = search.valueOf(chain.anneal(levels, randomness.branch("chain")).states());
          return Double.isInfinite(end.logValue())
              ? end
              : search.round(end, 0, randomness, deadline::isAhead);
        };
    deadline.repeat(
        round, found -> best = found.logValue() > best.logValue() ? found : best, this::isProven);
    return decoded();
  }

  Answer decoded() {
    job.assignment(variable -> best.states()[variable], best.logValue());
    job.diagnostic("upper_bound", Math.max(best.logValue(), buckets.upperBound()));
    if (!search.sumsAll) {
      job.warn(
          "The other variables are too many to sum exactly, so log_potential is a lower bound of"
              + " the assignment's value.");
    }
    return job.answer(isProven() ? Kind.EXACT : Kind.APPROXIMATE, Query.Method.MINI_BUCKET);
  }

  private boolean isProven() {
    return best.logValue()
        >= buckets.upperBound() - ROUNDING * (1 + Math.abs(buckets.upperBound()));
  }
}
