package org.neboa.domain.internal.families.gmm;

import static org.neboa.api.tensor.DType.FLOAT64;

import com.google.common.primitives.Doubles;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.hipparchus.stat.StatUtils;
import org.hipparchus.util.MathArrays;
import org.neboa.api.Column;
import org.neboa.api.FitContext;
import org.neboa.api.Model;
import org.neboa.api.Progress;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.binding.ColumnTypes;
import org.neboa.api.internal.families.FitsBySums;
import org.neboa.api.internal.families.Takes;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Shape;
import org.neboa.domain.BaseFamily;
import org.neboa.domain.Split;
import org.neboa.domain.internal.codecs.Scales;
import org.neboa.domain.internal.families.gmm.WeightedRows.Moments;
import org.neboa.domain.internal.frameworks.gaussian.GaussianModel;
import org.neboa.domain.internal.math.CategoricalSampler;
import org.neboa.domain.internal.math.Covariance;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Refuse;
import org.neboa.domain.internal.training.EmLoop;

/** {@code f(x) = sum_k weights_k N(x; means_k, covariances_k)}, fitted by EM. */
public final class Gmm extends BaseFamily implements FitsBySums, Takes.AnyBlanks {
  private static final Setting<Integer> COMPONENTS =
      Setting.integer("components", 1, 10_000, "mixture components; auto chooses by the criterion");
  static final Setting<Double> MIN_SCALE = Scales.MIN_SCALE.byDefault(0.001);
  private static final Setting<String> WEIGHTS =
      Setting.text(
          "weights",
          "a column's name or index",
          "the column that holds each row's weight; auto is none");

  @Override
  public String name() {
    return "gmm";
  }

  @Override
  public String summary() {
    return "A mixture of Gaussians: exact log-density, for real columns with any blanks";
  }

  @Override
  public List<Setting<?>> settings() {
    return joined(
        List.of(COMPONENTS, ComponentSearch.CRITERION, Covariance.FORM, MIN_SCALE, WEIGHTS),
        List.of(EmLoop.RESTARTS.byDefault(3), EmLoop.EPOCHS, EmLoop.TOLERANCE.byDefault(1e-5)));
  }

  @Override
  public Table reads(Table rows, Settings settings) {
    Table reals = ColumnTypes.asReals(rows, name());
    weightsIn(rows, settings).ifPresent(column -> WeightedRows.requireWeights(reals, column));
    return reals;
  }

  @Override
  public boolean takesStart() {
    return true;
  }

  @Override
  protected Model fit(Settings settings, Table rows, FitContext context) {
    Optional<Integer> earlier = context.start().map(model -> model.length("weights"));
    Settings sized = earlier.map(K -> settings.suggest(COMPONENTS, K)).orElse(settings);
    return EmLoop.fromSample(rows, context, sized, this::fitOnePart);
  }

  @Override
  public Named<Array> sums(Settings settings, Named<Array> question, Table part, Engine engine) {
    Table reals = reads(part, settings);
    WeightedRows rows = WeightedRows.unscaled(reals, weightsIn(reals, settings));
    if (Moments.areAskedFor(question)) {
      return Moments.sums(question, rows);
    }
    try (ExpectationMaximisation em =
        new ExpectationMaximisation(rows, settings.get(Covariance.FORM), engine)) {
      return em.eStep(question);
    }
  }

  @Override
  public Model fitBySums(Settings settings, Parts parts, FitContext context) {
    Snapshot first = estimator(settings).fit(parts.sample(), context).snapshot();
    Moments moments = Moments.of(parts.sample().alignedTo(first.schema()), parts.total());
    EmLoop.Iterate iterate =
        ExpectationMaximisation.iteration(settings, moments, parts.rows(), parts.total());
    Function<Named<Array>, Model> model = arrays -> restore(first.withArrays(arrays));
    return model.apply(new EmLoop(settings, context, model).converge(first.arrays(), iterate));
  }

