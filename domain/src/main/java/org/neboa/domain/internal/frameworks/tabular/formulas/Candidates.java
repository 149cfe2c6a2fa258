package org.neboa.domain.internal.frameworks.tabular.formulas;

import static org.neboa.domain.internal.frameworks.tabular.rules.Operation.FLOOR;
import static org.neboa.domain.internal.frameworks.tabular.rules.Operation.MINUS;
import static org.neboa.domain.internal.frameworks.tabular.rules.Operation.OVER;
import static org.neboa.domain.internal.frameworks.tabular.rules.Operation.PLUS;
import static org.neboa.domain.internal.frameworks.tabular.rules.Operation.POWER;
import static org.neboa.domain.internal.frameworks.tabular.rules.Operation.TIMES;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hipparchus.stat.StatUtils;
import org.neboa.domain.internal.codecs.ValueCounts;
import org.neboa.domain.internal.frameworks.tabular.columns.Offset;
import org.neboa.domain.internal.frameworks.tabular.columns.Rounding;
import org.neboa.domain.internal.frameworks.tabular.rules.Formula;
import org.neboa.domain.internal.frameworks.tabular.rules.Operation;
import org.neboa.domain.internal.frameworks.tabular.rules.Term;
import org.neboa.domain.internal.math.Regression;
import org.neboa.domain.internal.math.Vectors;

/** Formulas that may give a column in some rows. Most will not, and are cheap to refute. */
final class Candidates {
  /** Short formulas, which may hold in only some rows, are tried on this many. */
  private static final int PROBES = 32;

  private static final int LEAST_HITS = 5;

  /** Days in a second, a minute, an hour, a day, a week and a year. */
  private static final double[] UNITS = {1.0 / 86_400, 1.0 / 1440, 1.0 / 24, 1, 7, 365, 365.25};

  private final double[] y;
  private final Rounding rounding;
  private final List<Term> terms;
  private final List<Regression.Fit> path;

  /** The column must be known in all the rows. */
  Candidates(double[] y, Rounding rounding, List<Term> terms) {
    this.y = y;
    this.rounding = rounding;
    this.terms = terms;
    this.path = Regression.path(y, terms.stream().map(Term::values).toList(), 2);
  }

  /** The signed sums of cells that come near the column. */
  List<Offset> offsets() {
    return wholeCoefficients(path, 0.25)
        .filter(sum -> sum.containsValue(1.0))
        .filter(sum -> sum.values().stream().allMatch(c -> Math.abs(c) == 1))
        .filter(sum -> sum.keySet().stream().allMatch(j -> terms.get(j).formula().column() >= 0))
        .map(sum -> new Offset(withSign(sum, 1), withSign(sum, -1)))
        .distinct()
        .toList();
  }

  /** The simpler come first. */
  Stream<Formula> formulas(ToDoubleFunction<Term> ticksPerDay) {
    return Stream.of(copies(), pairs(), durations(ticksPerDay), sums(), multiples(), products())
        .flatMap(each -> each)
        .map(Term::formula);
  }

  /** A term, perhaps plus a constant. */
  private Stream<Term> copies() {
    Predicate<Term> oftenEqual =
        term ->
            Vectors.where(y.length, r -> y[r] == term.values()[r] && y[r] != 0).length
                >= LEAST_HITS;
    return Stream.concat(
        terms.stream().filter(oftenEqual),
        terms.stream().filter(term -> repeats(r -> y[r] - term.values()[r])).map(this::shifted));
  }

  private Stream<Term> pairs() {
    List<Term> found = new ArrayList<>();
    double slack = rounding.value(1) / 2;
    for (int i = 0; i < terms.size(); i++) {
      double[] a = terms.get(i).values();
      for (int j = 0; j < terms.size(); j++) {
        double[] b = terms.get(j).values();
        int added = 0;
        int taken = 0;
        for (int r = 0; r < Math.min(PROBES, y.length) && j != i; r++) {
          boolean telling = a[r] != 0 && b[r] != 0;
          added += telling && j > i && Math.abs(a[r] + b[r] - y[r]) < slack ? 1 : 0;
          taken += telling && Math.abs(a[r] - b[r] - y[r]) < slack ? 1 : 0;
        }
        if (Math.max(added, taken) >= 2 * LEAST_HITS) {
          found.add(terms.get(i).then(added > taken ? PLUS : MINUS, terms.get(j)));
        }
      }
    }
    return found.stream();
  }

