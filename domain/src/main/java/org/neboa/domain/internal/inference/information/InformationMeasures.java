package org.neboa.domain.internal.inference.information;

import java.util.Arrays;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.neboa.api.Column;
import org.neboa.api.Divergence;
import org.neboa.api.Evaluation;
import org.neboa.api.Figure;
import org.neboa.api.InputException;
import org.neboa.api.Interval;
import org.neboa.api.Kind;
import org.neboa.api.Model;
import org.neboa.api.Schema;
import org.neboa.api.Scores;
import org.neboa.api.Table;
import org.neboa.api.tensor.Engine;

/**
 * Expectations under a model p: by enumeration when its rows are few, else from its samples.
 *
 * @param samples how many rows to draw when they cannot be enumerated
 */
public record InformationMeasures(Model p, int samples, long seed, Engine engine) {
  /** The most rows that are enumerated. */
  public static final int MOST_ENUMERATED = 1 << 16;

  public InformationMeasures {
    if (samples < 2) {
      throw new InputException("a standard error needs at least 2 samples");
    }
  }

  /** The entropy of p, its cross-entropy with q and {@code KL(p || q)}, all from the same rows. */
  public Divergence against(Model q) {
    Optional<Table> all = everyRow(p.schema());
    boolean enumerated = all.isPresent();
    // Throws if q's columns differ from p's, before any sample is drawn.
    q.schema().locateIn(p.schema());
    Table rows = all.orElseGet(() -> p.sample(samples, seed, engine));
    Scores own = p.score(rows, engine);
    Scores other = q == p ? own : q.score(rows, engine);
    return new Divergence(
        mean(own, row -> -own.logDensity(row), own.error(), enumerated),
        mean(own, row -> -other.logDensity(row), other.error(), enumerated),
        mean(
            own,
            row -> own.logDensity(row) - other.logDensity(row),
            own.error().plus(other.error().negate()),
            enumerated));
  }

  private static Figure mean(
      Scores own, IntToDoubleFunction term, Interval error, boolean enumerated) {
    int[] possible =
        IntStream.range(0, own.rows())
            .filter(row -> Double.isFinite(own.logDensity(row)))
            .toArray();
    double[] terms = Arrays.stream(possible).mapToDouble(term).toArray();
    if (Arrays.stream(terms).anyMatch(Double::isInfinite)) {
      return Figure.exact(Double.POSITIVE_INFINITY);
    }
    if (enumerated) {
      return Figure.exact(
          IntStream.range(0, terms.length)
              .mapToDouble(i -> Math.exp(own.logDensity(possible[i])) * terms[i])
              .sum());
    }
    Evaluation drawn = new Scores(terms, Kind.EXACT).evaluation();
    Interval interval =
        Interval.around(drawn.meanLogDensity(), drawn.stdError().orElseThrow()).plus(error);
    return new Figure(
        drawn.meanLogDensity(), Kind.ESTIMATE, drawn.stdError(), Optional.of(interval));
  }

  /** Every row that a schema allows, unless they are too many. */
  public static Optional<Table> everyRow(Schema schema) {
    int count =
        (int) schema.columns().stream().mapToDouble(Column::states).reduce(1, (a, b) -> a * b);
    if (count == 0 || count > MOST_ENUMERATED) {
      return Optional.empty();
    }
    Table.Builder rows = new Table.Builder(schema, count);
    double[] row = new double[schema.width()];
    for (int i = 0; i < count; i++) {
      rows.add(row);
      for (int column = 0;
          column < row.length && ++row[column] == schema.columns().get(column).states();
          column++) {
        row[column] = 0;
      }
    }
    return Optional.of(rows.build());
  }
}
