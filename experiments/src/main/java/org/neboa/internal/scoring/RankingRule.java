package org.neboa.internal.scoring;

import java.util.Comparator;
import java.util.Locale;
import org.neboa.api.Evaluation;
import org.neboa.api.InformativeBlanks;
import org.neboa.api.Interval;
import org.neboa.api.Kind;
import org.neboa.api.Model;

/**
 * Orders evaluations of the same rows, the best first. A figure that may be far too high comes
 * after all the reliable ones, and an estimate counts as the low end of its interval.
 *
 * @param blanks whether the rows have blank cells. An order-agnostic model's score of such a row is
 *     marked approximate, but is still normalised, and so is taken at its value
 */
public record RankingRule(boolean blanks) implements Comparator<Evaluation> {
  /**
   * In nats. Annealing gives this width with about 20 effective chains. With fewer it tends to
   * underestimate log Z, and so overestimate scores, by more than the interval shows.
   */
  private static final double WIDEST_INTERVAL = 1.2;

  @Override
  public int compare(Evaluation a, Evaluation b) {
    return Comparator.comparing((Evaluation own) -> own.zeroDensityRows() > 0)
        .thenComparing(own -> !isReliable(own))
        .thenComparing(own -> -own.interval().map(Interval::low).orElse(own.meanLogDensity()))
        .compare(a, b);
  }

  public boolean isReliable(Evaluation evaluation) {
    double width = evaluation.interval().map(range -> range.high() - range.low()).orElse(0.0);
    return !(width > WIDEST_INTERVAL)
        && switch (evaluation.kind()) {
          case EXACT, LOWER_BOUND -> true;
          case ESTIMATE -> width != 0;
          case APPROXIMATE -> blanks;
          case UPPER_BOUND -> false;
        };
  }

  /**
   * The kind of a figure for a ranked table, such as {@code estimate, -9.10 to -3.10, unreliable}.
   */
  public String describe(Evaluation evaluation) {
    return evaluation.kind()
        + evaluation
            .interval()
            .filter(range -> Double.isFinite(range.low()))
            .map(range -> String.format(Locale.ROOT, ", %.2f to %.2f", range.low(), range.high()))
            .orElse("")
        + (isReliable(evaluation) ? "" : ", unreliable");
  }

  /** An estimate's error would draw weight to it, and informative blanks are another outcome. */
  public boolean canMix(Model model, Kind kind) {
    return blanks
        ? (kind == Kind.EXACT || kind == Kind.APPROXIMATE) && !(model instanceof InformativeBlanks)
        : kind == Kind.EXACT;
  }
}
