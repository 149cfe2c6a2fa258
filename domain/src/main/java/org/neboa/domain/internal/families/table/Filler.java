package org.neboa.domain.internal.families.table;

import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleSupplier;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.neboa.domain.internal.codecs.CalendarField;
import org.neboa.domain.internal.families.table.columns.Allowed;
import org.neboa.domain.internal.families.table.columns.ColumnCodec;
import org.neboa.domain.internal.families.table.columns.Variable;
import org.neboa.domain.internal.math.CategoricalSampler;
import org.neboa.domain.internal.math.Vectors;

/**
 * Draws the unknown cells of one batch of extended rows, a column at a time. Each cell is drawn
 * from among the values that the rules and the training range allow. A row in which none is left is
 * marked as failed, for the caller to draw again.
 */
final class Filler {
  /** Draws of a number that must also pass a test, and candidates for a term of a known total. */
  private static final int TRIES = 32;

  private final TableCodec codec;
  private final double[][] rows;
  private final Predictor.Rows network;
  private final List<DoubleSupplier> uniforms;
  private final boolean[] failed;

  /** Fills the rows in place. Each has its own stream of uniform numbers. */
  Filler(TableCodec codec, double[][] rows, Predictor.Rows network, List<DoubleSupplier> uniforms) {
    this.codec = codec;
    this.rows = rows;
    this.network = network;
    this.uniforms = uniforms;
    this.failed = new boolean[rows.length];
    if (Arrays.stream(rows).flatMapToDouble(Arrays::stream).anyMatch(cell -> !Double.isNaN(cell))) {
      codec.observe(rows, network);
    }
  }

  boolean hasFailed(int row) {
    return failed[row];
  }

  /** Draws a column's unknown cells, except where its indicator says that the cell is blank. */
  void fill(int index) {
    ColumnCodec column = codec.columns.get(index);
    int indicator = codec.indicator(index);
    int[] open =
        IntStream.range(0, rows.length)
            .filter(r -> Double.isNaN(rows[r][index]) && (indicator < 0 || rows[r][indicator] != 1))
            .toArray();
    codec.columns.stream()
        .filter(total -> total.offset.sign(index) != 0)
        .forEach(total -> solveFor(column, total, open));
    Period[] periods = Collections.nCopies(rows.length, Period.ALL).toArray(Period[]::new);
    for (int i = 0; i < column.fields.size() && open.length > 0; i++) {
      CalendarField field = column.fields.get(i);
      int variable = codec.firstVariable(index) + i;
      IntFunction<Variable.Conditional> predicted = lazily(variable);
      double[] values = Vectors.filled(rows.length, Double.NaN);
      for (int r : open) {
        if (Double.isNaN(column.offset.sum(rows[r]))) {
          failed[r] = true;
          continue;
        }
        values[r] =
            Double.isNaN(rows[r][index])
                ? draw(column, field, periods[r], r, predicted)
                : field.of(column.encode(rows[r]));
        periods[r] = periods[r].within(field, values[r]);
      }
      network.observe(variable, values);
    }
    for (int r : open) {
      if (Double.isNaN(rows[r][index]) && !Double.isNaN(column.offset.sum(rows[r]))) {
        Allowed allowed = codec.allowed(index, rows[r]);
        rows[r][index] = column.decode(periods[r].first(), rows[r]);
        failed[r] |= !allowed.passes(rows[r][index]);
      }
    }
  }

  /**
   * One field's value. If the rules and the range leave none, it gives up the range, and then the
   * rules.
   */
  private double draw(
      ColumnCodec column,
      CalendarField field,
      Period period,
      int r,
      IntFunction<Variable.Conditional> predicted) {
    Allowed allowed = codec.allowed(column.column, rows[r]);
    Allowed ruled = column.encode(allowed, rows[r]);
    for (Allowed integers :
        List.of(ruled.and(column.encode(column.range, rows[r])), ruled, Allowed.ANY)) {
      Allowed values = period.valuesOf(field, integers);
      if (values.isOneValue() && values.passes(values.low())) {
        return values.low();
      }
      Variable.Conditional p = predicted.apply(r);
      double value = p.draw(values, uniforms.get(r));
      for (int tries = 1;
          tries < TRIES
              && column.fields.size() == 1
              && !allowed.passes(column.decode(value, rows[r]));
          tries++) {
        value = p.draw(values, uniforms.get(r));
      }
      if (!Double.isNaN(value)) {
        return value;
      }
      failed[r] = true;
    }
    return field.of(period.first());
  }

  /**
   * Where a total is known and this is its last unknown term, the total says far more about it than
   * the network can. So remainders are drawn, each gives a candidate for the term, and one of those
   * is chosen by its own probability.
   */
  private void solveFor(ColumnCodec term, ColumnCodec total, int[] open) {
    IntFunction<Variable.Conditional> remainders = lazily(codec.firstVariable(total.column));
    IntFunction<Variable.Conditional> terms = lazily(codec.firstVariable(term.column));
    for (int r : open) {
      double[] row = rows[r];
      double rest = row[total.column] - total.offset.sumWithout(term.column, row);
      Allowed allowed = codec.allowed(term.column, row);
      if (Double.isNaN(rest + term.offset.sum(row))
          || !Double.isNaN(row[term.column])
          || allowed.isOneValue()) {
        continue;
      }
      Variable.Conditional remainder = remainders.apply(r);
      Variable.Conditional prior = terms.apply(r);
      double[] candidates = new double[TRIES];
      double[] weights = new double[TRIES];
      for (int i = 0; i < TRIES; i++) {
        double left = total.rounding.value(remainder.draw(Allowed.ANY, uniforms.get(r)));
        row[term.column] =
            term.rounding.value(
                term.rounding.index(total.offset.sign(term.column) * (rest - left)));
        candidates[i] = row[term.column];
        weights[i] =
            !allowed.contains(candidates[i])
                ? 0
                : term.fields.size() > 1 ? 1 : Math.exp(prior.logMass(term.encode(row)));
      }
      CategoricalSampler sampler = new CategoricalSampler(weights);
      row[term.column] =
          sampler.total() > 0
              ? candidates[sampler.pick(uniforms.get(r).getAsDouble())]
              : Double.NaN;
    }
  }

  /** The network is not run for a variable that the rules settle in every row. */
  private IntFunction<Variable.Conditional> lazily(int variable) {
    Map<Integer, IntFunction<Variable.Conditional>> once = new HashMap<>();
    return r -> once.computeIfAbsent(variable, network::predict).apply(r);
  }
}
