package org.neboa.domain.internal.verification;

import org.neboa.api.Interval;
import org.neboa.api.Kind;
import org.neboa.api.Scores;

/** What the kind of a score claims about the true probability. */
public record Claim(Kind kind, Interval error, double tolerance) {
  /** An approximation, or a bound, that is off by more than this factor is of no use. */
  static final double LOOSEST_FACTOR = 2;

  public static Claim of(Scores scores, double tolerance) {
    return new Claim(scores.kind(), scores.error(), tolerance);
  }

  /** For a ratio of this score to another. */
  public Claim over(Claim other) {
    Kind inverse =
        switch (other.kind) {
          case LOWER_BOUND -> Kind.UPPER_BOUND;
          case UPPER_BOUND -> Kind.LOWER_BOUND;
          default -> other.kind;
        };
    return new Claim(kind.and(inverse), error, Math.max(tolerance, other.tolerance));
  }

  /** Whether the scored probability may be this many times the true one. */
  public boolean allows(double ratio) {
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
    return ratio >= least - tolerance && ratio <= most + tolerance;
  }
}
