package org.neboa.internal.verify;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.neboa.api.Autoregressive;
import org.neboa.api.BitProbabilities;
import org.neboa.api.Column;
import org.neboa.api.Family;
import org.neboa.api.FitContext;
import org.neboa.api.InputException;
import org.neboa.api.Interval;
import org.neboa.api.Kind;
import org.neboa.api.Model;
import org.neboa.api.Schema;
import org.neboa.api.Scores;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Randomness;

/**
 * Whether a family's scores are log-probabilities at all. Backends can agree perfectly on a model
 * that is not normalised.
 */
public record Soundness(Family family, Settings settings, long seed, Engine engine) {
  private static final int GRID_STEPS = 160;

  /**
   * The grid's half-width. The built-in tables' reals have the variance 1, and their integers 9.
   */
  private static final double REACH = 8;

  private static final int INTEGER_REACH = 40;
  private static final double SUM_TOLERANCE = 1e-9;
  private static final double INTEGRAL_TOLERANCE = 0.02;

  /** A bound or an approximation may be off by this factor. */
  private static final double LOOSEST = 2;

  private static final int SAMPLES = 4000;
  private static final double[] LEVELS = {-1, 0, 1};

  /** Six standard errors of a share of the samples, at most. */
  private static final double SAMPLE_TOLERANCE = 0.05;

  private static final int MOST_POSITIONS = 64;

  /** A check's result in a word or a number, and what is wrong if it fails. */
  public record Finding(String shown, Optional<String> fault) {
    static final Finding NOT_CHECKED = new Finding("-", Optional.empty());
  }

  /** What is found of a model of a narrow table, whose rows can all be scored. */
  public record Narrow(Finding total, Finding samples) {}

  public Narrow onEveryRow(Table narrow) {
    Narrow unchecked = new Narrow(Finding.NOT_CHECKED, Finding.NOT_CHECKED);
    Model model;
    try {
      model = fit(narrow);
    } catch (InputException settingsOfAnotherTable) {
      return unchecked;
    }
    if (!model.schema().equals(narrow.schema())) {
      return unchecked;
    }
    Table grid = grid(narrow.schema());
    Scores scores = model.score(grid, engine);
    return new Narrow(normalisation(narrow, scores), sampling(model, grid, scores));
  }

  /** The total probability must be 1 as nearly as its kind claims. */
  private Finding normalisation(Table narrow, Scores scores) {
    double volume =
        narrow.schema().columns().stream().mapToDouble(Soundness::step).reduce(1, (a, b) -> a * b);
    double total = Arrays.stream(scores.logDensities()).map(Math::exp).sum() * volume;
    double tolerance =
        narrow.schema().columns().stream().allMatch(Column::hasStates)
            ? SUM_TOLERANCE
            : INTEGRAL_TOLERANCE;
    Interval allowed =
        switch (scores.kind()) {
          case EXACT -> new Interval(1, 1);
          case ESTIMATE ->
              new Interval(Math.exp(-scores.error().high()), Math.exp(-scores.error().low()));
          case APPROXIMATE -> new Interval(1 / LOOSEST, LOOSEST);
          case LOWER_BOUND -> new Interval(0, 1);
          case UPPER_BOUND -> new Interval(1, Double.POSITIVE_INFINITY);
        };
    String shown = String.format(Locale.ROOT, "%.3f", total);
    boolean holds = total >= allowed.low() - tolerance && total <= allowed.high() + tolerance;
    return new Finding(
        shown,
        holds ? Optional.empty() : Optional.of(family.name() + "'s probabilities sum to " + total));
  }

  /** Samples must fall below some levels, in every pair of columns, as often as the scores say. */
  private Finding sampling(Model model, Table grid, Scores scores) {
    Table drawn = model.sample(SAMPLES, seed, engine).alignedTo(grid.schema());
    double[] weights = Arrays.stream(scores.logDensities()).map(Math::exp).toArray();
    double total = Arrays.stream(weights).sum();
    double gap = 0;
    for (int pair = 0; pair < grid.width() * grid.width(); pair++) {
      int i = pair / grid.width();
      int j = pair % grid.width();
      for (double level : LEVELS) {
        Function<Table, IntStream> below =
            rows ->
                IntStream.range(0, rows.rows())
                    .filter(r -> rows.get(r, i) <= level && rows.get(r, j) <= level);
        double expected = below.apply(grid).mapToDouble(r -> weights[r]).sum() / total;
        gap = Math.max(gap, Math.abs((double) below.apply(drawn).count() / SAMPLES - expected));
      }
    }
    boolean hasError = scores.kind() != Kind.EXACT && scores.kind() != Kind.ESTIMATE;
    String shown = String.format(Locale.ROOT, "%.3f", gap);
    return new Finding(
        shown,
        gap <= SAMPLE_TOLERANCE * (hasError ? LOOSEST : 1)
            ? Optional.empty()
            : Optional.of(
                family.name() + "'s samples differ from its scores by a share of " + shown));
  }

