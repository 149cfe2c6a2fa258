package org.neboa.internal.verify;

import static org.neboa.api.tensor.DType.FLOAT32;
import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.neboa.api.Family;
import org.neboa.api.FitContext;
import org.neboa.api.Model;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Step;
import org.neboa.domain.Draws;
import org.neboa.domain.Gradients;
import org.neboa.domain.Objective;
import org.neboa.domain.Parameter;
import org.neboa.domain.TrainedModel;
import org.neboa.domain.internal.evaluation.Candidate;

/** One family on one table, computed by each backend and compared with the first's results. */
public record BackendAgreement(Family family, Settings settings, Table rows, long seed) {
  private static final int SCORED_ROWS = 64;
  private static final int SAMPLES = 64;

  /**
   * Differences are relative to at least this, since an array that should be 0 holds only rounding.
   */
  private static final double LEAST_MAGNITUDE = 0.01;

  /** Enough to take every step a few times, for the families that have these settings. */
  private static final Settings BRIEF =
      Settings.of("epochs", 2)
          .with("hidden", 11)
          .with("components", 3)
          .with("restarts", 1)
          .with("burn-in", 20)
          .with("thinning", 2)
          .with("ais-levels", 20);

  /** What is compared, and the most that it may differ by, as a share of its largest magnitude. */
  public enum Quantity {
    SCORES("scores", FLOAT64, 1e-9),
    GRADIENTS("gradients", FLOAT64, 1e-9),
    WEIGHTS("weights", FLOAT64, 1e-7),
    SAMPLES("samples", FLOAT64, 1e-9),
    SCORES_32("scores32", FLOAT32, 1e-4),
    GRADIENTS_32("gradients32", FLOAT32, 1e-4);

    public final String label;
    public final double tolerance;
    private final DType type;

    Quantity(String label, DType type, double tolerance) {
      this.label = label;
      this.type = type;
      this.tolerance = tolerance;
    }
  }

  /**
   * One backend's differences. A quantity is absent if the family does not compute it on a backend.
   */
  public record Differences(String backend, Map<Quantity, Double> largest) {
    public List<Quantity> failed() {
      return largest.entrySet().stream()
          .filter(own -> !(own.getValue() <= own.getKey().tolerance))
          .map(Map.Entry::getKey)
          .toList();
    }
  }

  /** The given settings, over brief ones. */
  public static Settings brief(Family family, Settings given) {
    return Candidate.withItsOwn(family, BRIEF)
        .settings()
        .with(given.asMap())
        .validated(family.settings());
  }

  public List<Differences> run(List<BackendUnderTest> backends) {
    Model model;
    try (Engine engine = backends.get(0).open(FLOAT64)) {
      model = fit(engine);
    }
    List<Map<Quantity, Named<Array>>> results =
        backends.stream().map(backend -> results(model, backend)).toList();
    List<Differences> all = new ArrayList<>();
    for (int i = 1; i < backends.size(); i++) {
      Map<Quantity, Double> largest = new EnumMap<>(Quantity.class);
      results
          .get(i)
          .forEach(
              (quantity, own) ->
                  largest.put(
                      quantity,
                      difference(own, results.get(0).getOrDefault(quantity, Named.none()))));
      all.add(new Differences(backends.get(i).name(), largest));
    }
    return all;
  }

  /** The largest difference in any array, over that array's largest magnitude. */
  static double difference(Named<Array> actual, Named<Array> expected) {
    if (!actual.map(Array::shape).equals(expected.map(Array::shape))) {
      return Double.POSITIVE_INFINITY;
    }
    double worst = 0;
    for (String name : expected.names()) {
      double largest = 0;
      double scale = LEAST_MAGNITUDE;
      double[] theirs = expected.get(name).toDoubles();
      double[] ours = actual.get(name).toDoubles();
      for (int i = 0; i < ours.length; i++) {
        largest = ours[i] == theirs[i] ? largest : Math.max(largest, Math.abs(ours[i] - theirs[i]));
        scale =
            Double.isFinite(theirs[i]) && expected.get(name).type().isFloat()
                ? Math.max(scale, Math.abs(theirs[i]))
                : scale;
      }
      worst = Math.max(worst, largest / scale);
    }
    return worst;
  }

  private Map<Quantity, Named<Array>> results(Model model, BackendUnderTest backend) {
    Map<Quantity, Named<Array>> results = new EnumMap<>(Quantity.class);
    for (Quantity quantity : Quantity.values()) {
      long before = backend.runs();
      try (Engine engine = backend.open(quantity.type)) {
        Named<Array> result = compute(quantity, model, engine);
        if (backend.runs() > before) {
          results.put(quantity, result);
        }
      }
    }
    return results;
  }

  private Named<Array> compute(Quantity quantity, Model model, Engine engine) {
    return switch (quantity) {
      case SCORES, SCORES_32 ->
          Named.of(
              "scores", Array.vector(model.score(rows.head(SCORED_ROWS), engine).logDensities()));
      case GRADIENTS, GRADIENTS_32 ->
          model instanceof TrainedModel differentiable
              ? gradients(differentiable, quantity.type, engine)
              : Named.none();
      case WEIGHTS -> fit(engine).snapshot().arrays();
      case SAMPLES -> Named.of("samples", model.sample(SAMPLES, seed, engine).toArray());
    };
  }

  private Model fit(Engine engine) {
    return family.estimator(settings).fit(rows, new FitContext(engine, seed));
  }

  private Named<Array> gradients(TrainedModel model, DType type, Engine engine) {
    Objective objective = model.objective();
    Array batch =
        objective.encode(
            family.reads(rows, settings),
            IntStream.range(0, Math.min(SCORED_ROWS, rows.rows())).toArray(),
            type);
    Step step =
        (parameters, in) -> {
          Objective.Batch given =
              new Objective.Batch(
                  in.get("rows"), new Draws(in.get("seed")), in.under("memory/"), in.get("done"));
          return new Step.Result(
              Named.none(),
              Gradients.of(
                  objective.trainingLoss(parameters, given).perRow().sum(),
                  parameters.only(Parameter::isLearned)));
        };
    return engine.run(
        model.parameters(),
        step,
        objective
            .firstMemory(batch)
            .prefixed("memory/")
            .with("rows", batch)
            .with("seed", Randomness.of(seed).seed())
            .with("done", Array.scalar(type, 0)));
  }
}
