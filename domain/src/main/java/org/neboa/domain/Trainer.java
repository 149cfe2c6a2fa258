package org.neboa.domain;

import static org.neboa.api.tensor.DType.FLOAT32;
import static org.neboa.api.tensor.DType.FLOAT64;
import static org.neboa.domain.TrainingSettings.BATCH;
import static org.neboa.domain.TrainingSettings.EPOCHS;
import static org.neboa.domain.TrainingSettings.L1;
import static org.neboa.domain.TrainingSettings.L2;
import static org.neboa.domain.TrainingSettings.LEARNING_RATE;
import static org.neboa.domain.TrainingSettings.OPTIMISER;
import static org.neboa.domain.TrainingSettings.PATIENCE;
import static org.neboa.domain.TrainingSettings.TYPED_SCHEDULE;
import static org.neboa.domain.TrainingSettings.WEIGHT_DECAY;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.neboa.api.Epoch;
import org.neboa.api.FitContext;
import org.neboa.api.LearningCurve;
import org.neboa.api.Model;
import org.neboa.api.NeboaException;
import org.neboa.api.Progress;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.internal.HeapBudget;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.binding.Tables;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Session;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Batches;
import org.neboa.domain.internal.rows.ShapeCheck;
import org.neboa.domain.internal.training.Averaging;
import org.neboa.domain.internal.training.FitRows;
import org.neboa.domain.internal.training.Shuffle;
import org.neboa.domain.internal.training.TrainingState;

/**
 * The one training loop: shuffled batches, a falling rate, and the epoch that validates best. Every
 * random choice derives from the seed and the update's number, so a checkpoint needs only the
 * epoch. A large table's epochs are cut into parts, each validated and saved as an epoch is.
 */
public final class Trainer {
  private static final String PARAMETERS = "parameters/";
  private static final String OPTIMISER_STATE = "optimiser/";
  private static final String MEMORY = "memory/";
  private static final String TOTAL = "total-loss";

  /** Asking for the loss would make a backend wait, so it is read after so many updates. */
  private static final int UPDATES_UNREAD = 32;

  private static final int RANDOM_VALIDATION_ROWS = 5000;

  /** A wide row costs more, and its loss is already a mean over many cells. */
  private static final int RANDOM_VALIDATION_CELLS = 1_000_000;

  private static final int MOST_ROWS_IN_A_PART = 1_000_000;

  /** The weights, their gradients and moments, and the last and best epochs' copies of them. */
  private static final int COPIES = 11;

  private final Objective objective;
  private final UnaryOperator<Named<Tensor>> toModel;
  private final Settings settings;
  private final Split data;

  private final FitContext context;
  private final Optimiser optimiser;
  private final Averaging averaging;
  private final Randomness randomness;
  private final DType type;
  private final int batch;
  private final int updatesPerEpoch;
  private final int partsPerEpoch;
  private final Step update = this::update;
  private final Step validate = this::validate;
  private final Step takeTotal =
      (state, in) ->
          new Step.Result(
              Named.of(TOTAL, state.get(TOTAL).scalar(0)), Named.of("loss", state.get(TOTAL)));
  private final Step download =
      (state, in) ->
          new Step.Result(
              Named.none(), state.only(name -> !name.equals(TOTAL) && !FitRows.holds(name)));
  private final FitRows trainingRows;
  private final FitRows validationRows;

  /** The epoch under way, counted from 1. */
  private record Running(int number, Session session, List<Parameter> parameters) {}

  /** A fit under settings that are {@link TrainingSettings#complete}. */
  public Trainer(Objective objective, Settings settings, Split data, FitContext context) {
    this(objective, UnaryOperator.identity(), settings, data, context);
  }

  /** Training moves other arrays than the objective's, which {@code toModel} turns into those. */
  Trainer(
      Objective objective,
      UnaryOperator<Named<Tensor>> toModel,
      Settings settings,
      Split data,
      FitContext context) {
    this.objective = objective;
    this.toModel = toModel;
    this.settings = settings;
    this.data = data;

    this.context = context;
    this.optimiser = settings.get(OPTIMISER);
    this.averaging = new Averaging(settings.get(TrainingSettings.AVERAGING));
    this.randomness = Randomness.of(context.seed());
    this.type = context.engine().precision(FLOAT32);
    Table validation =
        Tables.bounded(objective.isRandom() ? repeated(data.validation()) : data.validation());
    Batches.Encoder encoder = (rows, indices) -> objective.encode(rows, indices, type);
    this.trainingRows = FitRows.of("training", data.train(), encoder, context.engine());
    this.validationRows = FitRows.of("validation", validation, encoder, context.engine());
    this.batch = Math.min(settings.get(BATCH), data.train().rows());
    this.updatesPerEpoch = (data.train().rows() - 1) / batch + 1;
    int parts = (data.train().rows() - 1) / MOST_ROWS_IN_A_PART + 1;
    this.partsPerEpoch = data.train().isLarge() ? Math.min(updatesPerEpoch, parts) : 1;
  }

