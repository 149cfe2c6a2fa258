package org.neboa.domain.internal.frameworks.tabular.formulas;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hipparchus.stat.StatUtils;
import org.neboa.api.Column;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.tensor.Backend;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.internal.codecs.ValueCounts;
import org.neboa.domain.internal.frameworks.tabular.columns.ColumnCodec;
import org.neboa.domain.internal.frameworks.tabular.columns.Marginal;
import org.neboa.domain.internal.frameworks.tabular.columns.Offset;
import org.neboa.domain.internal.frameworks.tabular.columns.Rounding;
import org.neboa.domain.internal.frameworks.tabular.columns.SharedCounts;
import org.neboa.domain.internal.frameworks.tabular.rules.Derivation;
import org.neboa.domain.internal.frameworks.tabular.rules.Equation;
import org.neboa.domain.internal.frameworks.tabular.rules.Formula;
import org.neboa.domain.internal.frameworks.tabular.rules.Rule;
import org.neboa.domain.internal.frameworks.tabular.rules.Term;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Refuse;

/**
 * Finds the columns that equal a formula of others, in all rows or in many, and those that lie near
 * a signed sum. A relation shows from each of its columns. The one that is derived is the one whose
 * cells it saves most nats on, and no column is derived from itself through others.
 */
public final class FormulaSearch {
  private static final int MOST_ROWS = 1000;

  /** Candidates are worked out from this many of the rows, and judged on all. */
  private static final int MOST_FITTED = 400;

  private static final int MOST_EQUATIONS = 4;

  /** A cell may lie this many steps further than rounding explains, if nearly all then do. */
  private static final int MOST_SLACK = 2;

  private static final double NEARLY_ALL = 0.9;

  /** In steps, how far a cell that has two more decimals than its terms may lie from their sum. */
  private static final int LOOSE = 200;

  /**
   * In nats for each row: what an equation with exceptions must save unless it is a copy, an
   * offset, and each term of an offset.
   */
  private static final double EQUATION_GAIN = 0.2;

  private static final double OFFSET_GAIN = 1.5;
  private static final double TERM_GAIN = 0.3;

  /** What each cell must save if factors or slack were fitted. With less, a threshold would do. */
  private static final double SHARP = 3.5;

  /** In nats over all the rows, for each column that a formula reads and once more. */
  private static final double EVIDENCE = 12;

  private record Found(int column, Derivation derivation, double gain) {}

  private record Match(Formula formula, double slack, double share, double gain) {}

  private final Table all;
  private final Table sample;
  private final double[][] rows;
  private final int leastSubjects;
  private final List<Term> terms;
  private final List<Derivation> derivations;

  private FormulaSearch(Table all, List<Integer> among, List<Derivation> given, int least) {
    int[] shuffled = Randomness.of(0).permutation(all.rows());
    int[] taken = Arrays.copyOf(shuffled, Math.min(MOST_ROWS, all.rows()));
    this.all = all;
    this.sample = all.selectRows(taken);
    this.rows = IntStream.range(0, taken.length).mapToObj(sample::row).toArray(double[][]::new);
    this.leastSubjects = least;
    this.derivations = new ArrayList<>(given);
    this.terms =
        among.stream()
            .map(i -> Term.of(all, i).select(taken))
            .flatMap(cell -> Stream.concat(Stream.of(cell), cell.parts(column(cell))))
            .filter(Term::varies)
            .toList();
  }

  /**
   * Each column's derivation, among some columns of numbers or bits.
   *
   * @param declared rules, whose equations are kept as they are
   */
  public static List<Derivation> of(
      Table rows, List<Integer> among, List<Rule> declared, int leastSubjects, Backend backend) {
    List<Equation> equations = ImmutableList.copyOf(Iterables.filter(declared, Equation.class));
    List<Derivation> given =
        Vectors.list(
            rows.width(),
            i ->
                new Derivation(
                    Offset.NONE, equations.stream().filter(each -> each.column() == i).toList()));
    for (int input : rows.schema().inputs()) {
      String name = Messages.quoted(rows.schema().names().get(input));
      Refuse.when(
          !given.get(input).equals(Derivation.NONE),
          "no rule can give the input " + name + "; solve it for another column");
    }
    FormulaSearch search = new FormulaSearch(rows, among, given, leastSubjects);
    int[] targets = among.stream().filter(search::mayDerive).mapToInt(i -> i).toArray();
    Queue<Found> queue =
        new PriorityQueue<>(
            Comparator.comparingDouble((Found each) -> -each.gain).thenComparingInt(Found::column));
    queue.addAll(backend.sideBySide(targets.length, i -> search.best(targets[i], among)).toList());
    while (!queue.isEmpty() && queue.peek().gain > 0) {
      Found next = queue.remove();
      if (!search.mayDerive(next.column)) {
        continue;
      }
      if (next.derivation.terms().stream().anyMatch(term -> search.needs(term, next.column))) {
        queue.add(search.best(next.column, among));
        continue;
      }
      // Among all the columns, a likeness may have hidden the relation from a column that gains
      // more.
      List<Integer> related =
          Lists.asList(next.column, next.derivation.terms().toArray(Integer[]::new));
      Found best =
          next.derivation.terms().stream()
              .filter(search::mayDerive)
              .map(term -> search.best(term, related))
              .reduce(next, (a, b) -> b.gain > a.gain + EVIDENCE ? b : a);
      search.derivations.set(best.column, best.derivation);
      queue.add(next);
    }
    return search.derivations;
  }

