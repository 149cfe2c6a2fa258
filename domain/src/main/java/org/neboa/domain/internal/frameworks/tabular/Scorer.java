package org.neboa.domain.internal.frameworks.tabular;

import com.google.common.collect.Maps;
import com.google.common.primitives.Ints;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.neboa.api.internal.binding.Inputs;
import org.neboa.api.tensor.Engine;
import org.neboa.domain.internal.frameworks.tabular.columns.Allowed;
import org.neboa.domain.internal.frameworks.tabular.columns.CalendarField;
import org.neboa.domain.internal.frameworks.tabular.columns.ColumnCodec;
import org.neboa.domain.internal.frameworks.tabular.columns.Variable;
import org.neboa.domain.internal.math.LogSpace;
import org.neboa.domain.internal.math.Vectors;

/**
 * Scores a batch of extended rows, one column at a time. Where the rules restrict a cell to a set
 * R, its distribution p is renormalised there, and keeps a millionth for the rows that break them:
 *
 * <pre>
 * P(x) = (1 - BREACH) p(x) [x in R] / p(R) + BREACH p(x)
 * </pre>
 */
public record Scorer(TableCodec codec, Chain chain, Engine engine) {
  private static final double BREACH = 1e-6;
  private static final double LOG_OBEYING = Math.log1p(-BREACH);

  /** What is worked out for one variable's value in one row. */
  @FunctionalInterface
  private interface Term {
    double of(Variable.Conditional p, Allowed possible, Allowed ruled, double value);
  }

  /** Each row's log-density: the sum over the table's own columns, given the indicators. */
  double[] logDensities(double[][] rows) {
    return logProducts(rows, codec.schema.width());
  }

  /** The same with the indicators' own probability. The chain may end after them. */
  double[] logJoints(double[][] rows) {
    return logProducts(rows, codec.columns.size());
  }

  /** Each cell's log-probability given the earlier ones, by column and then by row. */
  public double[][] logTerms(double[][] rows) {
    return terms(rows, codec.columns.size(), Scorer::logMass);
  }

  /** By how many nats each cell is less likely than the best value, given the earlier ones. */
  public double[][] surprisesInOrder(double[][] rows) {
    return terms(rows, codec.schema.width(), Scorer::surprise);
  }

  private double[] logProducts(double[][] rows, int given) {
    double[][] terms = terms(rows, given, Scorer::logMass);
    double[] sums = new double[rows.length];
    for (int column : chain.order()) {
      ColumnCodec own = codec.columns.get(column);
      double logJacobian = own.rounding().logJacobian();
      for (int r = 0; column < given && !codec.isInput(column) && r < rows.length; r++) {
        sums[r] += terms[column][r] + logUnits(own, rows[r], logJacobian);
      }
    }
    return sums;
  }

  /** Inputs, and the columns from the index {@code given} on, are only observed. */
  private double[][] terms(double[][] rows, int given, Term term) {
    double[][] terms = new double[given][rows.length];
    double[][] seen = new double[rows.length][];
    Arrays.setAll(seen, r -> Vectors.filled(rows[r].length, Double.NaN));
    Predictor.Batch batch = chain.predictor().start(seen, engine);
    for (int column : chain.order()) {
      ColumnCodec own = codec.columns.get(column);
      if (column < given && !codec.isInput(column)) {
        terms[column] = visit(own, rows, seen, batch, term);
      } else {
        codec.observe(own, rows, batch::observe);
      }
      for (int r = 0; r < rows.length; r++) {
        seen[r][column] = rows[r][column];
      }
    }
    return terms;
  }

  /** By how many nats each cell is less likely than the best value, given all the others. */
  public double[][] surprises(double[][] rows) {
    Predictor.Batch whole = chain.predictor().start(rows, engine);
    Map<Integer, double[]> values = new HashMap<>();
    codec.observe(rows, values::put);
    values.forEach(whole::observe);
    double[][] others = RowBatches.copies(rows);
    double[][] surprises = new double[codec.schema.width()][rows.length];
    for (int column : Inputs.outputs(codec.schema)) {
      Arrays.stream(others).forEach(row -> row[column] = Double.NaN);
      // What remains of a total is unknown without its term.
      int[] hidden =
          IntStream.concat(
                  IntStream.of(column),
                  codec.totalsOf(column).stream().mapToInt(ColumnCodec::column))
              .toArray();
      Predictor.Batch rest =
          whole
              .without(
                  others, Maps.filterKeys(values, Ints.asList(codec.variablesOf(hidden))::contains))
              .orElseThrow();
      surprises[column] = visit(codec.columns.get(column), rows, others, rest, Scorer::surprise);
      IntStream.range(0, rows.length).forEach(r -> others[r][column] = rows[r][column]);
    }
    return surprises;
  }

