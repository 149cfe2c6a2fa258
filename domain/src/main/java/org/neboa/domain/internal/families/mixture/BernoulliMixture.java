package org.neboa.domain.internal.families.mixture;

import static org.neboa.api.tensor.DType.FLOAT64;

import com.google.common.primitives.Doubles;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.neboa.api.Column;
import org.neboa.api.FitContext;
import org.neboa.api.Model;
import org.neboa.api.Schema;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.ColumnTypes;
import org.neboa.api.internal.binding.Tables;
import org.neboa.api.internal.families.FitsBySums;
import org.neboa.api.internal.families.Takes;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Shape;
import org.neboa.domain.BaseFamily;
import org.neboa.domain.Bernoulli;
import org.neboa.domain.Split;
import org.neboa.domain.internal.families.mixture.MixtureModel.ExpectedCounts;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Refuse;
import org.neboa.domain.internal.training.EmLoop;

/**
 * {@code f(v) = sum_k weights_k prod_i means_ki^v_i (1 - means_ki)^(1 - v_i)}, fitted by EM. With
 * responsibilities r and a pseudocount s, and sums over the rows in which cell i is known:
 *
 * <pre>
 * means_ki = (sum r_k v_i + s) / (sum r_k + 2s),  weights_k = (sum r_k + s) / (n + Ks)
 * </pre>
 */
public final class BernoulliMixture extends BaseFamily implements FitsBySums, Takes.AnyBlanks {
  private static final Setting<Integer> COMPONENTS =
      Setting.integer("components", 1, 100_000, "mixture components");
  private static final Setting<Double> SMOOTHING =
      Setting.nonNegative("smoothing", "the pseudocount added to each value of each column")
          .byDefault(0.1);

  /** How far a component starts from the base rates, towards a random row. */
  private static final double PULL = 0.25;

  @Override
  public String name() {
    return "bernoulli-mixture";
  }

  @Override
  public String summary() {
    return "A mixture of independent bits: exact log-density, any blanks";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(COMPONENTS, SMOOTHING, EmLoop.RESTARTS, EmLoop.EPOCHS, EmLoop.TOLERANCE);
  }

  @Override
  public boolean takesStart() {
    return true;
  }

  @Override
  protected Model fit(Settings settings, Table rows, FitContext context) {
    return EmLoop.fromSample(rows, context, settings, this::fitOnePart);
  }

  @Override
  public Named<Array> sums(Settings settings, Named<Array> question, Table part, Engine engine) {
    Shape cells = question.get("means").shape();
    try (ExpectedCounts counts = counts(part, cells.extent(0), settings, engine)) {
      Named<Array> sums = counts.under(question);
      // A part with no blanks has one count of known cells for all its columns.
      Array known = sums.get("known");
      int each = cells.size() / known.shape().size();
      return sums.with(
          "known", Array.of(cells, Vectors.of(cells.size(), at -> known.get(at / each))));
    }
  }

  @Override
  public Model fitBySums(Settings settings, Parts parts, FitContext context) {
    Snapshot first = estimator(settings).fit(parts.sample(), context).snapshot();
    EmLoop.Iterate iterate = old -> maximise(parts.total().apply(old), parts.rows(), settings);
    Function<Named<Array>, Model> model = arrays -> restore(first.withArrays(arrays));
    return model.apply(new EmLoop(settings, context, model).converge(first.arrays(), iterate));
  }

  @Override
  protected Model model(Snapshot snapshot) {
    Settings settings = snapshot.settings();
    Schema schema = ColumnTypes.require(snapshot.schema(), Column.Type.BINARY);
    Array means =
        snapshot.array("means", Shape.of(settings.get(COMPONENTS), schema.width())).cast(FLOAT64);
    Array weights = snapshot.array("weights", Shape.of(settings.get(COMPONENTS))).cast(FLOAT64);
    double[] all = Doubles.concat(means.toDoubles(), weights.toDoubles());
    boolean isOff = Math.abs(Arrays.stream(weights.toDoubles()).sum() - 1) > 1e-6;
    String rule = "a mixture's means and weights lie from 0 to 1, and its weights sum to 1";
    Refuse.when(Doubles.min(all) < 0 || Doubles.max(all) > 1 || isOff, rule);
    return new MixtureModel(snapshot.withArrays(Named.of("means", means).with("weights", weights)));
  }

  private Model fitOnePart(Settings given, Table train, FitContext context) {

    Split.requireRows(train, 1, name());
    Settings sized =
        given.suggest(COMPONENTS, Math.max(1, (int) Math.min(100, Math.sqrt(train.rows()) / 2)));
    Settings settings = sized.suggest(EmLoop.RESTARTS, sized.get(COMPONENTS) < 50 ? 5 : 1);
    Function<Named<Array>, Model> model =
        parameters -> restore(new Snapshot(name(), settings, train.schema(), parameters));
    Table judged = Tables.bounded(context.validation().orElse(train));
    ToDoubleFunction<Named<Array>> score =
        own -> model.apply(own).score(judged, context.engine()).evaluation().meanLogDensity();
    int K = settings.get(COMPONENTS);
    try (ExpectedCounts counts = counts(train, K, settings, context.engine())) {
      EmLoop.Iterate iterate = old -> maximise(counts.under(old), train.rows(), settings);
      return model.apply(
          new EmLoop(settings, context, model).best(own -> start(train, K, own), iterate, score));
    }
  }

  private static ExpectedCounts counts(Table rows, int K, Settings settings, Engine engine) {
    return new ExpectedCounts(rows, K, settings.get(SMOOTHING) >= 1e-6, engine);
  }

  private static Named<Array> start(Table train, int components, Randomness randomness) {
    int width = train.width();
    double[] rates = Bernoulli.baseRates(train);
    int[] rows = randomness.permutation(train.rows());
    double[] means = new double[Shape.of(components, width).size()];
    // The noise separates components that happen to start from equal rows.
    double[] noise = randomness.branch("noise").uniforms(means.length);
    for (int cell = 0; cell < means.length; cell++) {
      double v = train.get(rows[cell / width % rows.length], cell % width);
      double goal = Double.isNaN(v) ? noise[cell] : v + (noise[cell] - v) * rates[cell % width] / 2;
      means[cell] = (1 - PULL) * rates[cell % width] + PULL * goal;
    }
    return Named.of("means", Array.of(Shape.of(components, width), means))
        .with("weights", Array.vector(Vectors.filled(components, 1.0 / components)));
  }

  private static EmLoop.Iteration maximise(Named<Array> counts, long rows, Settings settings) {
    double s = settings.get(SMOOTHING);
    Array ones = counts.get("ones");
    Array known = counts.get("known");
    double[] mass = counts.get("mass").toDoubles();
    double total = Arrays.stream(mass).sum() + s * mass.length;
    int cellsPerCount = ones.shape().size() / known.shape().size();
    double[] means = new double[ones.shape().size()];
    for (int cell = 0; cell < means.length; cell++) {
      double seen = known.get(cell / cellsPerCount);
      means[cell] = seen + s == 0 ? 0.5 : (Math.min(ones.get(cell), seen) + s) / (seen + 2 * s);
    }
    double logLikelihood = counts.get("log-likelihood").get(0) / (double) rows;
    Array weights = Array.vector(Vectors.of(mass.length, k -> (mass[k] + s) / total));
    Named<Array> next = Named.of("means", Array.of(ones.shape(), means)).with("weights", weights);
    return new EmLoop.Iteration(next, logLikelihood, Math.abs(logLikelihood));
  }
}
