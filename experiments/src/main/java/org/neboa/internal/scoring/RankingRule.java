package org.neboa.internal.scoring;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.neboa.api.Evaluation;
import org.neboa.api.Interval;
import org.neboa.api.Kind;
import org.neboa.api.Model;

/**
 * Orders models that scored the same rows. Annealing chains can all miss one mode, which makes
 * scores too high and leaves their interval narrow. So an estimate comes before an exact figure
 * only if its proven lower bound does.
 *
 * @param blanks whether the rows have blank cells. An order-agnostic model's score of such a row is
 *     marked approximate, but is still normalised, and so is taken at its value
 */
public record RankingRule(boolean blanks) {
  /** In nats. Annealing gives an interval of this width with about 20 effective chains. */
  private static final double WIDEST = 1.2;

  /** The best first. Estimates that pass the same exact figures go by their intervals. */
  public <T> List<T> inOrder(List<T> models, Function<T, Standing> standing) {
    List<Standing> sure = models.stream().map(standing).filter(this::isSure).toList();
    Comparator<Standing> order =
        Comparator.comparing(RankingRule::hasZeros)
            .thenComparing(
                own -> sure.stream().filter(rival -> proven(rival) >= proven(own)).count())
            .thenComparing(own -> !isSure(own))
            .thenComparing(atFaceValue());
    return models.stream().sorted(Comparator.comparing(standing, order)).toList();
  }

  /** The same winner, and then the others as papers list them: narrow estimates among the exact. */
  public <T> List<T> asLeaderboard(List<T> models, Function<T, Standing> standing) {
    List<T> ranked = new ArrayList<>(inOrder(models, standing));
    ranked.subList(1, ranked.size()).sort(Comparator.comparing(standing, atFaceValue()));
    return ranked;
  }

  /** Whether the figure cannot be far too high. */
  public boolean isReliable(Standing own) {
    return isSure(own) || own.evaluation().meanLogDensity() - proven(own) <= WIDEST / 2;
  }

  /**
   * The kind of a figure for a ranked table, such as {@code estimate, -9.10 to -8.70, unreliable,
   * at least -14.20}.
   */
  public String describe(Standing own) {
    return own.evaluation().kind()
        + own.evaluation()
            .interval()
            .filter(range -> Double.isFinite(range.low()))
            .map(range -> String.format(Locale.ROOT, ", %.2f to %.2f", range.low(), range.high()))
            .orElse("")
        + (isReliable(own) ? "" : ", unreliable")
        + (own.lowerBound().isPresent()
            ? String.format(Locale.ROOT, ", at least %.2f", proven(own))
            : "");
  }

  private Comparator<Standing> atFaceValue() {
    return Comparator.comparing(RankingRule::hasZeros)
        .thenComparing(own -> !isSure(own) && !isNarrow(own.evaluation()))
        .thenComparing(own -> -lowEnd(own.evaluation()));
  }

  private static boolean hasZeros(Standing own) {
    return own.evaluation().zeroDensityRows() > 0;
  }

  private double proven(Standing own) {
    return isSure(own)
        ? own.evaluation().meanLogDensity()
        : own.lowerBound().orElse(Double.NEGATIVE_INFINITY);
  }

  private boolean isSure(Standing own) {
    return switch (own.evaluation().kind()) {
      case EXACT, LOWER_BOUND -> true;
      case APPROXIMATE -> blanks && own.evaluation().interval().isEmpty();
      case ESTIMATE, UPPER_BOUND -> false;
    };
  }

  private static boolean isNarrow(Evaluation evaluation) {
    double width = evaluation.interval().map(range -> range.high() - range.low()).orElse(0.0);
    return width > 0 && width <= WIDEST;
  }

  private static double lowEnd(Evaluation evaluation) {
    return evaluation.interval().map(Interval::low).orElse(evaluation.meanLogDensity());
  }

  /** An estimate's error would draw weight to it, and informative blanks are another outcome. */
  public boolean canMix(Model model, Kind kind) {
    return blanks
        ? (kind == Kind.EXACT || kind == Kind.APPROXIMATE) && model.informativeBlanks().isEmpty()
        : kind == Kind.EXACT;
  }
}
