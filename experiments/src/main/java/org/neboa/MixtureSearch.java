package org.neboa;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.neboa.api.Scores;
import org.neboa.api.Table;
import org.neboa.api.tensor.Engine;
import org.neboa.domain.Operations;
import org.neboa.internal.scoring.RankingRule;

/** Finds the best mixture of a comparison's models. No row judges weights that it helped to fit. */
final class MixtureSearch {
  /** A lighter member is not worth its time. */
  private static final double LEAST_WEIGHT = 0.05;

  /** The indices of the members that are kept, and their weights. */
  private static final class Weights {
    final int[] kept;
    final double[] values;

    Weights(List<Scores> all) {
      double[] first = Operations.mixtureWeights(all);
      double least = Math.min(LEAST_WEIGHT, Arrays.stream(first).max().orElseThrow());
      this.kept = IntStream.range(0, first.length).filter(k -> first[k] >= least).toArray();
      this.values = Operations.mixtureWeights(picked(all, kept));
    }

    Scores mix(List<Scores> all) {
      return Operations.mixtureScores(picked(all, kept), values);
    }
  }

  private MixtureSearch() {}

  /**
   * Empty unless at least two models earn a weight.
   *
   * @param ranked the best first
   * @param validation rows to fit the weights on. Without them, each half of the held-out rows is
   *     scored under the weights of the other half
   */
  static Optional<Ranking.Mixture> among(
      List<Ranking.Entry> ranked, RankingRule rule, Optional<Table> validation, Engine engine) {
    List<Ranking.Entry> sound =
        ranked.stream()
            .filter(own -> rule.canMix(own.model().model(), own.evaluation().kind()))
            .toList();
    List<Ranking.Entry> entries =
        sound.stream()
            .filter(
                own ->
                    own.model().schema().columns().equals(sound.get(0).model().schema().columns()))
            .toList();
    if (entries.size() < 2 || entries.get(0).evaluation().rows() < 2) {
      return Optional.empty();
    }
    List<Scores> heldOut = entries.stream().map(own -> own.scores().orElseThrow()).toList();
    Function<Table, List<Scores>> scored =
        rows -> entries.stream().map(own -> own.model().model().score(rows, engine)).toList();
    Weights weights = new Weights(validation.map(scored).orElse(heldOut));
    return weights.kept.length < 2
        ? Optional.empty()
        : Optional.of(
            new Ranking.Mixture(
                picked(entries, weights.kept),
                Arrays.stream(weights.values).boxed().toList(),
                validation.isPresent() ? weights.mix(heldOut) : crossFitted(heldOut)));
  }

  private static Scores crossFitted(List<Scores> all) {
    List<Scores> byOtherHalf =
        IntStream.of(1, 0)
            .mapToObj(
                parity -> new Weights(all.stream().map(own -> half(own, parity)).toList()).mix(all))
            .toList();
    return new Scores(
        IntStream.range(0, all.get(0).rows())
            .mapToDouble(row -> byOtherHalf.get(row % 2).logDensity(row))
            .toArray(),
        row -> byOtherHalf.get(row % 2).kind(row),
        byOtherHalf.get(0).error());
  }

  private static Scores half(Scores all, int parity) {
    return new Scores(
        IntStream.range(0, all.rows())
            .filter(row -> row % 2 == parity)
            .mapToDouble(all::logDensity)
            .toArray(),
        all.kind());
  }

  private static <T> List<T> picked(List<T> all, int[] indices) {
    return Arrays.stream(indices).mapToObj(all::get).toList();
  }
}