  /** An input is given, so no formula may give it. */
  private boolean mayDerive(int column) {
    return derivations.get(column).equals(Derivation.NONE)
        && !Ints.contains(all.schema().inputs(), column);
  }

  /** The equation with the share of all the rows that obey it. */
  public static Equation counted(Table rows, Formula cell, Formula formula, double slack) {
    double[] gaps =
        IntStream.range(0, rows.rows())
            .mapToObj(rows::row)
            .mapToDouble(row -> Math.abs(cell.of(row) - formula.of(row)))
            .filter(Double::isFinite)
            .toArray();
    double share =
        (double) Arrays.stream(gaps).filter(gap -> gap <= slack).count() / Math.max(1, gaps.length);
    return new Equation(cell, formula, slack, share, share == 1);
  }

  /** A tie may have been rounded either way. */
  public static double slack(Rounding rounding, int steps) {
    return rounding.value(1) * (steps + 0.500001);
  }

  private Found best(int index, List<Integer> among) {
    Term target =
        terms.stream().filter(term -> term.formula().column() == index).findAny().orElse(null);
    if (target == null) {
      return new Found(index, Derivation.NONE, 0);
    }
    boolean isBit = column(target).hasStates();
    double[] y = target.values();
    Rounding rounding = ColumnCodec.rounding(all, index);
    List<Term> usable =
        terms.stream()
            .filter(term -> among.contains(term.formula().columns().get(0)))
            .filter(term -> !needs(term.formula().columns().get(0), index))
            .filter(term -> !isBit || column(term).hasStates())
            .toList();
    int[] known = IntStream.range(0, y.length).filter(r -> !Double.isNaN(y[r])).toArray();
    List<Equation> equations = new ArrayList<>();
    Found offset = new Found(index, Derivation.NONE, 0);
    double gain = 0;
    for (int[] open = known; equations.size() < MOST_EQUATIONS && open.length >= 8; ) {
      Candidates candidates = candidates(target, rounding, usable, open);
      if (equations.isEmpty() && !isBit) {
        offset = bestOffset(target, rounding, known, candidates.offsets());
      }
      Optional<Match> best = bestMatch(target, rounding, open, candidates);
      if (best.isEmpty()) {
        break;
      }
      Match match = best.get();
      if (match.share >= NEARLY_ALL && match.share < 1) {
        // A term that is seldom anything but 0 shows only in the exceptions, so they go first.
        int[] again = Ints.concat(breaking(match, y, open), open);
        double least = match.gain + 1;
        match =
            bestMatch(target, rounding, open, candidates(target, rounding, usable, again))
                .filter(other -> other.gain > least)
                .orElse(match);
      }
      equations.add(counted(all, target.formula(), match.formula, match.slack));
      gain += match.gain;
      open = breaking(match, y, open);
      if (match.share >= NEARLY_ALL && match.share < 1) {
        // The exceptions may be only the digits that its terms' coarser rounding hides.
        Equation loose = counted(all, target.formula(), match.formula, slack(rounding, LOOSE));
        if (loose.isRule()
            && loose.slack() < Math.sqrt(StatUtils.variance(Vectors.at(y, known))) / 1000) {
          equations.add(loose);
          break;
        }
      }
    }
    double first = equations.isEmpty() ? 0 : equations.get(0).share();
    if (isBit && first < 1) {
      return offset;
    }
    return first >= NEARLY_ALL || gain > offset.gain
        ? new Found(index, new Derivation(Offset.NONE, List.copyOf(equations)), gain)
        : offset;
  }

  private static Candidates candidates(
      Term target, Rounding rounding, List<Term> usable, int[] some) {
    int[] fitted = Arrays.copyOf(some, Math.min(MOST_FITTED, some.length));
    return new Candidates(
        target.select(fitted).values(),
        rounding,
        usable.stream().map(term -> term.select(fitted)).toList());
  }

  private int[] breaking(Match match, double[] y, int[] some) {
    return Arrays.stream(some)
        .filter(r -> !(Math.abs(y[r] - match.formula.of(rows[r])) <= match.slack))
        .toArray();
  }

