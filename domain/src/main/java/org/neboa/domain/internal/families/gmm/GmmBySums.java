package org.neboa.domain.internal.families.gmm;

import java.util.Arrays;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.function.UnaryOperator;
import org.neboa.api.FitContext;
import org.neboa.api.Model;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.families.FitsBySums;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.domain.internal.codecs.Scales;
import org.neboa.domain.internal.frameworks.gaussian.GaussianMixture;
import org.neboa.domain.internal.math.Covariance;
import org.neboa.domain.internal.training.EmLoop;

/** EM over rows in parts, from the fit to a sample. Each part sums its own E-step. */
record GmmBySums(Gmm family, Settings settings) implements FitsBySums.Fit {
  /** Asks for each column's moments about this point, in place of an E-step. */
  private static final String ORIGIN = "origin";

  @Override
  public Named<Array> sums(Named<Array> question, Table part, Engine engine) {
    Table reals = family.reads(part, settings);
    OptionalInt column = Gmm.weightsIn(reals, settings);
    Table rows = column.isPresent() ? reals.withoutColumn(column.getAsInt()) : reals;
    IntToDoubleFunction weights = row -> column.isPresent() ? reals.get(row, column.getAsInt()) : 1;
    if (question.has(ORIGIN)) {
      return moments(rows, weights, question.get(ORIGIN));
    }
    GaussianMixture mixture = new GaussianMixture(question);
    try (ExpectationMaximisation em = em(new WeightedRows(rows, weights, mixture.scales), engine)) {
      return em.eStep(mixture).toArrays();
    }
  }

  @Override
  public Model fit(Table sample, long rows, UnaryOperator<Named<Array>> total, FitContext context) {
    Snapshot first = family.estimator(settings).fit(sample, context).snapshot();
    Table modelled = sample.alignedTo(first.schema());
    // About one of its own cells, a constant column's moments are exactly 0.
    double[] origin = new double[modelled.width()];
    Arrays.setAll(origin, i -> modelled.known(i).findFirst().orElse(0));
    Named<Array> moments = total.apply(Named.of(ORIGIN, Array.vector(origin)));
    double meanWeight = moments.get("weight").get(0) / (double) rows;
    WeightedRows none = new WeightedRows(modelled.head(0), row -> 1, scales(origin, moments));
    try (ExpectationMaximisation em = em(none, context.engine())) {
      Function<Named<Array>, EmLoop.Iteration> iterate =
          parameters ->
              em.maximise(
                  parameters,
                  new SufficientStatistics(new GaussianMixture(parameters))
                      .plus(total.apply(parameters), 1 / meanWeight),
                  rows);
      return family.restore(
          first.withArrays(new EmLoop(settings, context).converge(first.arrays(), iterate)));
    }
  }

  private ExpectationMaximisation em(WeightedRows rows, Engine engine) {
    return new ExpectationMaximisation(
        rows, settings.get(Covariance.FORM), settings.get(Gmm.MIN_SCALE), engine);
  }

  /** Over each column's known cells, the weighted sums of 1, d and d^2, with d = x - origin. */
  private static Named<Array> moments(Table rows, IntToDoubleFunction weights, Array origin) {
    double[][] sums = new double[3][rows.width()];
    double weight = 0;
    for (int row = 0; row < rows.rows(); row++) {
      double w = weights.applyAsDouble(row);
      weight += w;
      for (int i = 0; i < rows.width(); i++) {
        double d = rows.get(row, i) - origin.get(i);
        if (!Double.isNaN(d)) {
          sums[0][i] += w;
          sums[1][i] += w * d;
          sums[2][i] += w * d * d;
        }
      }
    }
    return Named.of("weight", Array.vector(weight))
        .with("known", Array.vector(sums[0]))
        .with("first", Array.vector(sums[1]))
        .with("second", Array.vector(sums[2]));
  }

  /** What {@link Scales#of} would give for all the rows. */
  private static Scales scales(double[] origin, Named<Array> moments) {
    double[] centre = new double[origin.length];
    double[] scale = new double[origin.length];
    for (int i = 0; i < origin.length; i++) {
      double known = Math.max(Double.MIN_NORMAL, moments.get("known").get(i));
      double shift = moments.get("first").get(i) / known;
      double variance = moments.get("second").get(i) / known - shift * shift;
      centre[i] = origin[i] + shift;
      scale[i] = variance > 0 ? Math.sqrt(variance) : Scales.ofConstant(origin[i]);
    }
    return new Scales(centre, scale);
  }
}
