package org.neboa.domain.internal.evaluation;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import org.neboa.api.Column;
import org.neboa.api.Divergence;
import org.neboa.api.Evaluation;
import org.neboa.api.Figure;
import org.neboa.api.Interval;
import org.neboa.api.Kind;
import org.neboa.api.Model;
import org.neboa.api.Schema;
import org.neboa.api.Scores;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Matching;
import org.neboa.api.internal.binding.Sequences;
import org.neboa.api.tensor.Engine;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Refuse;
import org.neboa.domain.internal.rows.RowGroups;

/**
 * Expectations under a model p: by enumeration when its rows are few, else from its samples.
 *
 * @param samples how many rows to draw when they cannot be enumerated
 */
public record InformationMeasures(Model p, int samples, long seed, Engine engine) {
  /** The most rows that are enumerated. */
  public static final int MOST_ENUMERATED = 1 << 16;

  public InformationMeasures {
    Sequences.refuse(p, "entropy");
    Refuse.when(samples < 2, "a standard error needs at least 2 samples");
  }

  /** The entropy of p, its cross-entropy with q and {@code KL(p || q)}, all from the same rows. */
  public Divergence against(Model q) {
    Optional<Table> all = everyRow(p.schema());
    boolean enumerated = all.isPresent();
    // Throws if q's columns differ from p's, before any sample is drawn.
    Matching.locate(q.schema(), p.schema());
    Table rows = all.orElseGet(() -> p.sample(samples, seed, engine));
    Scores own = p.score(rows, engine);
    Scores other = q == p ? own : q.score(rows, engine);
    return new Divergence(
        mean(own, own, (logP, logQ) -> -logP, enumerated),
        mean(own, other, (logP, logQ) -> -logQ, enumerated),
        mean(own, other, (logP, logQ) -> logP - logQ, enumerated));
  }

  /** The mean of a term in both log-densities, which is no surer than they are. */
  private static Figure mean(
      Scores own, Scores other, DoubleBinaryOperator term, boolean enumerated) {
    int[] possible = Vectors.where(own.rows(), row -> Double.isFinite(own.logDensity(row)));
    IntToDoubleFunction ofRow = r -> term.applyAsDouble(own.logDensity(r), other.logDensity(r));
    double[] terms = Arrays.stream(possible).mapToDouble(ofRow).toArray();
    List<Kind> kinds = List.of(own.kind(), other.kind());
    boolean hasInterval =
        List.of(Kind.EXACT, Kind.ESTIMATE).containsAll(kinds)
            && !own.hasStdErrors()
            && !other.hasStdErrors();
    if (Arrays.stream(terms).anyMatch(Double::isInfinite)) {
      return Figure.of(Double.POSITIVE_INFINITY, hasInterval ? Kind.EXACT : Kind.APPROXIMATE);
    }
    double[] weights = Vectors.of(possible.length, i -> Math.exp(own.logDensity(possible[i])));
    Evaluation drawn = new Scores(terms, Kind.EXACT).evaluation();
    double value =
        enumerated ? Vectors.sum(terms.length, i -> weights[i] * terms[i]) : drawn.meanLogDensity();
    OptionalDouble stdError = enumerated ? OptionalDouble.empty() : drawn.stdError();
    if (!hasInterval) {
      return new Figure(value, Kind.APPROXIMATE, stdError, Optional.empty());
    }
    if (enumerated && !kinds.contains(Kind.ESTIMATE)) {
      return Figure.exact(value);
    }
    // A term is linear, so the scores' errors shift it. In a sum they also scale the weights.
    double total = enumerated ? Arrays.stream(weights).sum() : 1;
    DoubleSummaryStatistics ends = new DoubleSummaryStatistics();
    for (double ofP : List.of(own.error().low(), own.error().high())) {
      for (double ofQ : List.of(other.error().low(), other.error().high())) {
        ends.accept(
            (enumerated ? Math.exp(ofP) : 1) * (value + total * term.applyAsDouble(ofP, ofQ)));
      }
    }
    Interval interval =
        new Interval(ends.getMin(), ends.getMax()).plus(Interval.around(0, stdError.orElse(0)));
    return new Figure(value, Kind.ESTIMATE, stdError, Optional.of(interval));
  }

  /** Every row that a schema allows, unless they are too many. */
  public static Optional<Table> everyRow(Schema schema) {
    int[] states = schema.columns().stream().mapToInt(Column::states).toArray();
    int count = (int) Arrays.stream(states).asDoubleStream().reduce(1, (a, b) -> a * b);
    if (count == 0 || count > MOST_ENUMERATED) {
      return Optional.empty();
    }
    // The first column changes fastest.
    int[] strides = new int[schema.width()];
    Arrays.setAll(strides, i -> i == 0 ? 1 : strides[i - 1] * states[i - 1]);
    IntFunction<double[]> row = r -> Vectors.of(states.length, i -> (r / strides[i]) % states[i]);
    return Optional.of(RowGroups.generated(schema, count, row));
  }
}