  /** The whole units between two times. */
  private Stream<Term> durations(ToDoubleFunction<Term> ticksPerDay) {
    List<Term> times = terms.stream().filter(term -> ticksPerDay.applyAsDouble(term) > 0).toList();
    List<Term> found = new ArrayList<>();
    for (Term end : times) {
      for (Term start : times) {
        double own = ticksPerDay.applyAsDouble(end);
        double other = ticksPerDay.applyAsDouble(start);
        double ticks = Math.max(own, other);
        Term span = times(end, ticks / own).then(MINUS, times(start, ticks / other));
        Arrays.stream(UNITS)
            .filter(days -> days * ticks > 1.5)
            .mapToObj(days -> span.then(OVER, shortest(days * ticks, 1e-6)).then(FLOOR, 0))
            .filter(whole -> repeats(r -> y[r] == whole.values()[r] ? 0 : Double.NaN))
            .forEach(found::add);
      }
    }
    return found.stream();
  }

  /** Sums with whole coefficients, and then with short ones where next to nothing is left. */
  private Stream<Term> sums() {
    double step = rounding.value(1);
    double variance = StatUtils.populationVariance(y);
    return Stream.concat(
            wholeCoefficients(path, 0.5),
            path.stream()
                .filter(fit -> fit.unexplained() * variance < step * step / 2)
                .map(fit -> coefficients(fit, i -> shortest(fit, i))))
        .filter(sum -> !sum.isEmpty())
        .distinct()
        .map(sum -> shifted(combined(terms, sum, PLUS, MINUS, Candidates::times, 0)));
  }

  private Stream<Term> multiples() {
    return terms.stream().filter(term -> term.formula().column() >= 0).flatMap(this::scaled);
  }

  /** A product of powers is a sum of logarithms. A share x may also come as 1 - x or 1 + x. */
  private Stream<Term> products() {
    List<Term> factors =
        terms.stream().filter(term -> term.formula().column() >= 0).flatMap(this::factors).toList();
    int[] rows = IntStream.range(0, y.length).filter(r -> y[r] != 0).toArray();
    UnaryOperator<double[]> logs =
        values -> Arrays.stream(rows).mapToDouble(r -> Math.log(Math.abs(values[r]))).toArray();
    List<Term> usable =
        factors.stream()
            .filter(term -> Arrays.stream(rows).noneMatch(r -> term.values()[r] == 0))
            .toList();
    List<double[]> ofFactors = usable.stream().map(Term::values).map(logs).toList();
    return wholeCoefficients(Regression.path(logs.apply(y), ofFactors, 2), 0.2)
        .filter(powers -> !powers.isEmpty() && powers.size() <= 5)
        .filter(powers -> powers.values().stream().allMatch(power -> Math.abs(power) <= 3))
        .distinct()
        .map(powers -> combined(usable, powers, TIMES, OVER, Candidates::raised, 1))
        .flatMap(product -> Stream.concat(Stream.of(product), scaled(product)));
  }

  private Stream<Term> factors(Term term) {
    double most = Arrays.stream(term.values()).filter(x -> !Double.isNaN(x)).max().orElse(0);
    if (Arrays.stream(term.values()).anyMatch(x -> x < 0) || most > 100 || terms.size() > 20) {
      return Stream.of(term);
    }
    Term one = constant(1);
    Term share = most <= 1 ? term : term.then(OVER, 100);
    return Stream.of(term, one.then(MINUS, share), one.then(PLUS, share));
  }

  /** A term times the shortest factor that takes it to the column in most rows, if many agree. */
  private Stream<Term> scaled(Term term) {
    double slack = rounding.value(1) * 0.501;
    int[] rows =
        IntStream.range(0, y.length)
            .filter(
                r ->
                    Double.isFinite(y[r] / term.values()[r])
                        && Math.min(Math.abs(y[r]), Math.abs(y[r] - term.values()[r])) > 8 * slack)
            .toArray();
    // Each row allows an interval of factors. The sweep finds where most of them overlap.
    for (int count : new int[] {Math.min(PROBES, rows.length), rows.length}) {
      double[] starts = new double[count];
      double[] ends = new double[count];
      for (int i = 0; i < count; i++) {
        double x = term.values()[rows[i]];
        starts[i] = y[rows[i]] / x - slack / Math.abs(x);
        ends[i] = y[rows[i]] / x + slack / Math.abs(x);
      }
      Arrays.sort(starts);
      Arrays.sort(ends);
      int most = 0;
      double factor = 0;
      double width = 0;
      for (int opened = 0, closed = 0; opened < count; opened++) {
        while (ends[closed] < starts[opened]) {
          closed++;
        }
        if (opened + 1 - closed > most) {
          most = opened + 1 - closed;
          factor = (starts[opened] + ends[closed]) / 2;
          width = ends[closed] - factor;
        }
      }
      if (most < Math.max(LEAST_HITS, count / 8)) {
        return Stream.empty();
      }
      if (count == rows.length) {
        return Stream.of(times(term, shortest(factor, width)));
      }
    }
    return Stream.empty();
  }

