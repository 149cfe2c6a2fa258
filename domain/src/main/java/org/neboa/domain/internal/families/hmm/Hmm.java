package org.neboa.domain.internal.families.hmm;

import com.google.common.primitives.Doubles;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.hipparchus.stat.StatUtils;
import org.hipparchus.util.MathArrays;
import org.neboa.api.Column;
import org.neboa.api.FitContext;
import org.neboa.api.Model;
import org.neboa.api.Progress;
import org.neboa.api.Scores;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.binding.ColumnTypes;
import org.neboa.api.internal.binding.Sequences;
import org.neboa.api.internal.families.Takes;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.BaseFamily;
import org.neboa.domain.Split;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.training.EmLoop;

/**
 * The hidden Markov model, fitted by Baum-Welch. {@link Trellis} has the E-step.
 *
 * <pre>
 * f(x_1..x_T) = sum_k start(k_1) prod_t transitions(k_(t-1), k_t) prod_t f(x_t | k_t)
 * </pre>
 */
public final class Hmm extends BaseFamily implements Takes.AnyBlanks {
  private static final Setting<Integer> STATES =
      Setting.integer("states", 1, 1000, "hidden states; auto chooses up to 64 on validation rows");
  private static final Setting<Double> PRIOR =
      Setting.positive("smoothing", "the rows of prior that each state counts").byDefault(0.1);
  private static final Setting<Double> MIN_SCALE =
      Setting.positive("min-scale", "a number's least deviation, as a share of its column's")
          .byDefault(0.01);
  private static final List<Integer> TRIED = List.of(2, 3, 4, 5, 6, 8, 12, 16, 24, 32, 48, 64);

  /** A column of whole numbers with no more values than this holds symbols. */
  private static final int MOST_SYMBOLS = 64;

  /** A search ends once so many sizes in a row have gained nothing. */
  private static final int PATIENCE = 2;

  @Override
  public String name() {
    return "hmm";
  }

  @Override
  public String summary() {
    return "Hidden Markov model, for sequences of any columns: exact log-density, any blanks";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(STATES, PRIOR, MIN_SCALE, EmLoop.RESTARTS, EmLoop.EPOCHS, EmLoop.TOLERANCE);
  }

  @Override
  public boolean takesSequences() {
    return true;
  }

  @Override
  public boolean keepsSpelling() {
    return true;
  }

  @Override
  public Table reads(Table rows, Settings settings) {
    List<Column> columns = Vectors.list(rows.width(), i -> emitted(rows, i));
    return Sequences.require(rows, name()).alignedTo(rows.schema().withColumns(columns));
  }

  private Column emitted(Table rows, int i) {
    Column own = rows.schema().columns().get(i);
    if (own.type() == Column.Type.INTEGER
        && own.notation().time().isEmpty()
        && rows.known(i).distinct().limit(MOST_SYMBOLS + 1).count() <= MOST_SYMBOLS) {
      return ColumnTypes.asStates(rows.selectColumns(i), name()).schema().columns().get(0);
    }
    return own.hasStates() ? own : own.asReal();
  }

  @Override
  protected Model model(Snapshot snapshot) {
    Sequences.require(Table.blank(snapshot.schema(), 0), name());
    return new HmmModel(snapshot);
  }

  @Override
  protected Model fit(Settings given, Table rows, FitContext context) {
    Split.requireRows(rows, 2, name());
    Settings settings =
        given.suggest(EmLoop.RESTARTS, (double) rows.rows() * rows.width() < 200_000 ? 4 : 1);
    Snapshot fitted =
        settings.isAuto(STATES)
            ? chosen(settings, rows, context)
            : fitted(settings, rows, Optional.empty(), context);
    return model(new HmmModel(fitted).withEndings(rows, 1, context));
  }

