package org.neboa.domain.internal.families.privatenet;

import com.google.common.primitives.Ints;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.Progress;
import org.neboa.api.network.Network;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.internal.inference.networks.Potential;
import org.neboa.domain.internal.math.Tally;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.privacy.Curator;

/**
 * AIM (McKenna et al. 2022). Each round pays to choose a marginal that the field gets wrong, pays
 * to measure it, and fits the field again. When a measurement tells less than its noise, later
 * rounds get four times as much.
 */
final class Aim {
  static final int PLANNED_ROUNDS_A_VARIABLE = 16;
  private static final double CHOOSING = 0.1;
  private static final int STEPS = 20;
  private static final int LAST_STEPS = 300;

  /** The tables may grow from the first size to the last as the budget is spent. */
  private static final double FIRST_ENTRIES = 10_000;

  private static final double LAST_ENTRIES = 100_000;
  private static final int MOST_CELLS = 10_000;

  /**
   * A round takes at most so many marginals into account, and guesses them from so many drawn rows.
   */
  private static final int MOST_GUESSES = 1000;

  private static final int DRAWN_ROWS = 40_000;

  private final Curator curator;
  private final Field field;
  private final double rows;
  private final int[] sizes;

  Aim(Curator curator, Field field, double rows) {
    this.curator = curator;
    this.field = field;
    this.rows = rows;
    this.sizes = field.sizes;
  }

  Network run(Progress.Task task) {
    double whole = curator.left().rho();
    double rho = whole / (sizes.length == 1 ? 1.001 : PLANNED_ROUNDS_A_VARIABLE * sizes.length);
    for (int v = 0; v < sizes.length; v++) {
      measure(new int[] {v}, rho);
    }
    Network network = field.fit(2 * STEPS);
    boolean isLast = sizes.length == 1;
    for (int round = 0; !isLast; round++) {
      isLast = curator.left().rho() < 2 * rho;
      rho = isLast ? 0.999_999 * curator.left().rho() : rho;
      double deviation = curator.deviation((1 - CHOOSING) * rho);
      double most =
          FIRST_ENTRIES + (LAST_ENTRIES - FIRST_ENTRIES) * (1 - curator.left().rho() / whole);
      // These numbers see no row, and need not be secret.
      Randomness randomness = Randomness.of(round);
      int[][] drawn = ForwardSamples.of(network, DRAWN_ROWS, randomness);
      List<Curator.Guess> guesses =
          candidates(most, randomness).map(scope -> guess(drawn, scope, deviation)).toList();
      Curator.Guess chosen = guesses.get(curator.worst(guesses, CHOOSING * rho));
      measure(chosen.variables(), (1 - CHOOSING) * rho);
      network = field.fit(isLast ? LAST_STEPS : STEPS);
      long[] after =
          guess(ForwardSamples.of(network, DRAWN_ROWS, randomness), chosen.variables(), deviation)
              .counts();
      if (Vectors.sum(after.length, i -> (double) Math.abs(after[i] - chosen.counts()[i]))
          <= chosen.allowance()) {
        rho *= 4;
      }
      task.advance(1);
    }
    return network;
  }

  private void measure(int[] scope, double rho) {
    field.add(scope, curator.marginal(scope, rho), curator.deviation(rho));
  }

  /**
   * Every variable and pair, and each measured pair with one more variable, as far as the tables
   * stay small.
   */
  private Stream<int[]> candidates(double mostEntries, Randomness randomness) {
    Set<List<Integer>> all = new LinkedHashSet<>();
    for (int[] scope : field.scopes()) {
      for (int v = 0; v < sizes.length && scope.length < 3; v++) {
        all.add(
            IntStream.concat(Arrays.stream(scope), IntStream.of(v))
                .sorted()
                .distinct()
                .boxed()
                .toList());
      }
    }
    List<int[]> small =
        all.stream()
            .map(Ints::toArray)
            .filter(scope -> Potential.entries(sizes, scope) <= MOST_CELLS)
            .toList();
    double most = Math.max(mostEntries, field.entriesWith(new int[] {0}));
    return Arrays.stream(randomness.permutation(small.size()))
        .mapToObj(small::get)
        .filter(scope -> field.entriesWith(scope) <= most)
        .limit(MOST_GUESSES);
  }

  /**
   * The allowance is the error that a measurement's own noise would leave. A larger marginal tells
   * of more pairs.
   */
  private Curator.Guess guess(int[][] drawn, int[] scope, double deviation) {
    long[] counts =
        Arrays.stream(Tally.of(drawn, sizes, scope))
            .map(count -> Math.round((double) count * rows / DRAWN_ROWS))
            .toArray();
    return new Curator.Guess(
        scope,
        counts,
        Math.round(Math.sqrt(2 / Math.PI) * deviation * counts.length),
        scope.length);
  }
}
