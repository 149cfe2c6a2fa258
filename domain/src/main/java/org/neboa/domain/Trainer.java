package org.neboa.domain;

import static org.neboa.api.tensor.DType.FLOAT32;
import static org.neboa.domain.TrainingSettings.BATCH;
import static org.neboa.domain.TrainingSettings.EPOCHS;
import static org.neboa.domain.TrainingSettings.LEARNING_RATE;
import static org.neboa.domain.TrainingSettings.OPTIMISER;
import static org.neboa.domain.TrainingSettings.PATIENCE;
import static org.neboa.domain.TrainingSettings.SCHEDULE;
import static org.neboa.domain.TrainingSettings.WEIGHT_DECAY;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import org.neboa.api.FitContext;
import org.neboa.api.NeboaException;
import org.neboa.api.Progress;
import org.neboa.api.Settings;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Session;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.internal.Batches;
import org.neboa.domain.internal.optimisers.Optimiser;

/** The one training loop: shuffled batches, a falling rate, and the epoch that validates best. */
final class Trainer {
  private static final String PARAMETERS = "parameters/";
  private static final String OPTIMISER_STATE = "optimiser/";

  private final Objective objective;
  private final Settings settings;
  private final Split data;
  private final FitContext context;
  private final Optimiser optimiser;
  private final Randomness randomness;
  private final DType type;
  private final int batch;
  private final int updatesPerEpoch;
  private final Step update = this::update;
  private final Step validate = this::validate;

  Trainer(Objective objective, Settings settings, Split data, FitContext context) {
    this.objective = objective;
    this.settings = settings;
    this.data = data;
    this.context = context;
    this.optimiser = settings.get(OPTIMISER).withDecay(settings.get(WEIGHT_DECAY));
    this.randomness = Randomness.of(context.seed());
    this.type = context.engine().precision(FLOAT32);
    this.batch = Math.min(settings.get(BATCH), data.train().rows());
    this.updatesPerEpoch = (data.train().rows() - 1) / batch + 1;
  }

  Named<Array> fit(List<Parameter> parameters) {
    Named<Array> best = Parameter.start(parameters, data.train(), randomness.branch("start"), type);
    double bestLoss = Double.POSITIVE_INFINITY;
    int bestEpoch = 0;
    int epoch = 0;
    int epochs = settings.get(EPOCHS);
    Named<Array> state =
        best.prefixed(PARAMETERS).with(optimiser.init(best).prefixed(OPTIMISER_STATE));
    try (Session session = context.engine().open(state);
        Progress.Task task =
            context.progress().begin("Training", (long) epochs * updatesPerEpoch)) {
      while (epoch < epochs && epoch - bestEpoch < settings.get(PATIENCE)) {
        epoch++;
        double trainingLoss = runEpoch(session, epoch, task);
        double loss = finite(validationLoss(session), epoch);
        if (loss < bestLoss) {
          best = session.state().under(PARAMETERS);
          bestLoss = loss;
          bestEpoch = epoch;
        }
        task.milestone(
            String.format(
                Locale.ROOT, "epoch %d: loss %.3f, validation %.3f", epoch, trainingLoss, loss));
      }
    }
    context
        .progress()
        .note(
            String.format(
                Locale.ROOT,
                "Kept epoch %d of %d%s, with validation loss %.3f.",
                bestEpoch,
                epoch,
                epoch < epochs ? " (stopped early)" : "",
                bestLoss));
    return best;
  }

  private double runEpoch(Session session, int epoch, Progress.Task task) {
    int rows = data.train().rows();
    int[] shuffled = randomness.branch("shuffle").branch(epoch).permutation(rows);
    Randomness draws = randomness.branch("draws");
    double planned = (double) settings.get(EPOCHS) * updatesPerEpoch;
    DoubleUnaryOperator schedule = settings.get(SCHEDULE).from(settings.get(LEARNING_RATE));
    double total = 0;
    for (int i = 0; i < updatesPerEpoch; i++) {
      long done = (long) (epoch - 1) * updatesPerEpoch + i;
      int first = i * batch;
      int count = Math.min(batch, rows - first);
      // A short last batch is filled with rows of no weight, so that one program serves all.
      int[] indices =
          IntStream.range(0, batch).map(r -> shuffled[first + Math.min(r, count - 1)]).toArray();
      double[] weights =
          IntStream.range(0, batch).mapToDouble(r -> r < count ? 1.0 / count : 0).toArray();
      Named<Array> inputs =
          Named.of("rows", data.train().toArray(indices, type))
              .with("weights", Array.vector(weights).cast(type))
              .with("seed", draws.branch(done).seed())
              .with(
                  optimiser
                      .inputs(done + 1, schedule.applyAsDouble(done / planned))
                      .map(array -> array.cast(type))
                      .prefixed(OPTIMISER_STATE));
      total += count * finite(session.run(update, inputs).get("loss").get(0), epoch);
      task.advance(1);
    }
    return total / rows;
  }

  private Step.Result update(Named<Tensor> state, Named<Tensor> inputs) {
    Named<Tensor> parameters = state.under(PARAMETERS);
    Tensor loss = losses(state, inputs).times(inputs.get("weights")).sum();
    Optimiser.Update next =
        optimiser.update(
            parameters,
            Gradients.of(loss, parameters),
            state.under(OPTIMISER_STATE),
            inputs.under(OPTIMISER_STATE));
    return new Step.Result(
        next.parameters().prefixed(PARAMETERS).with(next.state().prefixed(OPTIMISER_STATE)),
        Named.of("loss", loss));
  }

  /** A random loss gets the same draws at every epoch, so that epochs compare fairly. */
  private double validationLoss(Session session) {
    Randomness draws = randomness.branch("validation");
    double[] losses =
        Batches.collect(
            data.validation(),
            type,
            (index, rows) ->
                session
                    .run(validate, Named.of("rows", rows).with("seed", draws.branch(index).seed()))
                    .get("losses"));
    return Arrays.stream(losses).average().orElseThrow();
  }

  private Step.Result validate(Named<Tensor> state, Named<Tensor> inputs) {
    return Step.Result.of("losses", losses(state, inputs));
  }

  private Tensor losses(Named<Tensor> state, Named<Tensor> inputs) {
    return objective.loss(
        state.under(PARAMETERS), inputs.get("rows"), new Draws(inputs.get("seed")));
  }

  private double finite(double loss, int epoch) {
    if (!Double.isFinite(loss)) {
      throw new NeboaException(
          "training stopped in epoch %s because the loss is no longer finite; try a learning-rate below %s"
              .formatted(epoch, settings.get(LEARNING_RATE)));
    }
    return loss;
  }
}