  private Optional<Match> bestMatch(
      Term target, Rounding rounding, int[] open, Candidates candidates) {
    double[] y = target.select(open).values();
    double[] costs = costs(Arrays.stream(y).map(rounding::index).toArray());
    Function<Formula, Stream<Match>> matches =
        formula -> {
          double[] gaps = Vectors.of(y.length, i -> Math.abs(y[i] - formula.of(rows[open[i]])));
          double least = formula.column() >= 0 ? 0 : EQUATION_GAIN * y.length;
          return IntStream.rangeClosed(0, MOST_SLACK)
              .mapToObj(steps -> match(formula, gaps, costs, rounding, steps))
              .filter(match -> match.gain > (match.share == 1 ? 0 : least))
              .filter(match -> isShared(open, gaps, match.slack));
        };
    return candidates
        .formulas(term -> term.formula().column() < 0 ? 0 : Term.ticksPerDay(column(term)))
        .flatMap(matches)
        .reduce((first, later) -> later.gain > first.gain + 1 ? later : first);
  }

  /** The nats saved on the cells that obey it, less those that it takes to say which do. */
  private static Match match(
      Formula formula, double[] gaps, double[] costs, Rounding rounding, int steps) {
    double slack = slack(rounding, steps);
    long applies = Arrays.stream(gaps).filter(Double::isFinite).count();
    // A mere regression would miss by a step or two about as often as it hit.
    long near =
        Arrays.stream(gaps).filter(gap -> gap > slack && gap <= slack(rounding, steps + 2)).count();
    int[] obeying = Vectors.where(gaps.length, i -> gaps[i] <= slack);
    double hits = obeying.length;
    double share = hits / (double) applies;
    double saved = Vectors.sum(obeying.length, i -> costs[obeying[i]]);
    double gain =
        saved
            + hits * Math.log(share / (2 * steps + 1))
            - EVIDENCE * (formula.columns().size() + 1);
    gain += share < 1 ? ((double) applies - hits) * Math.log1p(-share) : 0;
    boolean isSharp =
        (steps == 0 && (share == 1 || !formula.hasFactors())) || saved >= SHARP * hits;
    boolean isClose = isSharp && obeying.length >= 2 * near && (steps == 0 || share >= NEARLY_ALL);
    return new Match(formula, slack, share, isClose ? gain : 0);
  }

  /** A formula's constants would give away the cells of the few subjects that obey it. */
  private boolean isShared(int[] open, double[] gaps, double slack) {
    return IntStream.range(0, open.length)
            .filter(i -> gaps[i] <= slack)
            .mapToDouble(i -> sample.fingerprints().subject(open[i]))
            .distinct()
            .limit(leastSubjects)
            .count()
        == leastSubjects;
  }

  private Found bestOffset(Term target, Rounding rounding, int[] known, List<Offset> offsets) {
    int index = target.formula().column();
    Table own = sample.selectRows(known);
    Found best = new Found(index, Derivation.NONE, 0);
    double alone = Arrays.stream(costs(ColumnCodec.steps(own, index, rounding, Offset.NONE))).sum();
    for (Offset offset : offsets) {
      if (offset.columns().stream().allMatch(term -> canBeATerm(term, index))) {
        double[] left = ColumnCodec.steps(own, index, rounding, offset);
        double saved = alone - Arrays.stream(costs(left)).sum();
        int count = offset.columns().size();
        // Of an end after a start and a start before an end, the first reads better.
        boolean positive = offset.subtracted().isEmpty() && Arrays.stream(left).sum() >= 0;
        double gain = saved - (TERM_GAIN * (count - 1) + (positive ? 0 : 0.2)) * known.length;
        if (saved >= Math.max(OFFSET_GAIN * known.length, 3 * EVIDENCE * count)
            && gain > best.gain) {
          best = new Found(index, new Derivation(offset, List.of()), gain);
        }
      }
    }
    return best;
  }

  /** The nats that each integer costs by itself: by its repeats, or else by a smooth curve. */
  private static double[] costs(double[] steps) {
    ValueCounts counts = new ValueCounts(Arrays.stream(steps));
    Marginal curve = Marginal.smooth(SharedCounts.whole(counts));
    double[] costs = new double[steps.length];
    for (int i = 0; i < costs.length; i++) {
      double others = counts.counts[Vectors.countBelow(counts.values, steps[i])] - 1;
      costs[i] = -Math.log(others > 1 ? others / counts.total : curve.mass(steps[i]));
    }
    return costs;
  }

  /** A term of an offset is a number that is known wherever the column is. */
  private boolean canBeATerm(int term, int column) {
    return !all.schema().columns().get(term).hasStates()
        && IntStream.range(0, all.rows())
            .noneMatch(r -> Double.isNaN(all.get(r, term)) && !Double.isNaN(all.get(r, column)));
  }

  private boolean needs(int term, int column) {
    return term == column
        || derivations.get(term).terms().stream().anyMatch(earlier -> needs(earlier, column));
  }

  private Column column(Term term) {
    return all.schema().columns().get(term.formula().columns().get(0));
  }
}