  /** The sum of a term over a column's variables, in each row. The network then knows it. */
  private double[] visit(
      ColumnCodec column, double[][] rows, double[][] seen, Predictor.Batch network, Term term) {
    double[] steps = column.encode(rows);
    double[] terms = new double[rows.length];
    Period[] periods = Collections.nCopies(rows.length, Period.ALL).toArray(Period[]::new);
    boolean[] broken = new boolean[rows.length];
    for (int i = 0; i < column.fields().size(); i++) {
      CalendarField field = column.fields().get(i);
      boolean isLast = i == column.fields().size() - 1;
      int variable = codec.firstVariable(column.column()) + i;
      double[] values = field.of(steps);
      network.expect(values);
      IntFunction<Variable.Conditional> predicted = network.predict(variable);
      for (int r = 0; r < rows.length; r++) {
        if (!Double.isNaN(values[r])) {
          Variable.Conditional p = predicted.apply(r);
          Allowed possible = periods[r].valuesOf(field, Allowed.ANY);
          Allowed ruled = possible;
          if (!broken[r]) {
            Allowed cells = codec.required(column.column(), seen[r]);
            ruled = periods[r].valuesOf(field, column.encode(cells, rows[r]));
          }
          terms[r] += term.of(p, possible, ruled, values[r]);
          broken[r] |= !ruled.contains(values[r]);
          periods[r] = isLast ? periods[r] : periods[r].within(field, values[r]);
        }
      }
      network.observe(variable, values);
    }
    return terms;
  }

  /** Turns a cell's probability into a density. A cell whose offset is blank is scored alone. */
  private static double logUnits(ColumnCodec column, double[] row, double logJacobian) {
    double cell = row[column.column()];
    return Double.isNaN(cell)
        ? 0
        : Double.isNaN(column.offset().sum(row)) ? column.logDensityAlone(cell) : logJacobian;
  }

  private static double logMass(
      Variable.Conditional p, Allowed possible, Allowed ruled, double value) {
    return ruled.isAny()
        ? Math.min(0, p.logMass(value))
        : Restriction.of(p, possible, ruled).logMass(p.logMass(value), ruled.contains(value));
  }

  /**
   * Numbers are compared together with their close neighbours. Otherwise every value of a finely
   * divided column would be a great surprise beside one that has a mass of its own.
   */
  private static double surprise(
      Variable.Conditional p, Allowed possible, Allowed ruled, double value) {
    boolean obeys = ruled.contains(value);
    if (obeys && ruled.isOneValue()) {
      return 0;
    }
    double own = p.logMassNear(value);
    if (ruled.isAny()) {
      return p.highestLogMassNear(ruled, own) - own;
    }
    // A narrow set may hold no mode.
    boolean hasEnd = Double.isFinite(ruled.low()) && ruled.contains(ruled.low());
    double atEnd = hasEnd ? p.logMassNear(ruled.low()) : Double.NEGATIVE_INFINITY;
    double within = p.highestLogMassNear(ruled, obeys ? Math.max(own, atEnd) : atEnd);
    Restriction rules = Restriction.of(p, possible, ruled);
    double best = rules.logMass(within, true);
    if (!obeys) {
      best = Math.max(best, rules.logMass(p.highestLogMassNear(possible, own), false));
    }
    return best - rules.logMass(own, obeys);
  }

  /** The log-masses of the possible values, and of those among them that the rules allow. */
  private record Restriction(double logPossible, double logRuled, boolean rulesOut) {
    static Restriction of(Variable.Conditional p, Allowed possible, Allowed ruled) {
      double logPossible = possible.isAny() ? 0 : Math.log(p.mass(possible));
      boolean rulesOut = !ruled.equals(possible);
      return new Restriction(
          logPossible,
          !rulesOut || ruled.isOneValue() ? Double.NEGATIVE_INFINITY : Math.log(p.mass(ruled)),
          rulesOut);
    }

    /** From a value's log-mass without the rules. */
    double logMass(double own, boolean obeys) {
      double free = logShare(own, logPossible);
      if (!rulesOut) {
        return free;
      }
      double obeying = obeys ? LOG_OBEYING + logShare(own, logRuled) : Double.NEGATIVE_INFINITY;
      return LogSpace.add(obeying, Math.log(BREACH) + free);
    }

    /** A set's mass is a difference, which rounding may take below that of one of its members. */
    private static double logShare(double member, double set) {
      return member == Double.NEGATIVE_INFINITY ? member : member - Math.max(member, set);
    }
  }
}
