package org.neboa.domain.internal.monitoring;

import com.google.common.primitives.Doubles;
import java.util.Arrays;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.neboa.domain.internal.math.Vectors;

/**
 * Joins a row's {@link OutlierMeasures} into one score, and ranks that among the held-out rows'
 * scores:
 *
 * <pre>
 * score = rarity(the sum of the cells' surprises) + rarity(distance) + rarity(a cell's largest excess)
 * </pre>
 *
 * <p>That is Fisher's way of joining tests. The sum finds unlikely combinations, the distance finds
 * rows far from all others, and the excess finds one wrong value among many right ones. Minus the
 * log-density stands in for the sum where a model gives no surprises. It is the second choice,
 * since a row that sits on a few point masses has a high density however strange it is.
 */
final class AnomalyScale {
  /** A cell's excess is its surprise less this quantile of its column's held-out surprises. */
  private static final double USUAL = 0.95;

  private static final double TIE = 1e-3;

  private final double[] usualSurprises;
  private final boolean hasSurprises;
  private final LogSurvival ofWhole;
  private final LogSurvival distance;
  private final LogSurvival excess;
  private final double[] heldOutExcesses;
  private final double[] heldOutScores;
  private final LogSurvival ofScore;

  AnomalyScale(OutlierMeasures heldOut) {
    int n = heldOut.rows();
    this.usualSurprises =
        Vectors.of(heldOut.width(), i -> LogSurvival.quantile(heldOut.surprisesOf(i), USUAL));
    this.heldOutExcesses = Vectors.of(n, r -> largestExcess(heldOut, r));
    this.hasSurprises = Arrays.stream(heldOut.surprises()).anyMatch(nats -> nats > 0);
    this.ofWhole = new LogSurvival(Vectors.of(n, r -> whole(heldOut, r)));
    this.distance = new LogSurvival(heldOut.distances());
    this.excess = new LogSurvival(heldOutExcesses);
    this.heldOutScores = Arrays.stream(Vectors.of(n, r -> score(heldOut, r))).sorted().toArray();
    this.ofScore = new LogSurvival(heldOutScores);
  }

  double score(OutlierMeasures rows, int r) {
    double rarity = ofWhole.of(whole(rows, r)) + distance.of(rows.distances()[r]);
    return rarity + excess.of(largestExcess(rows, r));
  }

  boolean needsLosses() {
    return !hasSurprises;
  }

  /** A score that is far past every held-out row's. */
  double beyondAll() {
    return heldOutScores[heldOutScores.length - 1] + 10;
  }

  /** The conformal p-value. Past every held-out score it goes on falling, by extrapolation. */
  double pValue(double score) {
    int n = heldOutScores.length;
    int reaching = n - Vectors.countBelow(heldOutScores, Math.nextDown(score - TIE));
    double beyond = reaching > 0 ? 0 : ofScore.of(score) - ofScore.of(heldOutScores[n - 1]);
    return (reaching + 1.0) / (n + 1) * Math.exp(-beyond);
  }

  /** The column whose cell is furthest past its usual surprise, if any is surprising at all. */
  OptionalInt mostSurprising(OutlierMeasures rows, int r) {
    return IntStream.range(0, usualSurprises.length)
        .filter(i -> rows.surprise(r, i) > 0)
        .reduce((a, b) -> excess(rows, r, b) > excess(rows, r, a) ? b : a);
  }

  /** For each column, a surprise such that this share of held-out rows pass it in any column. */
  double[] notableSurprises(double rate) {
    double margin = LogSurvival.quantile(heldOutExcesses, 1 - rate) + TIE;
    return Arrays.stream(usualSurprises).map(usual -> usual + margin).toArray();
  }

  private double whole(OutlierMeasures rows, int r) {
    return hasSurprises ? rows.totalSurprise(r) : rows.losses()[r];
  }

  private double largestExcess(OutlierMeasures rows, int r) {
    return Doubles.max(Vectors.of(usualSurprises.length, i -> excess(rows, r, i)));
  }

  private double excess(OutlierMeasures rows, int r, int column) {
    return rows.surprise(r, column) - usualSurprises[column];
  }
}
