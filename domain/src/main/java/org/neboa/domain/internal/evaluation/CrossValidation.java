package org.neboa.domain.internal.evaluation;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.FitContext;
import org.neboa.api.Model;
import org.neboa.api.Scores;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.domain.Split;
import org.neboa.domain.internal.math.Vectors;

/**
 * The rows that models are fitted to and tested on, so that their figures can be compared. Test
 * rows that were given, or held out once, are the case of one fold.
 *
 * @param rows every row that any fold trains on
 * @param standardised whether figures are as if each real column were divided by its standard
 *     deviation in the fold's training rows
 */
public record CrossValidation(Table rows, List<Fold> folds, boolean standardised) {
  /** With neither folds nor test rows, one part in this many is held out. */
  public static final int PARTS = 5;

  /** The share of a fold's training rows that choose its settings, if it has no validation rows. */
  private static final double SEARCH_HOLDOUT = 1.0 / 9;

  /** The rows of one fit, those that tell it when to stop, and those of its test. */
  public record Fold(int index, Table train, Optional<Table> validation, Table test) {}

  /** A fold's model with its scores of the test rows, and whatever else its maker keeps. */
  public record Tested<T>(Model model, Scores scores, double seconds, T details) {}

  /** One model's results on every fold, with their scores standardised if that was asked for. */
  public record Outcome<T>(List<Tested<T>> folds, Standing standing) {
    public Tested<T> first() {
      return folds.get(0);
    }
  }

  /** Tests on the given rows, or else on each of some folds, or else on a random fifth. */
  public static CrossValidation of(
      Table rows,
      Optional<Table> validation,
      Optional<Table> test,
      Optional<Integer> count,
      long seed,
      boolean standardised) {
    List<Split> splits =
        test.isPresent()
            ? List.of(new Split(rows, test.get()))
            : Split.folds(rows, count.orElse(PARTS), seed).subList(0, count.orElse(1));
    // Made when asked for, since each is a copy of the table.
    List<Integer> indices = Vectors.list(splits.size(), i -> i);
    List<Fold> folds = Lists.transform(indices, i -> fold(i, splits.get(i), validation));
    return new CrossValidation(rows, folds, standardised);
  }

  private static Fold fold(int index, Split split, Optional<Table> validation) {
    return new Fold(index, split.train(), validation, split.validation());
  }

  /** Fits and tests one model on each fold in turn. */
  public <T> Outcome<T> run(Function<Fold, Tested<T>> fit) {
    List<Tested<T>> results = new ArrayList<>();
    boolean blanks = rows.hasBlanks();
    for (Fold fold : folds) {
      Tested<T> own = fit.apply(fold);
      Scores scores = own.scores;
      scores = standardised ? ComparableScores.standardised(scores, fold.train, fold.test) : scores;
      results.add(new Tested<>(own.model, scores, own.seconds, own.details));
      blanks |= fold.test.hasBlanks();
    }
    return new Outcome<>(results, Standing.of(List.of(results), blanks));
  }

  /** Where to choose a fold's settings: on its validation rows, and never on its test rows. */
  public CrossValidation within(Fold fold, Engine engine, long seed) {
    Optional<Split> given = fold.validation.map(own -> new Split(fold.train, own));
    FitContext context = new FitContext(engine, seed);
    Split split = given.orElseGet(() -> Split.of(fold.train, context, SEARCH_HOLDOUT));
    Fold only = fold(0, split, Optional.of(split.validation()));
    return new CrossValidation(rows, List.of(only), false);
  }

  /** Labels come from the whole table, so that a fold which lacks one still knows it. */
  public Fold readBy(Candidate candidate, Fold fold) {
    Table train = fold.train.alignedTo(candidate.read(rows).schema());
    return new Fold(fold.index, train, fold.validation, fold.test);
  }

  /** Warns if a table of real columns has the same row on both sides of the first fold. */
  public Optional<String> duplicatesWarning() {
    if (Candidate.realColumns(rows) < rows.width()) {
      return Optional.empty();
    }
    Fold first = folds.get(0);
    Set<Array> seen = eachRow(first.train).collect(Collectors.toSet());
    long duplicates = eachRow(first.test).filter(seen::contains).count();
    return Optional.of(
            "%s of %s held-out rows have an exact copy among the training rows, which favours families that memorise."
                .formatted(duplicates, first.test.rows()))
        .filter(warning -> duplicates > 0);
  }

  private static Stream<Array> eachRow(Table table) {
    return IntStream.range(0, table.rows()).mapToObj(row -> Array.vector(table.row(row)));
  }
}
