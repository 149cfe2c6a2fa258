package org.neboa.domain.internal.frameworks.tabular.rules;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.Column;
import org.neboa.api.Table;
import org.neboa.domain.internal.math.Vectors;

/** Finds lookups and inequalities, where there is evidence enough that they are not by chance. */
public final class RuleSearch {
  /** Pairs of labels are tried as keys for the columns that have at least so many values. */
  private static final int LEAST_VALUES_FOR_PAIRS = 8;

  /** Only so many columns of labels make pairs. Those with the most labels come first. */
  private static final int MOST_PAIRED = 12;

  private final List<Column> model;
  private final Table rows;
  private final int leastSubjects;
  private final List<Term> cells;

  private RuleSearch(List<Column> model, Table rows, List<Integer> among, int leastSubjects) {
    this.model = model;
    this.rows = rows;
    this.leastSubjects = leastSubjects;
    this.cells = among.stream().map(i -> new Term(Formula.cell(i), rows.column(i))).toList();
  }

  /**
   * The rules among some columns.
   *
   * @param model the rows' columns, without the label that stands for withheld ones
   * @param exact equations with no slack; one between two columns already says which is the larger
   * @param leastSubjects how many must hold a value for a rule to name it
   */
  public static List<Rule> of(
      List<Column> model,
      Table rows,
      List<Integer> among,
      List<Equation> exact,
      int leastSubjects) {
    RuleSearch search = new RuleSearch(model, rows, among, leastSubjects);
    List<Set<Integer>> settled = exact.stream().map(each -> Set.copyOf(each.columns())).toList();
    Stream<Rule> inequalities =
        search.inequalities().filter(rule -> !settled.contains(Set.copyOf(rule.columns())));
    return Stream.of(search.lookups(), inequalities, search.daysOfMonths(), search.codes())
        .flatMap(rules -> rules)
        .toList();
  }

  private Stream<Rule> lookups() {
    List<Determination.Key> single = cells.stream().map(cell -> key(held(cell))).toList();
    List<Determination.Key> parts =
        coarsestFirst(cells.stream().flatMap(cell -> cell.parts(column(cell))));
    List<Determination.Key> pairs = coarsestFirst(pairs());
    List<Rule> rules = new ArrayList<>();
    for (int i = 0; i < cells.size(); i++) {
      Term to = cells.get(i);
      List<Rule> found = lookups(single, to).toList();
      rules.addAll(found);
      if (found.isEmpty()) {
        boolean isVaried = single.get(i).distinct().length >= LEAST_VALUES_FOR_PAIRS;
        Stream<Rule> byParts = lookups(column(to).hasStates() ? parts : List.of(), to);
        Stream<Rule> byPairs = lookups(isVaried ? pairs : List.of(), to);
        Stream.concat(byParts, byPairs).findFirst().ifPresent(rules::add);
      }
    }
    return rules.stream();
  }

  private Stream<Rule> lookups(List<Determination.Key> keys, Term to) {
    int index = to.formula().column();
    return keys.stream()
        .filter(key -> !key.formula().reads(index))
        .flatMap(
            key ->
                Determination.find(
                    key, index, column(to), to.values(), rows.fingerprints(), leastSubjects)
                    .stream());
  }

  private List<Determination.Key> coarsestFirst(Stream<Term> keys) {
    return keys.map(this::key)
        .sorted(Comparator.comparingInt(key -> key.distinct().length))
        .toList();
  }

  private Stream<Term> pairs() {
    List<Term> labels =
        cells.stream()
            .filter(cell -> column(cell).hasStates())
            .sorted(Comparator.comparingInt(cell -> -column(cell).states()))
            .limit(MOST_PAIRED)
            .map(this::held)
            .toList();
    return IntStream.range(0, labels.size())
        .boxed()
        .flatMap(
            i ->
                labels.subList(0, i).stream()
                    .map(
                        first ->
                            first
                                .then(Operation.TIMES, 2.0 * Column.MAX_POOLED_LABELS)
                                .then(Operation.PLUS, labels.get(i))));
  }

