package org.neboa.domain.internal.verification;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.neboa.api.Autoregressive;
import org.neboa.api.Column;
import org.neboa.api.Family;
import org.neboa.api.Fingerprints;
import org.neboa.api.FitContext;
import org.neboa.api.InputException;
import org.neboa.api.Interval;
import org.neboa.api.Kind;
import org.neboa.api.Model;
import org.neboa.api.Scores;
import org.neboa.api.Sequential;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.internal.conditioning.Particles;
import org.neboa.domain.internal.frameworks.autoregressive.Causality;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.RowGroups;

/**
 * Whether a family's scores are log-probabilities at all. Backends can agree perfectly on a model
 * that is not normalised.
 */
public record Soundness(Family family, Settings settings, long seed, Engine engine) {
  /** The built-in tables' reals have the variance 1, and their integers 9. */
  private static final Grid.Axis REALS = new Grid.Axis(-7.95, 0.1, 160);

  private static final Grid.Axis INTEGERS = new Grid.Axis(-40, 1, 81);
  private static final double INTEGRAL_TOLERANCE = 0.02;
  private static final int SAMPLES = 4000;
  private static final double[] LEVELS = {-1, 0, 1};

  /** Six standard errors of a share of the samples, at most. */
  private static final double SAMPLE_TOLERANCE = 0.05;

  private static final int PAIRS = 2048;
  private static final int PAIRED_ROWS = 64;
  private static final double ROUNDING = 1e-9;

  /** A check's result in a word or a number, and what is wrong if it fails. */
  public record Finding(String shown, Optional<String> fault) {
    static final Finding NOT_CHECKED = new Finding("-", Optional.empty());

    static Finding of(String shown, boolean holds, String fault) {
      return new Finding(holds ? shown : shown + " FAILS", Optional.of(fault).filter(f -> !holds));
    }
  }

  /** What the kind of a score claims about the true probability. */
  public record Claim(Kind kind, Interval error, double tolerance) {
    /** An approximation, or a bound, that is off by more than this factor is of no use. */
    static final double LOOSEST_FACTOR = 2;

    /** About the sum of the rows' probabilities, in which their own errors partly cancel. */
    public static Claim of(Scores scores, double tolerance) {
      double[] shares = Particles.shares(scores.logDensities());
      double variance =
          Vectors.sum(shares.length, r -> Math.pow(shares[r] * scores.stdError(r), 2));
      Interval error = Interval.around(0, Math.sqrt(variance)).plus(scores.error());
      return new Claim(scores.kind(), error, tolerance);
    }

    /** Whether the scored probability may be this many times the true one. */
    public boolean allows(double ratio) {
      double least =
          switch (kind) {
            case EXACT -> 1;
            case ESTIMATE, UPPER_BOUND -> Math.exp(-error.high());
            case APPROXIMATE, LOWER_BOUND -> 1 / LOOSEST_FACTOR;
          };
      double most =
          switch (kind) {
            case EXACT -> 1;
            case ESTIMATE, LOWER_BOUND -> Math.exp(-error.low());
            case APPROXIMATE, UPPER_BOUND -> LOOSEST_FACTOR;
          };
      return ratio >= least - tolerance && ratio <= most + tolerance;
    }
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

    Grid grid = Grid.of(narrow.schema(), own -> own.type() == Column.Type.REAL ? REALS : INTEGERS);
    Table rows = grid.jittered(Randomness.of(seed));
    Supplier<Table> drawn = () -> model.sample(SAMPLES, seed, engine);
    if (model instanceof Sequential chain) {
      // What is checked is the row that follows the table's first.
      String key = model.schema().layout().sequence().get(0);
      Table pair = narrow.head(2).with(Fingerprints.NONE.withKeys(key, row -> key));
      double[] past = chain.withPasts(pair, engine).fingerprints().past(1);
      Table firsts =
          RowGroups.repeated(narrow, 0, SAMPLES)
              .with(Fingerprints.NONE.withKeys(key, Integer::toString));
      rows = rows.with(Fingerprints.NONE.withPasts(row -> past));
      drawn = () -> chain.continued(firsts, OptionalInt.of(1), seed, engine);
    }
    Scores scores = model.score(rows, engine);
    double total = Arrays.stream(grid.masses(scores)).sum();
    String shown = String.format(Locale.ROOT, "%.3f", total);
    // The total probability must be 1 as nearly as its kind claims.
    boolean holds = Claim.of(scores, grid.tolerance(INTEGRAL_TOLERANCE)).allows(total);
    Finding sum = Finding.of(shown, holds, family.name() + "'s probabilities sum to " + total);
    return new Narrow(sum, sampling(drawn.get().alignedTo(rows.schema()), rows, scores));
  }

  /** Samples must fall below some levels, in every pair of columns, as often as the scores say. */
  private Finding sampling(Table drawn, Table grid, Scores scores) {
    double[] weights = Arrays.stream(scores.logDensities()).map(Math::exp).toArray();
    double total = Arrays.stream(weights).sum();
    double gap = 0;
    for (int pair = 0; pair < grid.width() * grid.width(); pair++) {
      int i = pair / grid.width();
      int j = pair % grid.width();
      for (double level : LEVELS) {
        Function<Table, IntPredicate> below =
            rows -> r -> rows.get(r, i) <= level && rows.get(r, j) <= level;
        IntStream cells = IntStream.range(0, grid.rows()).filter(below.apply(grid));
        double share = (double) Vectors.where(drawn.rows(), below.apply(drawn)).length / SAMPLES;
        gap = Math.max(gap, Math.abs(share - cells.mapToDouble(r -> weights[r]).sum() / total));
      }
    }
    boolean isRough = scores.kind() != Kind.EXACT && scores.kind() != Kind.ESTIMATE;
    String shown = String.format(Locale.ROOT, "%.3f", gap);
    String fault = family.name() + "'s samples differ from its scores by a share of " + shown;
    return Finding.of(shown, gap <= SAMPLE_TOLERANCE * (isRough ? Claim.LOOSEST_FACTOR : 1), fault);
  }

  /** For an autoregressive model, no conditional may read its own cell or a later one. */
  public Finding causality(Table rows) {
    Table some = family.reads(rows, settings).head(PAIRED_ROWS);
    Table complete = RowGroups.where(some, r -> some.firstBlank(r).isEmpty());
    if (!(fit(rows) instanceof Autoregressive model) || complete.rows() == 0) {
      return Finding.NOT_CHECKED;
    }
    OptionalInt leak = Causality.firstLeak(model, complete, PAIRS, ROUNDING, engine);
    if (leak.isEmpty()) {
      return new Finding("yes", Optional.empty());
    }
    String column = Messages.quoted(model.schema().names().get(model.order()[leak.getAsInt()]));
    String fault = "%s's conditional for %s reads that column or a later one";
    return Finding.of("no", false, fault.formatted(family.name(), column));
  }

  private Model fit(Table rows) {
    return family.estimator(settings).fit(rows, new FitContext(engine, seed));
  }
}
