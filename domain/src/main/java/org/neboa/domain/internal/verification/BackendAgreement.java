package org.neboa.domain.internal.verification;

import static org.neboa.api.tensor.DType.FLOAT32;
import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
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
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;
import org.neboa.domain.Gradients;
import org.neboa.domain.Objective;
import org.neboa.domain.Parameter;
import org.neboa.domain.TrainedModel;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.verification.Soundness.Finding;

/** One family on one table, computed by each backend and compared with the first's results. */
public record BackendAgreement(Family family, Settings settings, Table rows, long seed) {
  private static final int SCORED_ROWS = 64;
  private static final int SAMPLES = 64;

  /** Differences are relative to at least this, since an array of zeros holds only rounding. */
  private static final double LEAST_MAGNITUDE = 0.01;

  /** What is compared, and the most that it may differ by, as a share of its largest magnitude. */
  public enum Quantity {
    SCORES(FLOAT64, 1e-9),
    GRADIENTS(FLOAT64, 1e-9),
    WEIGHTS(FLOAT64, 1e-7),
    SAMPLES(FLOAT64, 1e-9),
    SCORES32(FLOAT32, 1e-4),
    GRADIENTS32(FLOAT32, 1e-4);

    public final String label = name().toLowerCase(Locale.ROOT);
    private final DType type;
    private final double tolerance;

    Quantity(DType type, double tolerance) {
      this.type = type;
      this.tolerance = tolerance;
    }

    public String limit() {
      return spelled(tolerance);
    }
  }

  /** For each backend but the first, by its label, a finding for each quantity. */
  public Map<String, List<Finding>> run(String name, List<BackendUnderTest> backends) {
    Model model;
    try (Engine engine = backends.get(0).open(FLOAT64)) {
      model = fit(engine);
    }
    Map<Quantity, Named<Array>> expected = results(model, backends.get(0));
    Map<String, List<Finding>> all = new LinkedHashMap<>();
    for (BackendUnderTest backend : backends.subList(1, backends.size())) {
      Map<Quantity, Named<Array>> actual = results(model, backend);
      List<Finding> found = new ArrayList<>();
      for (Quantity quantity : Quantity.values()) {
        Named<Array> ours = actual.get(quantity);
        Named<Array> theirs = expected.getOrDefault(quantity, Named.none());
        String fault = name + "'s " + quantity.label + " on " + backend.label();
        double gap = ours == null ? 0 : difference(ours, theirs);
        Finding compared = Finding.of(spelled(gap), gap <= quantity.tolerance, fault);
        found.add(ours == null ? Finding.NOT_CHECKED : compared);
      }
      all.put(backend.label(), found);
    }
    return all;
  }

  private static String spelled(double difference) {
    return difference == 0 ? "0" : String.format(Locale.ROOT, "%.0e", difference);
  }

  /** The largest difference in any array, over that array's largest magnitude. */
  private static double difference(Named<Array> actual, Named<Array> expected) {
    if (!actual.map(Array::shape).equals(expected.map(Array::shape))) {
      return Double.POSITIVE_INFINITY;
    }
    double worst = 0;
    for (String name : expected.names()) {
      boolean isFloat = expected.get(name).type().isFloat();
      double largest = 0;
      double scale = LEAST_MAGNITUDE;
      double[] theirs = expected.get(name).toDoubles();
      double[] ours = actual.get(name).toDoubles();
      for (int i = 0; i < ours.length; i++) {
        largest = ours[i] == theirs[i] ? largest : Math.max(largest, Math.abs(ours[i] - theirs[i]));
        scale =
            isFloat && Double.isFinite(theirs[i]) ? Math.max(scale, Math.abs(theirs[i])) : scale;
      }
      worst = Math.max(worst, largest / scale);
    }
    return worst;
  }

  /** A quantity is absent if the family does not compute it on a backend. */
  private Map<Quantity, Named<Array>> results(Model model, BackendUnderTest backend) {
    Map<Quantity, Named<Array>> results = new EnumMap<>(Quantity.class);
    for (Quantity quantity : Quantity.values()) {
      long before = backend.uploads().get();
      try (Engine engine = backend.open(quantity.type)) {
        Named<Array> result = compute(quantity, model, engine);
        if (backend.uploads().get() > before) {
          results.put(quantity, result);
        }
      }
    }
    return results;
  }

  private Named<Array> compute(Quantity quantity, Model model, Engine engine) {
    Table scored = rows.head(SCORED_ROWS);
    return switch (quantity) {
      case SCORES, SCORES32 ->
          Named.of("scores", Array.vector(model.score(scored, engine).logDensities()));
      case GRADIENTS, GRADIENTS32 ->
          model instanceof TrainedModel own ? gradients(own, quantity.type, engine) : Named.none();
      case WEIGHTS -> fit(engine).snapshot().arrays();
      case SAMPLES -> Named.of("samples", model.sample(SAMPLES, seed, engine).toArray());
    };
  }

  private Model fit(Engine engine) {
    return family.estimator(settings).fit(rows, new FitContext(engine, seed));
  }

  private Named<Array> gradients(TrainedModel model, DType type, Engine engine) {
    Objective objective = model.objective();
    int[] first = Vectors.range(Math.min(SCORED_ROWS, rows.rows()));
    Array batch = objective.encode(family.reads(rows, settings), first, type);
    Step step =
        (p, in) -> {
          Draws draws = new Draws(in.get("seed"));
          Objective.Batch given =
              new Objective.Batch(in.get("rows"), draws, in.under("memory/"), in.get("done"));
          Tensor loss = objective.trainingLoss(p, given).perRow().sum();
          return new Step.Result(Named.none(), Gradients.of(loss, p.only(Parameter::isLearned)));
        };
    Named<Array> inputs = objective.firstMemory(batch).prefixed("memory/").with("rows", batch);
    inputs = inputs.with("seed", Randomness.of(seed).seed()).with("done", Array.scalar(type, 0));
    return engine.run(model.parameters(), step, inputs);
  }
}
