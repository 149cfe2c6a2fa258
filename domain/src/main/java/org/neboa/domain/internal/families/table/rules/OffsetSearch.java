package org.neboa.domain.internal.families.table.rules;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.neboa.api.Table;
import org.neboa.domain.internal.codecs.ValueCounts;
import org.neboa.domain.internal.families.table.columns.ColumnCodec;
import org.neboa.domain.internal.families.table.columns.Marginal;
import org.neboa.domain.internal.families.table.columns.Offset;
import org.neboa.domain.internal.families.table.columns.Rounding;
import org.neboa.domain.internal.families.table.columns.SharedCounts;
import org.neboa.domain.internal.math.Vectors;

/**
 * Finds the columns that are nearly a signed sum of others. For each column it adds or takes off
 * the other column that most reduces what is left, until none does (matching pursuit). The sum is
 * kept if the remainder is much easier to predict than the column.
 */
public final class OffsetSearch {
  private static final int MOST_ROWS = 2000;
  private static final int MOST_STEPS = 40;

  /** Each term must take off at least this share of the remaining variance. */
  private static final double LEAST_REDUCTION = 0.02;

  /** In nats for each row, and in all the rows together. */
  private static final double LEAST_GAIN = 1.5;

  private static final double LEAST_EVIDENCE = 40;

  /**
   * A term that is only correlated with the remainder gains less than this, and is dropped. An
   * exact sum keeps all its terms.
   */
  private static final double LEAST_GAIN_OF_A_TERM = 0.3;

  private record Candidate(int column, Offset offset, double gain, boolean positive) {}

  private final Table all;
  private final Table rows;
  private final List<Integer> numeric;
  private final List<Offset> offsets;

  /** Of each column less each offset that was tried, since fitting a marginal is slow. */
  private final Map<Integer, Map<Offset, Double>> likelihoods = new HashMap<>();

  private OffsetSearch(Table all, List<Integer> numeric) {
    this.all = all;
    // Not Table.spread, whose choice depends on where the cells are held.
    int count = Math.min(MOST_ROWS, all.rows());
    this.rows =
        all.selectRows(
            IntStream.range(0, count).map(i -> (int) ((long) i * all.rows() / count)).toArray());
    this.numeric = numeric;
    this.offsets = new ArrayList<>(Collections.nCopies(all.width(), Offset.NONE));
  }

  /** Each column's offset, among the numbers in these columns. They never form a circle. */
  public static List<Offset> of(Table rows, List<Integer> among) {
    List<Integer> numeric =
        among.stream().filter(i -> !rows.schema().columns().get(i).hasStates()).toList();
    OffsetSearch search = new OffsetSearch(rows, numeric);
    List<Candidate> all = new ArrayList<>();
    numeric.forEach(column -> search.candidate(column).ifPresent(all::add));
    // A relation is found from each of its columns. The plain sum of the others is preferred.
    all.sort(Comparator.comparing((Candidate c) -> !c.positive).thenComparingDouble(c -> -c.gain));
    for (Candidate first : all) {
      search.candidate(first.column).ifPresent(now -> search.offsets.set(now.column, now.offset));
    }
    return search.offsets;
  }

  private Optional<Candidate> candidate(int column) {
    Table known =
        rows.selectRows(Vectors.where(rows.rows(), r -> !Double.isNaN(rows.get(r, column))));
    if (known.rows() < 2) {
      return Optional.empty();
    }
    Offset offset = pursue(known, column);
    if (offset.added().isEmpty()) {
      return Optional.empty();
    }
    Rounding rounding = ColumnCodec.rounding(known, column);
    Function<Offset, ValueCounts> less =
        some -> new ValueCounts(Arrays.stream(ColumnCodec.steps(known, column, rounding, some)));
    Map<Offset, Double> fitted = likelihoods.computeIfAbsent(column, first -> new HashMap<>());
    Function<Offset, Double> fit =
        some -> Marginal.fit(SharedCounts.whole(less.apply(some))).logLikelihood();
    ToDoubleFunction<Offset> likelihood = some -> fitted.computeIfAbsent(some, fit);
    double whole = likelihood.applyAsDouble(offset);
    boolean exact = less.apply(offset).values.length == 1;
    for (int term : exact ? List.<Integer>of() : offset.columns()) {
      Offset fewer = offset.without(term);
      if (!fewer.added().isEmpty()
          && likelihood.applyAsDouble(fewer) > whole - LEAST_GAIN_OF_A_TERM) {
        offset = fewer;
      }
    }
    ValueCounts remainder = less.apply(offset);
    double gain = likelihood.applyAsDouble(offset) - likelihood.applyAsDouble(Offset.NONE);

    boolean positive = offset.subtracted().isEmpty() && remainder.min() + remainder.max() >= 0;
    return (exact || gain >= LEAST_GAIN)
            && gain * known.rows() >= LEAST_EVIDENCE * offset.columns().size()
        ? Optional.of(new Candidate(column, offset, gain, positive))
        : Optional.empty();
  }

  private Offset pursue(Table known, int column) {
    Map<Integer, double[]> terms = new LinkedHashMap<>();
    numeric.stream()
        .filter(other -> canBeATerm(other, column))
        .forEach(other -> terms.put(other, centred(known, other)));
    double[] left = centred(known, column);
    double first = dot(left, left);
    int[] signs = new int[known.width()];
    for (int step = 0; step < MOST_STEPS && dot(left, left) > 1e-20 * first; step++) {
      int best = -1;
      int bestSign = 0;
      double bestReduction = LEAST_REDUCTION * dot(left, left);
      for (Map.Entry<Integer, double[]> term : terms.entrySet()) {
        double along = dot(left, term.getValue());
        int sign = (int) Math.signum(along);
        double reduction = 2 * Math.abs(along) - dot(term.getValue(), term.getValue());
        if (reduction > bestReduction && signs[term.getKey()] != sign) {
          best = term.getKey();
          bestSign = sign;
          bestReduction = reduction;
        }
      }
      if (best < 0) {
        break;
      }
      signs[best] += bestSign;
      double[] chosen = Objects.requireNonNull(terms.get(best));
      for (int r = 0; r < left.length; r++) {
        left[r] -= bestSign * chosen[r];
      }
    }
    IntFunction<List<Integer>> withSign =
        sign -> numeric.stream().filter(other -> signs[other] == sign).toList();
    return new Offset(withSign.apply(1), withSign.apply(-1));
  }

  /** A term must be known wherever the column is, and must not be measured from the column. */
  private boolean canBeATerm(int term, int column) {
    return !dependsOn(term, column)
        && IntStream.range(0, all.rows())
            .noneMatch(r -> Double.isNaN(all.get(r, term)) && !Double.isNaN(all.get(r, column)));
  }

  private boolean dependsOn(int term, int column) {
    return term == column
        || offsets.get(term).columns().stream().anyMatch(earlier -> dependsOn(earlier, column));
  }

  private static double[] centred(Table rows, int column) {
    double mean = rows.known(column).average().orElse(0);
    return Arrays.stream(rows.column(column)).map(x -> x - mean).toArray();
  }

  private static double dot(double[] a, double[] b) {
    double sum = 0;
    for (int i = 0; i < a.length; i++) {
      sum += a[i] * b[i];
    }
    return sum;
  }
}