  /**
   * The parameters' values at the best epoch. If the context has a model to go on from, they start
   * as its arrays of the same names.
   */
  public Named<Array> fit(List<Parameter> parameters) {
    return fit(parameters, weights -> Optional.empty());
  }

  /** The same, where an epoch's weights make a model. */
  Named<Array> fit(List<Parameter> parameters, Function<Named<Array>, Optional<Model>> modelOf) {
    double weights = parameters.stream().mapToDouble(each -> each.shape().size()).sum();
    HeapBudget.require(
        (COPIES + averaging.copies()) * type.bytes() * weights, "training these weights");
    Named<Array> saved = context.checkpoints().saved();
    TrainingState now = saved.names().isEmpty() ? start(parameters) : TrainingState.from(saved);
    objective.check(now.best(), toModel, data.train(), context.engine());
    long parts = (long) settings.get(EPOCHS) * partsPerEpoch;
    long patience = (long) settings.get(PATIENCE) * partsPerEpoch;
    long updates = updatesBefore(parts) - updatesBefore(now.epoch());
    Progress progress = context.progress();

    try (Session session = open(context.engine(), now);
        Progress.Task task = progress.begin("Training", updates)) {
      while (now.epoch() < parts && now.epoch() - now.bestEpoch() < patience) {
        Running epoch = new Running(now.epoch() / partsPerEpoch + 1, session, parameters);
        double trainingLoss = runPart(epoch, now.epoch(), task);
        double loss = validationLoss(epoch);
        Named<Array> state = session.run(download, Named.none());
        now = now.next(state, weights(state), trainingLoss, loss);
        double number = (double) now.epoch() / partsPerEpoch;
        progress.epoch(
            new Epoch(
                number,
                trainingLoss,
                OptionalDouble.of(loss),
                () -> modelOf.apply(weights(state))));
        if (context.progress().wantsToStop()) {
          // The epoch may be cut short, and then is no place to resume from.
          break;
        }
        context.checkpoints().save(now.toArrays());
        String both = String.format(Locale.ROOT, "loss %.3f, validation %.3f", trainingLoss, loss);
        task.milestone("epoch " + inEpochs(now.epoch()) + ": " + both);
      }
    }
    String run = inEpochs(now.epoch()) + (now.epoch() < parts ? " (stopped early)" : "");
    String kept = "Kept epoch " + inEpochs(now.bestEpoch()) + " of " + run;
    progress.note(
        String.format(Locale.ROOT, "%s, with validation loss %.3f.", kept, now.bestLoss()));
    progress.learned(new LearningCurve(now.training(), now.validation()));
    return now.best();
  }

  private Session open(Engine engine, TrainingState now) {
    return engine.open(
        now.state()
            .with(trainingRows.state())
            .with(validationRows.state())
            .with(TOTAL, Array.scalar(FLOAT64, 0)));
  }

  /** Repeats a small validation set, since one random loss for each of few rows is mostly noise. */
  private Table repeated(Table held) {
    int width = objective.encode(held, new int[] {0}, FLOAT32).shape().size();
    int most = Math.min(RANDOM_VALIDATION_ROWS, RANDOM_VALIDATION_CELLS / width);
    int wanted = (int) Math.min(most, 2L * data.train().rows());
    int rows = wanted / held.rows() * held.rows();
    return rows <= held.rows() ? held : held.selectRows(Vectors.ints(rows, i -> i % held.rows()));
  }

  private long updatesBefore(long parts) {
    return parts / partsPerEpoch * updatesPerEpoch
        + parts % partsPerEpoch * updatesPerEpoch / partsPerEpoch;
  }

  private String inEpochs(int parts) {
    return Messages.number(Math.round(1000.0 * parts / partsPerEpoch) / 1000.0);
  }

