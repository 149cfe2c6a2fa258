package org.neboa.domain.internal.evaluation;

import com.google.common.collect.Lists;
import com.google.common.primitives.Doubles;
import com.google.common.primitives.Ints;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.neboa.api.Column;
import org.neboa.api.Kind;
import org.neboa.api.Model;
import org.neboa.api.Scores;
import org.neboa.api.Table;
import org.neboa.api.tensor.Engine;
import org.neboa.domain.internal.evaluation.CrossValidation.Outcome;
import org.neboa.domain.internal.frameworks.mixing.ModelMixture;
import org.neboa.domain.internal.math.Vectors;

/** The likeliest weights for a mixture of some models, by index, that scored the same rows. */
public record Mixing(List<Integer> members, List<Double> weights) {
  /** A lighter member is not worth its time. */
  private static final double LEAST_WEIGHT = 0.05;

  /** The mixture that a search found, with its scores of the test rows. */
  public record Best(Mixing mixing, Scores scores) {}

  /**
   * Empty unless at least two models earn a weight. No row judges weights that it helped to fit.
   *
   * @param validation rows to fit the weights on. Without them, each half of the test rows is
   *     scored under the weights of the other half
   */
  public static Optional<Best> search(
      List<? extends Outcome<?>> ranked, Optional<Table> validation, Engine engine) {
    List<Integer> eligible = eligible(Ints.asList(Vectors.range(ranked.size())), ranked::get);
    List<Outcome<?>> own = Lists.transform(eligible, ranked::get);
    if (own.size() < 2 || own.get(0).standing().evaluation().rows() < 2) {
      return Optional.empty();
    }
    List<Scores> test = own.stream().map(each -> each.standing().bySeed().get(0)).toList();
    Function<Table, List<Scores>> scored =
        rows -> own.stream().map(each -> each.first().model().score(rows, engine)).toList();
    Mixing found = sparse(validation.map(scored).orElse(test));
    if (found.members.size() < 2) {
      return Optional.empty();
    }
    Scores scores = validation.isPresent() ? found.scores(test) : crossFitted(test);
    return Optional.of(new Best(new Mixing(found.among(eligible), found.weights), scores));
  }

  /** Those that can be mixed, and read the columns as the first of them does. */
  public static <T> List<T> eligible(List<T> all, Function<T, Outcome<?>> outcome) {
    Function<T, List<Column>> columns = t -> outcome.apply(t).first().model().schema().columns();
    List<T> sound = all.stream().filter(own -> canMix(outcome.apply(own))).toList();
    return sound.stream()
        .filter(t -> columns.apply(t).equals(columns.apply(sound.get(0))))
        .toList();
  }

  /** Gives every model a weight. */
  public static Mixing of(List<Scores> all) {
    return new Mixing(
        Ints.asList(Vectors.range(all.size())), Doubles.asList(ModelMixture.weights(all)));
  }

  /** Drops the light members, and weighs the rest again. */
  private static Mixing sparse(List<Scores> all) {
    Mixing full = of(all);
    double least = Math.min(LEAST_WEIGHT, Collections.max(full.weights));
    List<Integer> kept = full.members.stream().filter(k -> full.weights.get(k) >= least).toList();
    return new Mixing(kept, of(Lists.transform(kept, all::get)).weights);
  }

  /** Each half of the rows under the sparse weights of the other, so that none judges its own. */
  private static Scores crossFitted(List<Scores> all) {
    List<Scores> byOtherHalf = Vectors.list(2, half -> sparse(halves(all, 1 - half)).scores(all));
    double[] logs = Vectors.of(all.get(0).rows(), row -> byOtherHalf.get(row % 2).logDensity(row));
    return new Scores(logs, row -> byOtherHalf.get(row % 2).kind(row), byOtherHalf.get(0).error());
  }

  public <T> List<T> among(List<T> all) {
    return members.stream().map(all::get).toList();
  }

  public Scores scores(List<Scores> all) {
    return ModelMixture.mixed(among(all), Doubles.toArray(weights));
  }

  public Model model(List<Model> all) {
    return ModelMixture.of(among(all), Doubles.toArray(weights));
  }

  /** An estimate's error would draw weight to it, and informative blanks are another outcome. */
  private static boolean canMix(Outcome<?> own) {
    Kind kind = own.standing().evaluation().kind();
    return own.standing().blanks()
        ? (kind == Kind.EXACT || kind == Kind.APPROXIMATE)
            && own.first().model().informativeBlanks().isEmpty()
        : kind == Kind.EXACT;
  }

  /** Each model's scores of the even rows, or of the odd ones. */
  private static List<Scores> halves(List<Scores> all, int parity) {
    int count = (all.get(0).rows() + 1 - parity) / 2;
    Function<Scores, double[]> half = own -> Vectors.of(count, i -> own.logDensity(2 * i + parity));
    return all.stream().map(own -> new Scores(half.apply(own), own.kind())).toList();
  }
}