  /** More states are taken only if they gain a standard error on the validation rows. */
  private Snapshot chosen(Settings settings, Table rows, FitContext context) {
    Split split = Split.of(rows, context, 0.2);
    Trial best = tried(1, settings, split, context);
    for (int i = 0, failures = 0;
        i < TRIED.size() && failures < PATIENCE && !context.progress().wantsToStop();
        i++) {
      Trial own = tried(TRIED.get(i), settings, split, context);
      double[] gains =
          MathArrays.ebeSubtract(own.scores.logDensities(), best.scores.logDensities());
      boolean isBetter =
          StatUtils.mean(gains) > Math.sqrt(StatUtils.variance(gains) / gains.length);
      failures = isBetter ? 0 : failures + 1;
      best = isBetter ? own : best;
    }
    return fitted(best.snapshot.settings(), rows, Optional.of(best.snapshot.arrays()), context);
  }

  private record Trial(Snapshot snapshot, Scores scores) {}

  private Trial tried(int K, Settings settings, Split split, FitContext context) {
    FitContext quiet =
        context
            .withProgress(Progress.SILENT)
            .withCheckpoints(context.checkpoints().within("states-" + K));
    Snapshot own = fitted(settings.with(STATES.name(), K), split.train(), Optional.empty(), quiet);
    Scores scores = model(own).score(split.validation(), context.engine());
    context
        .progress()
        .note(
            String.format(
                Locale.ROOT,
                "%s: validation loss %.3f.",
                Messages.count(K, "state"),
                -scores.evaluation().meanLogDensity()));
    return new Trial(own, scores);
  }

  private Snapshot fitted(
      Settings settings, Table rows, Optional<Named<Array>> start, FitContext context) {
    Emissions emissions = Emissions.of(rows);
    Trellis trellis = new Trellis(rows, emissions, context.engine());
    EmLoop.Iterate iterate =
        old -> {
          Named<Array> expected =
              trellis.expected(old.with("theta", emissions.theta(old.get("emissions"))));
          return new EmLoop.Iteration(
              maximise(expected, emissions, settings),
              expected.get("log").get(0) / rows.rows(),
              rows.width());
        };
    Function<Named<Array>, Snapshot> snapshot =
        arrays -> new Snapshot(name(), settings, rows.schema(), arrays);
    FitContext unvalidated =
        new FitContext(context.engine(), context.seed())
            .withProgress(context.progress())
            .withCheckpoints(context.checkpoints());
    EmLoop loop = new EmLoop(settings, unvalidated, snapshot.andThen(this::model));
    return snapshot.apply(
        start.isPresent()
            ? loop.converge(start.get(), iterate)
            : loop.best(
                random -> start(rows, emissions, settings, random),
                iterate,
                own -> iterate.from(own).logLikelihood()));
  }

  private static Named<Array> maximise(
      Named<Array> expected, Emissions emissions, Settings settings) {
    double prior = settings.get(PRIOR);
    return Named.of(
            "start", Array.vector(Emissions.smoothed(expected.get("starts").toDoubles(), prior)))
        .with(
            "transitions",
            Vectors.ofRows(
                settings.get(STATES),
                k -> Emissions.smoothed(Vectors.row(expected.get("pairs"), k), prior)))
        .with(
            "emissions", emissions.maximise(expected.get("sums"), prior, settings.get(MIN_SCALE)));
  }

  /**
   * Each state lies halfway between a random row of its own and all the rows, and tends to last.
   */
  private static Named<Array> start(
      Table rows, Emissions emissions, Settings settings, Randomness random) {
    int K = settings.get(STATES);
    int F = emissions.features;
    int[] order = random.permutation(rows.rows());
    int some = Math.min(order.length, 1000);
    Array all = emissions.features(rows, Arrays.copyOf(order, some));
    double[] mean = Vectors.of(F, j -> Vectors.sum(some, r -> all.get(r * F + j)) / some);
    List<List<Double>> own =
        IntStream.range(0, some)
            .mapToObj(r -> Doubles.asList(Vectors.row(all, r)))
            .distinct()
            .toList();
    // The noise parts states that share a row, if rows are few.
    double[] u = random.branch("noise").uniforms(K);
    Array sums =
        Vectors.matrix(K, F, (k, j) -> mean[j] + (0.5 + u[k]) * own.get(k % own.size()).get(j));
    return maximise(
        Named.of("starts", Array.vector(new double[K]))
            .with("pairs", Vectors.matrix(K, K, (j, k) -> j == k ? K : 1))
            .with("sums", sums),
        emissions,
        settings);
  }
}