  /** Withheld labels become blanks. */
  private Term held(Term cell) {
    Column own = column(cell);
    return new Term(
        cell.formula(),
        Arrays.stream(cell.values())
            .map(value -> !own.hasStates() || value < own.states() ? value : Double.NaN)
            .toArray());
  }

  private Determination.Key key(Term term) {
    return Determination.Key.of(term, model.get(term.formula().columns().get(0)).hasStates());
  }

  private Stream<Rule> codes() {
    return cells.stream()
        .filter(cell -> column(cell).type() == Column.Type.INTEGER)
        .filter(cell -> Term.ticksPerDay(column(cell)) == 0)
        .flatMap(cell -> Codes.find(cell, rows.fingerprints(), leastSubjects).stream());
  }

  private Stream<Rule> inequalities() {
    List<Term> numbers = cells.stream().filter(cell -> !column(cell).hasStates()).toList();
    return numbers.stream()
        .flatMap(a -> numbers.stream().filter(b -> !a.equals(b)).flatMap(b -> ordered(a, b)));
  }

  /** Two numbers can be compared, and so can two times, by the ticks of the coarser. */
  private Stream<Rule> ordered(Term a, Term b) {
    if (column(a).notation().time().isPresent() != column(b).notation().time().isPresent()) {
      return Stream.empty();
    }
    double first = Term.ticksPerDay(column(a));
    double second = Term.ticksPerDay(column(b));
    if (first != second && first * second == 0) {
      return Stream.empty();
    }
    return Inequality.find(coarsened(a, first, second), coarsened(b, second, first)).stream();
  }

  private static Term coarsened(Term time, double ticks, double wanted) {
    return ticks <= wanted
        ? time
        : wanted == 1
            ? time.then(Operation.DATE, ticks)
            : time.then(Operation.OVER, ticks / wanted).then(Operation.FLOOR, 0);
  }

  /** A day of the month that has a column of its own keeps to its month's length. */
  private Stream<Rule> daysOfMonths() {
    List<Term> years = new ArrayList<>(within(1800, 2200, 0));
    // 2000 was a leap year.
    years.add(new Term(Formula.number(2000), Vectors.filled(rows.rows(), 2000)));
    List<Rule> rules = new ArrayList<>();
    for (Term day : within(1, 31, 31)) {
      within(1, 12, 2).stream()
          .flatMap(month -> years.stream().map(year -> year.then(Operation.DAYS_IN_MONTH, month)))
          .filter(length -> isLongEnough(length, day))
          .findFirst()
          .map(length -> new Inequality(day.formula(), length.formula(), false, true))
          .ifPresent(rules::add);
    }
    return rules.stream();
  }

  /** No day passes its month's end, though a few would if the columns were shuffled apart. */
  private boolean isLongEnough(Term length, Term day) {
    double expected = 0;
    for (int end = 28; end < 31; end++) {
      double last = end;
      expected +=
          (double) Arrays.stream(length.values()).filter(days -> days == last).count()
              * (double) Arrays.stream(day.values()).filter(own -> own > last).count()
              / rows.rows();
    }
    return expected >= 3
        && IntStream.range(0, rows.rows()).noneMatch(r -> day.values()[r] > length.values()[r]);
  }

  /** The columns of integers that lie in a range, and reach at least so far. */
  private List<Term> within(double low, double high, double reached) {
    return cells.stream()
        .filter(cell -> column(cell).type() == Column.Type.INTEGER)
        .filter(cell -> Arrays.stream(cell.values()).noneMatch(x -> x < low || x > high))
        .filter(cell -> Arrays.stream(cell.values()).anyMatch(x -> x >= reached))
        .toList();
  }

  private Column column(Term cell) {
    return model.get(cell.formula().column());
  }
}
