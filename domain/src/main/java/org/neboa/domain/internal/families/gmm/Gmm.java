package org.neboa.domain.internal.families.gmm;

import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;
import org.neboa.api.BlanksException;
import org.neboa.api.Column;
import org.neboa.api.FitContext;
import org.neboa.api.InputException;
import org.neboa.api.Model;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.ColumnTypes;
import org.neboa.api.internal.families.FitsBySums;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.domain.BaseFamily;
import org.neboa.domain.Split;
import org.neboa.domain.internal.codecs.Scales;
import org.neboa.domain.internal.frameworks.gaussian.GaussianModel;
import org.neboa.domain.internal.math.Covariance;
import org.neboa.domain.internal.training.EmLoop;

/**
 * {@code f(x) = sum_k weights_k N(x; means_k, covariances_k)}, fitted by {@link
 * ExpectationMaximisation}.
 */
public final class Gmm extends BaseFamily implements FitsBySums {
  static final Setting<Integer> COMPONENTS =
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
    return List.of(
        COMPONENTS,
        ComponentSearch.CRITERION,
        Covariance.FORM,
        MIN_SCALE,
        WEIGHTS,
        EmLoop.RESTARTS.byDefault(3),
        EmLoop.EPOCHS,
        EmLoop.TOLERANCE.byDefault(1e-5));
  }

  @Override
  public Set<BlanksException.Task> withAnyBlanks() {
    return Set.of(BlanksException.Task.values());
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
    if (WeightedRows.Moments.areAskedFor(question)) {
      return WeightedRows.Moments.sums(question, rows);
    }
    try (ExpectationMaximisation em =
        new ExpectationMaximisation(rows, settings.get(Covariance.FORM), engine)) {
      return em.eStep(question);
    }
  }

  @Override
  public Model fitBySums(
      Settings settings,
      Table sample,
      long rows,
      UnaryOperator<Named<Array>> total,
      FitContext context) {
    Snapshot first = estimator(settings).fit(sample, context).snapshot();
    WeightedRows.Moments moments = WeightedRows.Moments.of(sample.alignedTo(first.schema()), total);
    EmLoop.Iterate iterate =
        ExpectationMaximisation.iteration(
            settings, moments.scales(), rows, moments.weight(), total);
    return restore(
        first.withArrays(new EmLoop(settings, context).converge(first.arrays(), iterate)));
  }

  @Override
  protected Model model(Snapshot snapshot) {
    int K = snapshot.length("weights");
    int D = ColumnTypes.require(snapshot.schema(), Column.Type.REAL).width();
    Named<Array> parameters =
        Named.of("weights", Shape.of(K))
            .with("means", Shape.of(K, D))
            .with("covariances", snapshot.settings().get(Covariance.FORM).shape(K, D))
            .mapNamed((name, shape) -> snapshot.array(name, shape).cast(FLOAT64));
    double[] weights = parameters.get("weights").toDoubles();
    if (Arrays.stream(weights).anyMatch(weight -> weight < 0)
        || Math.abs(Arrays.stream(weights).sum() - 1) > 1e-6) {
      throw new InputException("a mixture's weights lie from 0 to 1, and sum to 1");
    }
    return new GaussianModel(snapshot.withArrays(parameters), parameters);
  }

  private Model fitOnePart(Settings settings, Table table, FitContext context) {
    Split.requireRows(table, 2, name());
    OptionalInt weights = weightsIn(table, settings);
    if (settings.get(Covariance.FORM) == Covariance.Form.FULL
        && table.width() > Covariance.MOST_FULL_COLUMNS) {
      throw new InputException(
          "a full covariance takes at most %s columns; set covariance=diagonal"
              .formatted(Covariance.MOST_FULL_COLUMNS));
    }
    Function<Table, WeightedRows> weighted =
        rows -> WeightedRows.of(reads(rows.alignedTo(table.schema()), settings), weights);
    int components =
        settings.isAuto(COMPONENTS)
            ? new ComponentSearch(this, settings, context, weighted).best(table)
            : settings.get(COMPONENTS);
    Split.requireRows(table, components, name() + " with " + components + " components");
    WeightedRows train = weighted.apply(table);
    WeightedRows judged = context.validation().map(weighted).orElse(train);
    return fitWith(
        settings.with(COMPONENTS.name(), components), train, train.scales(), judged, context);
  }

  /** Fits a given number of components, and keeps the start that is best on the judged rows. */
  Model fitWith(
      Settings settings,
      WeightedRows train,
      Scales scales,
      WeightedRows judged,
      FitContext context) {
    int components = settings.get(COMPONENTS);
    Covariance.Form form = settings.get(Covariance.FORM);
    Function<Named<Array>, Model> model =
        parameters -> restore(new Snapshot(name(), settings, train.rows().schema(), parameters));

    int rows = train.rows().rows();
    try (ExpectationMaximisation em = new ExpectationMaximisation(train, form, context.engine())) {
      EmLoop.Iterate iterate =
          ExpectationMaximisation.iteration(settings, scales, rows, rows, em::eStep);
      ToDoubleFunction<Named<Array>> score =
          own -> judged.meanLogDensity(model.apply(own), context.engine());
      Settings starts = components == 1 ? settings.with(EmLoop.RESTARTS.name(), 1) : settings;
      KMeansStart start = new KMeansStart(train, scales, components, form);
      return model.apply(new EmLoop(starts, context).best(start::from, iterate, score));
    }
  }

  private static OptionalInt weightsIn(Table rows, Settings settings) {
    return settings.isAuto(WEIGHTS)
        ? OptionalInt.empty()
        : OptionalInt.of(rows.schema().indexOf(settings.get(WEIGHTS)));
  }
}
