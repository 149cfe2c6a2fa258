package org.neboa.domain.internal.frameworks.tabular;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.neboa.domain.internal.frameworks.tabular.columns.Allowed;
import org.neboa.domain.internal.frameworks.tabular.columns.ColumnCodec;
import org.neboa.domain.internal.frameworks.tabular.columns.Variable;
import org.neboa.domain.internal.math.CategoricalSampler;
import org.neboa.domain.internal.math.Vectors;

/**
 * Draws a total's last unknown term so that the total comes out right. The network does not read a
 * total, but only what remains of it after its terms, so it cannot do that by itself. Remainders
 * are drawn, each implies a value or a range for the term, and one is chosen by that probability.
 *
 * @param chosen each row's chosen remainder, in steps; NaN at first
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record LastTerm(
    TableCodec codec,
    ColumnCodec term,
    ColumnCodec total,
    Predictor.Batch network,
    double[] chosen) {

  /** Before the term is drawn, holds it to what a chosen remainder implies. */
  void narrow(List<Filler.OpenCell> cells, Filler.Wanted wanted) {
    IntFunction<Variable.Conditional> remainders =
        network.predictLazily(codec.firstVariable(total.column()));
    IntFunction<Variable.Conditional> terms =
        network.predictLazily(codec.firstVariable(term.column()));
    for (Filler.OpenCell cell : cells) {
      List<Allowed> goal = goal(cell.row, wanted);
      double others = total.offset().sumWithout(term.column(), cell.row);
      if (goal.isEmpty()
          || cell.isOneValue()
          || Double.isNaN(others + term.offset().sum(cell.row))) {
        continue;
      }
      Variable.Conditional remainder = remainders.apply(cell.index);
      Allowed usual = codec.allowed(term.column(), cell.row).and(term.range());
      Variable.Conditional prior = terms.apply(cell.index);
      double[] steps = new double[wanted.candidates()];
      double[] weights = new double[wanted.candidates()];
      for (int i = 0; i < wanted.candidates(); i++) {
        steps[i] = remainder.draw(Allowed.ANY, cell.uniforms);
        for (Allowed range : implied(goal, others + total.rounding().value(steps[i]), cell)) {
          Allowed integers = term.encode(range, cell.row).and(term.encode(usual, cell.row));
          // A time has a variable for each field, and only those can weigh it.
          weights[i] +=
              term.fields().size() == 1
                  ? prior.share(integers)
                  : integers.low() <= integers.high() ? 1 : 0;
        }
      }
      CategoricalSampler sampler = new CategoricalSampler(weights);
      if (sampler.total() > 0) {
        int i = sampler.pick(cell.uniforms.getAsDouble());
        chosen[cell.index] = steps[i];
        cell.ranges = implied(goal, others + total.rounding().value(steps[i]), cell);
        cell.isSolved = true;
        cell.logWeight +=
            Math.log(sampler.total() / wanted.candidates() / weights[i])
                - remainder.logMass(steps[i]);
      } else {
        // A known total may be one that the model could not have drawn, and is then let be.
        cell.failed |= Double.isNaN(cell.row[total.column()]);
      }
    }
  }

  /** After the term is drawn, sets a total that was open, and weighs the row by its remainder. */
  void settle(List<Filler.OpenCell> cells, Filler.Wanted wanted) {
    int variable = codec.firstVariable(total.column());
    IntFunction<Variable.Conditional> remainders = network.predictLazily(variable);
    double[] observed = Vectors.filled(chosen.length, Double.NaN);
    for (Filler.OpenCell cell : cells) {
      double[] row = cell.row;
      if (Double.isNaN(row[total.column()]) && !Double.isNaN(chosen[cell.index])) {
        double value = total.decode(chosen[cell.index], row);
        cell.failed |=
            !total.allows(codec.allowed(total.column(), row).and(total.range()), value)
                || wanted.of(total.column()).stream()
                    .noneMatch(range -> total.allows(range, value));
        row[total.column()] = value;
      }
      observed[cell.index] = total.encode(row);
      if (!Double.isNaN(observed[cell.index])) {
        cell.logWeight += remainders.apply(cell.index).logMass(observed[cell.index]);
      }
    }
    if (Arrays.stream(observed).anyMatch(steps -> !Double.isNaN(steps))) {
      network.observe(variable, observed);
    }
  }

  /** The values that the total must have; none if it is free. */
  private List<Allowed> goal(double[] row, Filler.Wanted wanted) {
    return !Double.isNaN(row[total.column()])
        ? List.of(Allowed.only(row[total.column()]))
        : wanted.steersTerms() ? wanted.of(total.column()) : List.of();
  }

  /** The term's ranges, where the total is {@code rest} plus or minus the term. */
  private List<Allowed> implied(List<Allowed> goal, double rest, Filler.OpenCell cell) {
    int sign = total.offset().sign(term.column());
    List<Allowed> ranges = new ArrayList<>();
    for (Allowed range : goal) {
      // Sums are out by a rounding error, which must not lose a range's end.
      double slack = range.isOneValue() ? 0 : total.rounding().value(1) / 4;
      double from = sign * (range.low() - slack - rest);
      double to = sign * (range.high() + slack - rest);
      Allowed own = Allowed.between(Math.min(from, to), Math.max(from, to));
      (cell.ranges.isEmpty() ? List.of(Allowed.ANY) : cell.ranges)
          .stream().map(own::and).filter(both -> both.low() <= both.high()).forEach(ranges::add);
    }
    return ranges;
  }
}