  @Override
  protected Model model(Snapshot snapshot) {
    int K = snapshot.length("weights");
    int D = ColumnTypes.require(snapshot.schema(), Column.Type.REAL).width();
    Shape spread = snapshot.settings().get(Covariance.FORM).shape(K, D);
    Named<Shape> shapes = Named.of("weights", Shape.of(K)).with("means", Shape.of(K, D));
    Named<Array> parameters =
        shapes.with("covariances", spread).mapNamed(snapshot::array).map(own -> own.cast(FLOAT64));
    double[] weights = parameters.get("weights").toDoubles();
    boolean isOff = Math.abs(Arrays.stream(weights).sum() - 1) > 1e-6;
    boolean isNegative = Arrays.stream(weights).anyMatch(weight -> weight < 0);
    Refuse.when(isNegative || isOff, "a mixture's weights lie from 0 to 1, and sum to 1");
    return new GaussianModel(snapshot.withArrays(parameters), parameters);
  }

  private Model fitOnePart(Settings settings, Table table, FitContext context) {
    Split.requireRows(table, 2, name());
    OptionalInt weights = weightsIn(table, settings);
    boolean isFull = settings.get(Covariance.FORM) == Covariance.Form.FULL;
    int most = Covariance.MOST_FULL_COLUMNS;
    String limit = "a full covariance takes at most " + most + " columns; set covariance=diagonal";
    Refuse.when(isFull && table.width() > most, limit);
    Function<Table, WeightedRows> weighted =
        rows -> WeightedRows.of(reads(rows.alignedTo(table.schema()), settings), weights);
    ComponentSearch search = new ComponentSearch(this, settings, context, weighted);
    int components = settings.isAuto(COMPONENTS) ? search.best(table) : settings.get(COMPONENTS);
    Split.requireRows(table, components, name() + " with " + components + " components");
    WeightedRows train = weighted.apply(table);
    WeightedRows judged = context.validation().map(weighted).orElse(train);
    return fitWith(
        settings.with(COMPONENTS.name(), components), train, train.scales(), judged, context);
  }

  /** Fits a given number of components, and keeps the start that is best on the judged rows. */
  private Model fitWith(
      Settings given, WeightedRows train, Scales scales, WeightedRows judged, FitContext context) {
    int components = given.get(COMPONENTS);
    Covariance.Form form = given.get(Covariance.FORM);
    Function<Named<Array>, Model> model =
        parameters -> restore(new Snapshot(name(), given, train.rows().schema(), parameters));

    int rows = train.rows().rows();
    try (ExpectationMaximisation em = new ExpectationMaximisation(train, form, context.engine())) {
      EmLoop.Iterate iterate =
          ExpectationMaximisation.iteration(given, new Moments(scales, rows), rows, em::eStep);
      ToDoubleFunction<Named<Array>> score =
          own -> judged.meanLogDensity(model.apply(own), context.engine());
      Settings starts = components == 1 ? given.with(EmLoop.RESTARTS.name(), 1) : given;
      KMeansStart start = new KMeansStart(train, scales, components, form);
      return model.apply(new EmLoop(starts, context, model).best(start::from, iterate, score));
    }
  }

  private static OptionalInt weightsIn(Table rows, Settings settings) {
    return settings.isAuto(WEIGHTS)
        ? OptionalInt.empty()
        : OptionalInt.of(rows.schema().indexOf(settings.get(WEIGHTS)));
  }

