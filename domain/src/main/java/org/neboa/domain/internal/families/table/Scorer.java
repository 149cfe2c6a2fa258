package org.neboa.domain.internal.families.table;

import java.util.Arrays;
import java.util.Collections;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.neboa.api.tensor.Engine;
import org.neboa.domain.internal.codecs.CalendarField;
import org.neboa.domain.internal.families.table.columns.Allowed;
import org.neboa.domain.internal.families.table.columns.ColumnCodec;
import org.neboa.domain.internal.families.table.columns.Variable;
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
record Scorer(TableCodec codec, Predictor predictor, Engine engine) {
  private static final double BREACH = 1e-6;

  /** Each row's log-density: the sum over the table's own columns, given the indicators. */
  double[] logDensities(double[][] rows, int[] order) {
    double[] sums = new double[rows.length];
    double[][] seen = new double[rows.length][];
    Arrays.setAll(seen, r -> Vectors.filled(rows[r].length, Double.NaN));
    Predictor.Rows network = predictor.start(rows.length, engine);
    for (int column : order) {
      if (column < codec.schema.width()) {
        double[] terms = visit(codec.columns.get(column), rows, seen, network, false);
        Arrays.setAll(sums, r -> sums[r] + terms[r]);
      } else {
        network.observe(
            codec.firstVariable(column),
            Arrays.stream(rows).mapToDouble(row -> row[column]).toArray());
      }
      IntStream.range(0, rows.length).forEach(r -> seen[r][column] = rows[r][column]);
    }
    return sums;
  }

  /**
   * By how many nats each row's cell in one column is less likely than the best value, given all
   * the others.
   */
  double[] surprises(double[][] rows, int column) {
    double[][] others = Arrays.stream(rows).map(double[]::clone).toArray(double[][]::new);
    Arrays.stream(others).forEach(row -> row[column] = Double.NaN);
    Predictor.Rows network = predictor.start(rows.length, engine);
    codec.observe(others, network);
    return visit(codec.columns.get(column), rows, others, network, true);
  }

  /** A column's log-density, or its surprise, in each row. The network then knows the column. */
  private double[] visit(
      ColumnCodec column,
      double[][] rows,
      double[][] seen,
      Predictor.Rows network,
      boolean asSurprise) {
    double[] steps = Arrays.stream(rows).mapToDouble(column::encode).toArray();
    double[] terms = new double[rows.length];
    Period[] periods = Collections.nCopies(rows.length, Period.ALL).toArray(Period[]::new);
    boolean[] broken = new boolean[rows.length];
    for (int i = 0; i < column.fields.size(); i++) {
      CalendarField field = column.fields.get(i);
      int variable = codec.firstVariable(column.column) + i;
      double[] values = Arrays.stream(steps).map(field::of).toArray();
      IntFunction<Variable.Conditional> predicted = network.predict(variable);
      for (int r = 0; r < rows.length; r++) {
        if (!Double.isNaN(values[r])) {
          Variable.Conditional p = predicted.apply(r);
          Allowed possible = periods[r].valuesOf(field, Allowed.ANY);
          Allowed ruled =
              broken[r]
                  ? possible
                  : periods[r].valuesOf(
                      field, column.encode(codec.allowed(column.column, seen[r]), rows[r]));
          DoubleUnaryOperator logMass = restricted(p, possible, ruled);
          double own = logMass.applyAsDouble(values[r]);
          terms[r] +=
              asSurprise
                  ? DoubleStream.concat(
                              p.modes(),
                              DoubleStream.of(ruled.low(), values[r]).filter(Double::isFinite))
                          .filter(possible::contains)
                          .map(logMass)
                          .max()
                          .orElse(own)
                      - own
                  : own;
          broken[r] |= !ruled.contains(values[r]);
          periods[r] = periods[r].within(field, values[r]);
        }
      }
      network.observe(variable, values);
    }
    for (int r = 0; r < rows.length && !asSurprise; r++) {
      double cell = rows[r][column.column];
      terms[r] +=
          Double.isNaN(cell)
              ? 0
              : Double.isNaN(steps[r])
                  ? column.logDensityAlone(cell)
                  : column.rounding.logJacobian();
    }
    return terms;
  }

  private static DoubleUnaryOperator restricted(
      Variable.Conditional p, Allowed possible, Allowed ruled) {
    double logPossible = possible.equals(Allowed.ANY) ? 0 : Math.log(p.mass(possible));
    double logRuled =
        ruled.equals(possible)
            ? logPossible
            : ruled.isOneValue() ? Double.NEGATIVE_INFINITY : Math.log(p.mass(ruled));
    return value -> {
      double own = p.logMass(value);
      // A set's mass is a difference, which rounding may take below that of one of its members.
      double free = own - Math.max(own, logPossible);
      if (ruled.equals(possible)) {
        return free;
      }
      double obeying =
          ruled.contains(value)
              ? Math.log1p(-BREACH) + own - Math.max(own, logRuled)
              : Double.NEGATIVE_INFINITY;
      return LogSpace.add(obeying, Math.log(BREACH) + free);
    };
  }
}