  private TrainingState start(List<Parameter> parameters) {
    Named<Array> first =
        context.start().isPresent()
            ? Parameter.restore(parameters, context.start().get()).map(array -> array.cast(type))
            : Parameter.start(
                parameters, Tables.bounded(data.train()), randomness.branch("start"), type);
    Shuffle order = new Shuffle(data.train(), randomness.branch("memory"));
    Named<Array> learned = first.only(Parameter::isLearned);
    Named<Array> moments = optimiser.init(learned).prefixed(OPTIMISER_STATE);
    Named<Array> memory =
        objective.firstMemory(
            objective.encode(data.train(), Vectors.ints(batch, order::rowAt), type));
    Named<Array> state = first.prefixed(PARAMETERS).with(moments).with(averaging.state(learned));
    return new TrainingState(state.with(memory.prefixed(MEMORY)), first, List.of(), List.of());
  }

  /** Runs the part that follows this many, and returns its mean loss. */
  private double runPart(Running epoch, int before, Progress.Task task) {
    int rows = data.train().rows();
    Shuffle order = new Shuffle(data.train(), randomness.branch("shuffle").branch(epoch.number));
    Randomness draws = randomness.branch("draws");
    double planned = (double) settings.get(EPOCHS) * updatesPerEpoch;
    Schedule schedule = settings.get(TYPED_SCHEDULE);
    double fullRate = settings.get(LEARNING_RATE);
    double warmUp = orZero(TrainingSettings.WARM_UP);
    Named<Array> standingStill = optimiserInputs(1, 0);
    List<Named<Array>> unread = new ArrayList<>();
    double total = 0;
    int seen = 0;
    for (long done = updatesBefore(before); done < updatesBefore(before + 1); done++) {
      int first = (int) (done % updatesPerEpoch) * batch;
      int count = Math.min(batch, rows - first);
      // A short last batch is filled with rows of no weight, so that one program serves all.
      int[] indices = Vectors.ints(batch, r -> order.rowAt(first + Math.min(r, count - 1)));

      Named<Array> inputs =
          optimiserInputs(done + 1, fullRate * schedule.factor(done, planned, warmUp))
              .with(averaging.inputs(done + 1))
              .with("count", Array.scalar(type, count))
              .with("done", Array.scalar(type, done / planned))
              .map(array -> array.cast(type))
              .with(trainingRows.inputs(indices))
              .with("seed", draws.branch(done).seed());
      epoch.session.run(update, inputs);
      unread.add(inputs.with(standingStill));
      seen += count;
      task.advance(1);
      boolean stops = context.progress().wantsToStop() || done + 1 == updatesBefore(before + 1);
      if (stops || unread.size() == (trainingRows.isKept() ? UPDATES_UNREAD : 1)) {
        total +=
            checked(epoch.session.run(takeTotal, Named.none()).get("loss"), epoch, update, unread)
                .get(0);
        unread.clear();
      }
      if (stops) {
        break;
      }
    }
    return total / seen;
  }

  /**
   * Stops the fit if the loss of some runs of a step is not finite. To tell a faulty family from
   * too high a learning rate, it makes those runs again from the starting weights, at a rate of
   * zero.
   */
  private Array checked(Array loss, Running epoch, Step step, List<Named<Array>> standingStill) {
    if (loss.isFinite()) {
      return loss;
    }
    Optional<String> fault = faultAtTheStart(epoch, step, standingStill);
    throw new NeboaException(
        fault.isPresent()
            ? "training stopped because the loss or its gradient is not finite even at the starting weights, so no learning-rate will help: %s"
                .formatted(fault.get())
            : "training stopped in epoch %s because the loss is no longer finite; try a learning-rate below %s, or a clip-norm"
                .formatted(epoch.number, settings.get(LEARNING_RATE)));
  }

  private Optional<String> faultAtTheStart(Running epoch, Step step, List<Named<Array>> runs) {
    try (Engine checking = context.engine().checkingNaN();
        Session replay = open(checking, start(epoch.parameters))) {
      boolean isFinite =
          runs.stream()
                  .allMatch(in -> replay.run(step, in).values().stream().allMatch(Array::isFinite))
              && replay.run(takeTotal, Named.none()).get("loss").isFinite();
      return isFinite ? Optional.empty() : Optional.of("the loss of some row is infinite");
    } catch (ArithmeticException firstNaN) {
      return Optional.ofNullable(firstNaN.getMessage());
    } catch (Shape.TooLargeException | HeapBudget.TooSmallException noRoomToCheck) {
      return Optional.empty();
    }
  }

