package org.neboa.domain.internal.training;

import com.google.common.primitives.Doubles;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.neboa.api.Checkpoints;
import org.neboa.api.Epoch;
import org.neboa.api.FitContext;
import org.neboa.api.LearningCurve;
import org.neboa.api.Model;
import org.neboa.api.Progress;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Tables;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;

/** Expectation-maximisation: several starts, each run until it converges, and the best kept. */
public record EmLoop(Settings settings, FitContext context, Function<Named<Array>, Model> toModel) {
  public static final Setting<Integer> RESTARTS =
      Setting.integer("restarts", 1, 10_000, "independent starts, of which the best is kept");
  public static final Setting<Integer> EPOCHS =
      Setting.integer("epochs", 1, 1_000_000, "most iterations of one start").byDefault(200);
  public static final Setting<Double> TOLERANCE =
      Setting.nonNegative(
              "tolerance",
              "a start ends when the log-likelihood gains less than this share of itself, or for reals this much in each column")
          .byDefault(2e-5);

  /**
   * The next parameters, and the training rows' mean log-likelihood under the previous ones.
   *
   * @param size what a gain is divided by: for discrete rows the log-likelihood's magnitude, and
   *     for reals the number of columns
   */
  public record Iteration(Named<Array> parameters, double logLikelihood, double size) {}

  /** An E-step and an M-step. */
  public interface Iterate {
    Iteration from(Named<Array> parameters);
  }

  /** A family's whole fit. */
  public interface Fit {
    Model to(Settings settings, Table rows, FitContext context);
  }

  /** Where one start ended, and its losses on the way. */
  private record Converged(Named<Array> parameters, List<Double> losses) {
    Named<Array> reported(Progress progress) {
      progress.learned(new LearningCurve(losses, List.of()));
      return parameters;
    }
  }

  /**
   * Keeps the start whose final parameters have the highest {@code score}. If the context has a
   * model to go on from, its arrays are the only start.
   */
  public Named<Array> best(
      Function<Randomness, Named<Array>> start,
      Iterate iterate,
      ToDoubleFunction<Named<Array>> score) {
    Converged best = new Converged(Named.none(), List.of());
    double bestScore = Double.NEGATIVE_INFINITY;
    Function<Randomness, Named<Array>> first =
        context.start().isPresent() ? randomness -> context.start().get().arrays() : start;
    int restarts = context.start().isPresent() ? 1 : settings.get(RESTARTS);
    Progress progress = context.progress();
    try (Progress.Task task = progress.begin("EM", (long) restarts * settings.get(EPOCHS))) {
      for (int restart = 1; restart <= restarts; restart++) {
        Converged converged = converge(restart, first, iterate, task);
        double own = score.applyAsDouble(converged.parameters());
        if (restart == 1 || own > bestScore) {
          best = converged;
          bestScore = own;
        }
        restarts = progress.wantsToStop() ? restart : restarts;
      }
    }
    String rows = context.validation().isPresent() ? "validation" : "training";
    String loss = String.format(Locale.ROOT, "%s loss %.3f", rows, -bestScore);
    progress.note("Kept the best of " + restarts + ", with " + loss + ".");
    return best.reported(progress);
  }

  /**
   * Where a fit to a large table starts: at the fit to a sample of it. Restarts and searches then
   * cost the same for any number of rows, and few passes over all of them are left to make.
   */
  public static Model fromSample(Table rows, FitContext context, Settings settings, Fit fit) {
    if (!rows.isLarge() || context.start().isPresent()) {
      return fit.to(settings, rows, context);
    }
    context.progress().note("Starting from a fit to a sample of " + Table.SAMPLE_ROWS + " rows.");
    FitContext ofSample = context.withCheckpoints(context.checkpoints().within("sample"));
    Model first = fit.to(settings, Tables.bounded(rows), ofSample);
    return context.progress().wantsToStop()
        ? first
        : fit.to(first.snapshot().settings(), rows, context.withStart(first.snapshot()));
  }

  /** Runs one given start until it converges. */
  public Named<Array> converge(Named<Array> start, Iterate iterate) {
    try (Progress.Task task = context.progress().begin("EM", settings.get(EPOCHS))) {
      return converge(1, randomness -> start, iterate, task).reported(context.progress());
    }
  }

  private Converged converge(
      int restart, Function<Randomness, Named<Array>> start, Iterate iterate, Progress.Task task) {
    Checkpoints checkpoints = context.checkpoints().within("start-" + restart);
    Named<Array> saved = checkpoints.saved();
    boolean fresh = saved.names().isEmpty();
    Randomness own = Randomness.of(context.seed()).branch("start").branch(restart);
    Named<Array> parameters = fresh ? start.apply(own) : saved.under("parameters/");
    List<Double> losses =
        new ArrayList<>(fresh ? List.of() : Doubles.asList(saved.get("losses").toDoubles()));
    int first = losses.size();
    int done = first;
    double logLikelihood = fresh ? Double.NEGATIVE_INFINITY : -losses.get(done - 1);
    double gain = fresh ? Double.POSITIVE_INFINITY : saved.get("gain").get(0);

    while (done < settings.get(EPOCHS) && (done < 2 || gain > settings.get(TOLERANCE))) {
      Iteration next = iterate.from(parameters);
      parameters = next.parameters();
      double change = Math.abs(next.logLikelihood() - logLikelihood);
      gain = next.logLikelihood() == logLikelihood ? 0 : change / next.size();
      logLikelihood = next.logLikelihood();
      done++;
      losses.add(-logLikelihood);
      Named<Array> state =
          parameters.prefixed("parameters/").with("losses", Array.vector(Doubles.toArray(losses)));
      checkpoints.save(state.with("gain", Array.vector(gain)));
      context
          .progress()
          .epoch(
              new Epoch(
                  done,
                  -logLikelihood,
                  OptionalDouble.empty(),
                  () -> Optional.of(toModel.apply(next.parameters()))));
      task.advance(1);
      String loss = String.format(Locale.ROOT, "loss %.3f", -logLikelihood);
      task.milestone("start " + restart + ", iteration " + done + ": " + loss);
      if (context.progress().wantsToStop()) {
        break;
      }
    }
    task.advance(settings.get(EPOCHS) - (done - first));
    return new Converged(parameters, losses);
  }
}