  /**
   * For an autoregressive model, changing the cells from some position on must leave the earlier
   * conditionals as they were. A model of bits also shows that position's own conditional.
   */
  public Finding causality(Table rows) {
    if (!(fit(rows) instanceof Autoregressive model)) {
      return Finding.NOT_CHECKED;
    }
    int[] order = model.order();
    int width = order.length;
    Table some = family.reads(rows, settings).head(MOST_POSITIONS);
    Table complete =
        some.selectRows(
            IntStream.range(0, some.rows()).filter(r -> some.firstBlank(r).isEmpty()).toArray());
    boolean showsOwn = model instanceof BitProbabilities;
    Function<Table, Array> conditionals =
        table ->
            model instanceof BitProbabilities bits
                ? bits.probabilities(table, engine)
                : model.surprises(table, engine);
    if (complete.rows() < 2) {
      return Finding.NOT_CHECKED;
    }
    Array before = conditionals.apply(complete);
    for (int cut = 0; cut < width; cut += 1 + width / MOST_POSITIONS) {
      Array after =
          conditionals.apply(withNextRowsCells(complete, Arrays.copyOfRange(order, cut, width)));
      for (int column : Arrays.copyOf(order, showsOwn ? cut + 1 : cut)) {
        if (IntStream.range(0, complete.rows())
            .map(r -> r * width + column)
            .anyMatch(
                cell ->
                    Math.abs(before.get(cell) - after.get(cell))
                        > SUM_TOLERANCE * (1 + before.get(cell)))) {
          return new Finding(
              "no",
              Optional.of(
                  family.name()
                      + "'s conditional for "
                      + Messages.quoted(rows.schema().names().get(column))
                      + " reads that column or a later one"));
        }
      }
    }
    return new Finding("yes", Optional.empty());
  }

  private Model fit(Table rows) {
    return family.estimator(settings).fit(rows, new FitContext(engine, seed));
  }

  private static Table withNextRowsCells(Table rows, int[] columns) {
    Table.Builder changed = new Table.Builder(rows.schema());
    for (int r = 0; r < rows.rows(); r++) {
      double[] row = rows.row(r);
      for (int column : columns) {
        row[column] = rows.get((r + 1) % rows.rows(), column);
      }
      changed.add(row);
    }
    return changed.build();
  }

  /**
   * Each real is at a random place in its cell, so that a histogram's edges cannot bias the sum.
   */
  private Table grid(Schema schema) {
    List<double[]> axes = schema.columns().stream().map(Soundness::axis).toList();
    Table.Builder grid = new Table.Builder(schema);
    int points = axes.stream().mapToInt(axis -> axis.length).reduce(1, Math::multiplyExact);
    for (int point = 0; point < points; point++) {
      double[] row = Randomness.of(seed).branch(point).uniforms(axes.size());
      for (int i = 0, rest = point; i < row.length; rest /= axes.get(i++).length) {
        Column column = schema.columns().get(i);
        row[i] =
            axes.get(i)[rest % axes.get(i).length]
                + (column.type() == Column.Type.REAL ? row[i] * step(column) : 0);
      }
      grid.add(row);
    }
    return grid.build();
  }

  private static double[] axis(Column column) {
    return switch (column.type()) {
      case BINARY, CATEGORICAL -> IntStream.range(0, column.states()).asDoubleStream().toArray();
      case INTEGER ->
          IntStream.rangeClosed(-INTEGER_REACH, INTEGER_REACH).asDoubleStream().toArray();
      case REAL ->
          IntStream.range(0, GRID_STEPS).mapToDouble(i -> i * step(column) - REACH).toArray();
    };
  }

  private static double step(Column column) {
    return column.type() == Column.Type.REAL ? 2 * REACH / GRID_STEPS : 1;
  }
}
