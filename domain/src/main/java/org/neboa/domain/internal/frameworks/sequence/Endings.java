package org.neboa.domain.internal.frameworks.sequence;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntSupplier;
import org.hipparchus.stat.StatUtils;
import org.neboa.api.Fingerprints;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Sequences;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.Bernoulli;
import org.neboa.domain.internal.codecs.Microaggregation;
import org.neboa.domain.internal.codecs.Packed;
import org.neboa.domain.internal.codecs.ValueCounts;
import org.neboa.domain.internal.math.Lazy;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.trees.Bins;
import org.neboa.domain.internal.trees.BoostedTrees;
import org.neboa.domain.internal.trees.Holders;
import org.neboa.domain.internal.trees.TreeLearner;

/**
 * The chance that a sequence ends after a row. The share of the sequences that ended at that length
 * (Kaplan and Meier 1958) gives the odds, which boosted trees correct by the state. A length that
 * no training sequence had is never drawn.
 *
 * @param lengths ascending, each with the share in {@code ending}
 * @param centres of the state's numbers, which the trees read in deviations from them
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Endings(
    double[] lengths, double[] ending, double[] centres, double[] deviations, BoostedTrees trees) {
  private static final String ARRAY = "endings";
  private static final int MOST_ROWS = 100_000;
  private static final int BINS_TO_A_DEVIATION = 32;
  private static final TreeLearner.Limits LIMITS = new TreeLearner.Limits(4, 30, 3, 1);
  private static final BoostedTrees.Schedule SCHEDULE =
      new BoostedTrees.Schedule(true, 150, 0.2, 24);
  private static final BoostedTrees NO_TREES = new BoostedTrees(List.of());

  /** From the state after each row. A length that too few sequences have gives way to a mean. */
  static Endings fit(Table rows, double[][] states, int leastSubjects, long seed) {
    List<int[]> all = Sequences.in(rows);
    double[] real = Vectors.of(all.size(), i -> all.get(i).length);
    Microaggregation shared = new Microaggregation(real, Fingerprints.NONE, leastSubjects);
    ValueCounts counts =
        new ValueCounts(Arrays.stream(real).map(own -> Math.rint(shared.mean(own))));
    double[] ending = new double[counts.values.length];
    double left = all.size();
    for (int k = 0; k < ending.length; left -= counts.counts[k++]) {
      ending[k] = counts.counts[k] / left;
    }
    double[] centres = new double[states[0].length];
    double[] deviations = new double[centres.length];
    for (int i : Vectors.range(centres.length)) {
      double[] known =
          Arrays.stream(states).mapToDouble(own -> own[i]).filter(Double::isFinite).toArray();
      if (known.length > 0) {
        centres[i] = StatUtils.mean(known);
        deviations[i] = Math.sqrt(StatUtils.populationVariance(known));
      }
    }
    Endings plain = new Endings(counts.values, ending, centres, deviations, NO_TREES);
    return new Endings(
        counts.values, ending, centres, deviations, plain.corrections(rows, all, states, seed));
  }

  /** A model whose parameters were given has no ends. */
  static Lazy<Endings> later(Snapshot snapshot, IntSupplier stateSize) {
    double[] none = {};
    return !snapshot.arrays().has(ARRAY)
        ? new Lazy<>(() -> new Endings(none, none, none, none, NO_TREES))
        : Packed.later(
            snapshot,
            ARRAY,
            in -> {
              double[] lengths = in.next();
              int size = stateSize.getAsInt();
              return new Endings(
                  lengths,
                  in.next(lengths.length),
                  in.next(size),
                  in.next(size),
                  BoostedTrees.read(in, size));
            });
  }

  Named<Array> toArrays() {
    return Named.of(
        ARRAY,
        Packed.of(out -> trees.write(out.add(lengths).add(ending).add(centres).add(deviations))));
  }

  boolean isEndless() {
    return lengths.length == 0;
  }

  /** For sequences that have reached some lengths and states. */
  double[] hazards(int[] reached, double[][] states) {
    double[] scores =
        trees.scores(features(states), Vectors.of(reached.length, k -> logOdds(reached[k])));
    return Vectors.of(scores.length, k -> 1 / (1 + Math.exp(-scores[k])));
  }

  private double logOdds(int length) {
    int at = Vectors.indexOf(lengths, length);
    boolean isBeyond = !isEndless() && length > lengths[lengths.length - 1];
    return Bernoulli.logit(isBeyond ? 1 : at < 0 ? 0 : ending[at]);
  }

  private BoostedTrees corrections(Table rows, List<int[]> all, double[][] states, long seed) {
    double[] ends = new double[states.length];
    double[] start = new double[states.length];
    boolean[] isHeldOut = new boolean[states.length];
    for (int i = 0; i < all.size(); i++) {
      int[] own = all.get(i);
      ends[own[own.length - 1]] = 1;
      for (int t = 0; t < own.length; t++) {
        start[own[t]] = logOdds(t + 1);
        isHeldOut[own[t]] = i % 5 == 0;
      }
    }
    double[] u = Randomness.of(seed).branch(ARRAY).uniforms(states.length);
    int[] open =
        Vectors.where(
            states.length, r -> Double.isFinite(start[r]) && u[r] * states.length < MOST_ROWS);
    int[] train = Vectors.where(open.length, k -> !isHeldOut[open[k]]);
    int[] validation = Vectors.where(open.length, k -> isHeldOut[open[k]]);
    if (train.length == 0 || validation.length == 0) {
      return NO_TREES;
    }
    byte[][] features =
        features(Arrays.stream(open).mapToObj(r -> states[r]).toArray(double[][]::new));
    TreeLearner learner = new TreeLearner(features, LIMITS, Holders.of(rows.selectRows(open), 5));
    return BoostedTrees.fit(
        learner,
        new BoostedTrees.Rows(Vectors.at(ends, open), Vectors.at(start, open), train, validation),
        SCHEDULE,
        Randomness.of(seed));
  }

  private byte[][] features(double[][] states) {
    byte[][] features = new byte[centres.length][states.length];
    for (int i = 0; i < centres.length; i++) {
      for (int r = 0; r < states.length; r++) {
        double bin = 128 + BINS_TO_A_DEVIATION * (states[r][i] - centres[i]) / deviations[i];
        features[i][r] = (byte) (Double.isNaN(bin) ? 0 : Vectors.clamp(bin, 1, Bins.MOST));
      }
    }
    return features;
  }
}
