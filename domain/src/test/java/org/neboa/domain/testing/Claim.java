package org.neboa.domain.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import org.neboa.api.Interval;
import org.neboa.api.Kind;
import org.neboa.api.Scores;

/** What the kind of a score claims about the true probability, as assertions. */
record Claim(Kind kind, Interval error, double tolerance) {
  /** An approximation, or a bound, that is off by more than this factor is of no use. */
  private static final double LOOSEST_FACTOR = 2;

  /** The most probability that an approximation may put in the wrong cells. */
  private static final double LARGEST_TOTAL_VARIATION = 0.25;

  static Claim of(Scores scores, double tolerance) {
    return new Claim(scores.kind(), scores.error(), tolerance);
  }

  /** For a ratio of this score to another. */
  Claim over(Claim other) {
    Kind inverse =
        switch (other.kind) {
          case LOWER_BOUND -> Kind.UPPER_BOUND;
          case UPPER_BOUND -> Kind.LOWER_BOUND;
          default -> other.kind;
        };
    return new Claim(kind.and(inverse), error, Math.max(tolerance, other.tolerance));
  }

  /** For the scored probability divided by the true one. */
  void assertRatio(double ratio, String what) {
    double least =
        switch (kind) {
          case EXACT, UPPER_BOUND -> 1;
          case ESTIMATE -> Math.exp(-error.high());
          case APPROXIMATE, LOWER_BOUND -> 1 / LOOSEST_FACTOR;
        };
    double most =
        switch (kind) {
          case EXACT, LOWER_BOUND -> 1;
          case ESTIMATE -> Math.exp(-error.low());
          case APPROXIMATE, UPPER_BOUND -> LOOSEST_FACTOR;
        };
    assertThat(ratio)
        .as("%s, of the kind %s", what, kind)
        .isBetween(least - tolerance, most + tolerance);
  }

  /**
   * Pearson's statistic must lie within five standard deviations of its mean. Against a bound, only
   * the counts on its wrong side add to it.
   */
  void assertFrequencies(int[] counts, double[] probabilities) {
    int draws = Arrays.stream(counts).sum();
    double total = Arrays.stream(probabilities).sum();
    double pearson = 0;
    double totalVariation = 0;
    for (int i = 0; i < counts.length; i++) {
      double expected = draws * probabilities[i] / (kind == Kind.ESTIMATE ? total : 1);
      double excess = counts[i] - expected;
      boolean allowed =
          kind == Kind.APPROXIMATE
              || (kind == Kind.LOWER_BOUND && excess > 0)
              || (kind == Kind.UPPER_BOUND && excess < 0);
      pearson += allowed ? 0 : excess * excess / Math.max(expected, 1);
      totalVariation += Math.abs((double) counts[i] / draws - probabilities[i] / total) / 2;
    }
    long cells =
        Arrays.stream(probabilities).filter(probability -> draws * probability > 0.1).count();
    assertThat(pearson).as("Pearson's statistic").isLessThan(cells + 5 * Math.sqrt(2.0 * cells));
    if (kind != Kind.EXACT) {
      assertThat(totalVariation)
          .as("the total variation distance")
          .isLessThan(LARGEST_TOTAL_VARIATION);
    }
  }
}