  private Named<Array> optimiserInputs(long update, double rate) {
    Named<Array> inputs = optimiser.inputs(update, rate, settings.get(WEIGHT_DECAY));
    return inputs.prefixed(OPTIMISER_STATE).map(array -> array.cast(type));
  }

  private Step.Result update(Named<Tensor> state, Named<Tensor> inputs) {
    Named<Tensor> parameters = state.under(PARAMETERS);
    Named<Tensor> learned = parameters.only(Parameter::isLearned);
    Tensor rows = trainingRows.rows(state, inputs);
    Tensor count = inputs.get("count");
    Draws draws = new Draws(inputs.get("seed"));
    Objective.Batch given =
        new Objective.Batch(rows, draws, state.under(MEMORY), inputs.get("done"));
    Objective.Loss losses = objective.trainingLoss(toModel.apply(parameters), given);
    Tensor loss = losses.perRow();
    // A loss that is already the batch's mean needs no weights.
    if (loss.shape().rank() > 0) {
      Tensor perRow = ShapeCheck.perRow("Objective.trainingLoss", loss, rows);
      Tensor place = Tensor.constant(Array.indices(Vectors.range(batch)).cast(type));
      loss = perRow.times(count.greaterThan(place).dividedBy(count)).sum();
    }
    Named<Tensor> gradients =
        clipped(Gradients.of(loss, learned))
            .mapNamed((name, gradient) -> penalised(gradient, learned.get(name)));
    Optimiser.Update next =
        optimiser.update(
            learned, gradients, state.under(OPTIMISER_STATE), inputs.under(OPTIMISER_STATE));
    Named<Tensor> moved =
        next.parameters().prefixed(PARAMETERS).with(next.state().prefixed(OPTIMISER_STATE));
    Named<Tensor> averaged = moved.with(averaging.update(state, next.parameters(), inputs));
    Tensor total = state.get(TOTAL).plus(loss.cast(FLOAT64).times(count.cast(FLOAT64)));
    return new Step.Result(
        averaged.with(losses.memory().prefixed(MEMORY)).with(TOTAL, total), Named.none());
  }

  /** Scales all the gradients by one factor, so that their joint length is at most the limit. */
  private Named<Tensor> clipped(Named<Tensor> gradients) {
    double limit = orZero(TrainingSettings.CLIP_NORM);
    if (limit == 0) {
      return gradients;
    }
    Stream<Tensor> squares = gradients.values().stream().map(g -> g.times(g).sum());
    Tensor norm = squares.reduce(Tensor::plus).orElseThrow().sqrt();
    Tensor factor = norm.scalar(limit).dividedBy(norm.maximum(norm.scalar(limit)));
    return gradients.map(g -> g.times(factor));
  }

  /** For the settings that are off while they are {@code auto}. */
  private double orZero(Setting<Double> setting) {
    return settings.suggest(setting, 0).get(setting);
  }

  /** Adds the gradients of the penalties, which do not apply to biases. */
  private Tensor penalised(Tensor gradient, Tensor p) {
    if (p.shape().rank() < 2) {
      return gradient;
    }
    Tensor sign = p.greaterThan(p.scalar(0)).minus(p.scalar(0).greaterThan(p));
    Tensor withL1 = settings.get(L1) > 0 ? gradient.plus(sign.times(settings.get(L1))) : gradient;
    return settings.get(L2) > 0 ? withL1.plus(p.times(settings.get(L2))) : withL1;
  }

  /** A random loss gets the same draws at every epoch, so that epochs compare fairly. */
  private double validationLoss(Running epoch) {
    Randomness draws = randomness.branch("validation");
    Function<Batches.Batch, Array> losses =
        own -> {
          Named<Array> in =
              validationRows.inputs(own).with("seed", draws.branch(own.index()).seed());
          return checked(epoch.session.run(validate, in).get("loss"), epoch, validate, List.of(in));
        };
    double[] each = validationRows.batches().atMost(settings.get(BATCH)).collect(losses);
    return Arrays.stream(each).average().orElseThrow();
  }

  private Step.Result validate(Named<Tensor> state, Named<Tensor> in) {
    Tensor rows = validationRows.rows(state, in);
    Tensor loss = objective.loss(toModel.apply(weights(state)), rows, new Draws(in.get("seed")));
    return Step.Result.of("loss", ShapeCheck.perRow("Objective.loss", loss, rows));
  }

  /** The weights that a state offers as the model's. */
  private <T> Named<T> weights(Named<T> state) {
    return averaging.of(state.under(PARAMETERS), state);
  }
}