  /** Tries more and more components, with one start each, until several in a row are no better. */
  private record ComponentSearch(
      Gmm family, Settings settings, FitContext context, Function<Table, WeightedRows> weighted) {
    enum Criterion {
      BIC,
      VALIDATION
    }

    static final Setting<Criterion> CRITERION =
        Setting.choice(
            "criterion",
            List.of(Criterion.values()),
            "what chooses the components; auto is validation if there are such rows, else bic");

    private static final int MOST = 100;
    private static final int PATIENCE = 3;
    private static final double HOLDOUT = 0.2;

    int best(Table table) {
      Criterion usual = context.validation().isEmpty() ? Criterion.BIC : Criterion.VALIDATION;
      boolean byBic = settings.suggest(CRITERION, usual).get(CRITERION) == Criterion.BIC;
      Split split = byBic ? new Split(table, table) : Split.of(table, context, HOLDOUT);
      WeightedRows train = weighted.apply(split.train());
      WeightedRows judged = weighted.apply(split.validation());
      Scales scales = train.scales();
      int n = train.rows().rows();
      int D = train.rows().width();
      Covariance.Form form = settings.get(Covariance.FORM);
      // With fewer rows than this, a component fits them exactly and its likelihood means nothing.
      int leastRows = form == Covariance.Form.FULL ? D + 2 : 3;
      double perComponent =
          1 + D + (form == Covariance.Form.FULL ? D * (D + 1.0) / 2 : form.shape(1, D).size());
      int best = 1;
      double[] bestTerms = new double[0];
      try (Progress.Task task = context.progress().begin("Components", MOST)) {
        int most = Math.min(MOST, n / leastRows);
        for (int K = 1, misses = 0;
            K <= most && misses < PATIENCE && !context.progress().wantsToStop();
            K += Math.max(1, K / 3)) {
          Settings once = settings.with(COMPONENTS.name(), K).with(EmLoop.RESTARTS.name(), 1);
          FitContext own = context.withCheckpoints(context.checkpoints().within("components-" + K));
          Model model =
              family.fitWith(once, train, scales, train, own.withProgress(Progress.SILENT));
          double lightest = Doubles.min(model.snapshot().arrays().get("weights").toDoubles());
          boolean supported = lightest * n > leastRows - 0.5;
          double[] terms = judged.terms(model, context.engine());
          double cost = (K - best) * perComponent * Math.log(n) / (2.0 * n);
          boolean better = K == 1 || (supported && gains(terms, bestTerms, byBic, cost));
          best = better ? K : best;
          bestTerms = better ? terms : bestTerms;
          misses = better ? 0 : misses + 1;
          task.advance(Math.max(1, K / 3));
        }
      }
      String by = byBic ? "BIC" : "validation";
      context.progress().note("Chose %s by %s.".formatted(Messages.count(best, "component"), by));
      return best;
    }

    /** Whether the mean gain passes BIC's cost or, on validation rows, two standard errors. */
    private static boolean gains(double[] terms, double[] before, boolean byBic, double cost) {
      double[] gains = MathArrays.ebeSubtract(terms, before);
      return StatUtils.mean(gains)
          > (byBic ? cost : 2 * Math.sqrt(StatUtils.variance(gains) / gains.length));
    }
  }

  /**
   * Where EM starts. The means are rows chosen by greedy k-means++ (Arthur and Vassilvitskii 2007),
   * on standardised columns with blanks at the centre. Each component's variance is the mean
   * squared distance from a row to its nearest mean.
   */
  private record KMeansStart(
      WeightedRows data, Scales scales, int components, Covariance.Form form) {
    /** No component starts with less than this share of each column's variance. */
    private static final double NARROWEST = 0.01;

    Named<Array> from(Randomness randomness) {
      int n = data.rows().rows();
      int D = data.rows().width();

      double[] z = Vectors.matrix(n, D, this::standardised).toDoubles();
      double[] means = new double[components * D];
      double[] weights = Vectors.of(n, data.weights());
      double[] costs = weights;
      for (int k = 0; k < components; k++) {
        CategoricalSampler sampler = new CategoricalSampler(costs);
        double[] before = k == 0 ? Vectors.filled(n, Double.POSITIVE_INFINITY) : costs;
        double least = Double.POSITIVE_INFINITY;
        for (double u :
            randomness.branch(k).uniforms(k == 0 ? 1 : 2 + (int) Math.log(components))) {
          int row = sampler.pick(u);
          double[] after =
              Vectors.of(n, r -> Math.min(before[r], weights[r] * square(z, r, row, D)));
          double total = Arrays.stream(after).sum();
          if (total < least) {
            least = total;
            costs = after;
            System.arraycopy(z, row * D, means, k * D, D);
          }
        }
      }
      Arrays.setAll(means, cell -> scales.centre(cell % D) + scales.scale(cell % D) * means[cell]);
      double share = Math.max(NARROWEST, Arrays.stream(costs).sum() / n / D);
      double[] covariance =
          form.entries(D, (i, j) -> i == j ? share * Math.pow(scales.scale(i), 2) : 0);
      Array covariances = Vectors.ofRows(components, k -> covariance);
      return Named.of("weights", Array.vector(Vectors.filled(components, 1.0 / components)))
          .with("means", Array.of(Shape.of(components, D), means))
          .with("covariances", covariances.reshape(form.shape(components, D)));
    }

    private double standardised(int row, int column) {
      double z =
          scales.centred(data.rows().get(row, column), column, FLOAT64) / scales.scale(column);
      return Double.isNaN(z) ? 0 : z + 0.0;
    }

    private static double square(double[] z, int row, int other, int D) {
      double sum = 0;
      for (int i = 0; i < D; i++) {
        double difference = z[row * D + i] - z[other * D + i];
        sum += difference * difference;
      }
      return sum;
    }
  }
}