  /** Whether some value, in the column's steps, comes often among the first rows. */
  private boolean repeats(IntToDoubleFunction ofRow) {
    double[] steps =
        Vectors.of(Math.min(PROBES, y.length), r -> rounding.index(ofRow.applyAsDouble(r)));
    Arrays.sort(steps);
    return IntStream.range(LEAST_HITS - 1, steps.length)
        .anyMatch(i -> steps[i] == steps[i + 1 - LEAST_HITS]);
  }

  /** A term plus the constant that most often takes it to the column. */
  private Term shifted(Term term) {
    ValueCounts gaps =
        new ValueCounts(
            IntStream.range(0, y.length).mapToDouble(r -> rounding.index(y[r] - term.values()[r])));
    double gap = gaps.total == 0 ? 0 : rounding.value(gaps.values[Vectors.argmax(gaps.counts)]);
    return gap == 0 ? term : term.then(gap < 0 ? MINUS : PLUS, Math.abs(gap));
  }

  /** The terms with positive weights come first. */
  private Term combined(
      List<Term> parts,
      Map<Integer, Double> weights,
      Operation up,
      Operation down,
      BiFunction<Term, Double, Term> weighted,
      double neutral) {
    Term all =
        weights.entrySet().stream()
            .filter(each -> each.getValue() > 0)
            .map(each -> weighted.apply(parts.get(each.getKey()), each.getValue()))
            .reduce((a, b) -> a.then(up, b))
            .orElseGet(() -> constant(neutral));
    for (Map.Entry<Integer, Double> each : weights.entrySet()) {
      if (each.getValue() < 0) {
        all = all.then(down, weighted.apply(parts.get(each.getKey()), -each.getValue()));
      }
    }
    return all;
  }

  private Term constant(double value) {
    return new Term(Formula.number(value), Vectors.filled(y.length, value));
  }

  private static Term times(Term term, double factor) {
    double divisor = shortest(1 / factor, Math.abs(1e-12 / factor));
    return factor == 1
        ? term
        : digits(divisor) < digits(factor) ? term.then(OVER, divisor) : term.then(TIMES, factor);
  }

  private static Term raised(Term term, double power) {
    return power == 1 ? term : term.then(POWER, power);
  }

  /** Of each fit that leaves less than so much unexplained. */
  private static Stream<Map<Integer, Double>> wholeCoefficients(
      List<Regression.Fit> fits, double most) {
    return fits.stream()
        .filter(fit -> fit.unexplained() < most)
        .map(fit -> coefficients(fit, i -> Math.rint(fit.coefficients()[i])));
  }

  /** The terms whose coefficient is not 0, by their index. */
  private static Map<Integer, Double> coefficients(
      Regression.Fit fit, IntToDoubleFunction rounded) {
    Map<Integer, Double> coefficients = new TreeMap<>();
    for (int i = 0; i < fit.terms().length; i++) {
      coefficients.put(fit.terms()[i], rounded.applyAsDouble(i));
    }
    coefficients.values().removeIf(c -> c == 0 || !Double.isFinite(c));
    return coefficients;
  }

  private List<Integer> withSign(Map<Integer, Double> sum, double sign) {
    return sum.entrySet().stream()
        .filter(each -> each.getValue() == sign)
        .map(each -> terms.get(each.getKey()).formula().column())
        .toList();
  }

  private static double shortest(Regression.Fit fit, int term) {
    double coefficient = fit.coefficients()[term];
    return shortest(coefficient, 5 * fit.errors()[term] + 1e-9 * Math.abs(coefficient));
  }

  /** The number with the fewest digits, or the inverse of one, that is this near. */
  private static double shortest(double x, double tolerance) {
    if (!Double.isFinite(x + 1 / x) || Math.abs(x) <= tolerance) {
      return 0;
    }
    for (int digits = 1; digits < 15; digits++) {
      MathContext context = new MathContext(digits);
      for (double near :
          List.of(
              new BigDecimal(x).round(context).doubleValue(),
              1 / new BigDecimal(1 / x).round(context).doubleValue())) {
        if (Math.abs(near - x) <= tolerance) {
          return near;
        }
      }
    }
    return x;
  }

  private static int digits(double x) {
    return BigDecimal.valueOf(x).stripTrailingZeros().precision();
  }
}
