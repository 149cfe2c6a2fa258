package org.neboa.domain.internal.evaluation;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.DoubleStream;
import org.neboa.api.Difference;
import org.neboa.api.Evaluation;
import org.neboa.api.Interval;
import org.neboa.api.Scores;
import org.neboa.domain.internal.evaluation.CrossValidation.Tested;
import org.neboa.domain.internal.math.Vectors;

/**
 * What a model is ranked by, among models that scored the same rows. Annealing chains can all miss
 * one mode, which makes scores too high and leaves their interval narrow. So an estimate comes
 * before an exact figure only if its proven lower bound does.
 *
 * @param lowerBound for an estimate, what its mean is proven to reach, if anything
 * @param bySeed the scores of all the test rows, under each seed's fits
 * @param seconds for one seed's fitting and scoring
 * @param blanks whether the rows have blank cells. An order-agnostic model's score of such a row is
 *     marked approximate, but is still normalised, and so is taken at its value
 */
public record Standing(
    Evaluation evaluation,
    OptionalDouble lowerBound,
    List<Scores> bySeed,
    double seconds,
    boolean blanks) {
  /** In nats. Annealing gives an interval of this width with about 20 effective chains. */
  private static final double WIDEST = 1.2;

  private static final Comparator<Standing> AT_FACE_VALUE =
      Comparator.comparing(Standing::hasZeros)
          .thenComparing(own -> !own.isSure() && !own.isNarrow())
          .thenComparing(own -> -own.lowEnd());

  /** Over several seeds, each row's score is its mean under them. */
  public static <T> Standing overSeeds(List<CrossValidation.Outcome<T>> seeds) {
    return of(
        Lists.transform(seeds, CrossValidation.Outcome::folds), seeds.get(0).standing().blanks);
  }

  static <T> Standing of(List<List<Tested<T>>> seeds, boolean blanks) {
    List<List<Scores>> scores = Lists.transform(seeds, own -> Lists.transform(own, Tested::scores));
    IntFunction<Scores> overSeeds =
        fold -> ComparableScores.meanOfEachRow(Lists.transform(scores, own -> own.get(fold)));
    Evaluation evaluation = ComparableScores.pooled(Vectors.list(seeds.get(0).size(), overSeeds));
    List<Tested<T>> fits = seeds.stream().flatMap(List::stream).toList();
    DoubleStream each = fits.stream().mapToDouble(fit -> fit.model().maxOverestimate());
    double excess =
        evaluation.interval().isEmpty() ? Double.POSITIVE_INFINITY : each.max().orElseThrow();
    double bound = evaluation.meanLogDensity() - excess;
    OptionalDouble proven = DoubleStream.of(bound).filter(Double::isFinite).findAny();
    List<Scores> bySeed = scores.stream().map(ComparableScores::joined).toList();
    double seconds = fits.stream().mapToDouble(Tested::seconds).sum() / seeds.size();
    return new Standing(evaluation, proven, bySeed, seconds, blanks);
  }

  /** The best first. Estimates that pass the same exact figures go by their intervals. */
  public static <T> List<T> ranked(List<T> models, Function<T, Standing> standing) {
    List<Standing> sure = models.stream().map(standing).filter(Standing::isSure).toList();
    Comparator<Standing> order =
        Comparator.comparing(Standing::hasZeros)
            .thenComparing(
                own -> sure.stream().filter(rival -> rival.proven() >= own.proven()).count())
            .thenComparing(own -> !own.isSure())
            .thenComparing(AT_FACE_VALUE);
    return models.stream().sorted(Comparator.comparing(standing, order)).toList();
  }

  /** The same winner, and then the others as papers list them: narrow estimates among the exact. */
  public static <T> List<T> asLeaderboard(List<T> models, Function<T, Standing> standing) {
    List<T> ranked = new ArrayList<>(ranked(models, standing));
    ranked.subList(1, ranked.size()).sort(Comparator.comparing(standing, AT_FACE_VALUE));
    return ranked;
  }

  public Optional<Difference> minus(Standing other) {
    return Difference.between(bySeed, other.bySeed);
  }

  /** Whether the figure cannot be far too high. */
  public boolean isReliable() {
    return isSure() || evaluation.meanLogDensity() - proven() <= WIDEST / 2;
  }

  /** Such as {@code estimate, -9.10 to -8.70, unreliable, at least -14.20}. */
  public String describeKind() {
    Optional<Interval> range = evaluation.interval().filter(own -> Double.isFinite(own.low()));
    return evaluation.kind()
        + range.map(r -> String.format(Locale.ROOT, ", %.2f to %.2f", r.low(), r.high())).orElse("")
        + (isReliable() ? "" : ", unreliable")
        + (lowerBound.isPresent() ? String.format(Locale.ROOT, ", at least %.2f", proven()) : "");
  }

  private boolean hasZeros() {
    return evaluation.zeroDensityRows() > 0;
  }

  private double proven() {
    return isSure() ? lowEnd() : lowerBound.orElse(Double.NEGATIVE_INFINITY);
  }

  /** The rows' own errors are independent and average out. One that they share does not. */
  private boolean isSure() {
    boolean sharesError = bySeed.stream().anyMatch(scores -> scores.error().high() > 0);
    return switch (evaluation.kind()) {
      case EXACT -> true;
      case LOWER_BOUND -> !sharesError;
      case ESTIMATE -> !sharesError && bySeed.stream().anyMatch(Scores::hasStdErrors);
      case APPROXIMATE -> blanks && evaluation.interval().isEmpty();
      case UPPER_BOUND -> false;
    };
  }

  private boolean isNarrow() {
    double width = evaluation.interval().map(range -> range.high() - range.low()).orElse(0.0);
    return width > 0 && width <= WIDEST;
  }

  private double lowEnd() {
    return evaluation.interval().map(Interval::low).orElse(evaluation.meanLogDensity());
  }
}
