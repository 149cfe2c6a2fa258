package org.neboa.domain.internal.families.gaussiannet;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.neboa.api.BlanksException;
import org.neboa.api.Column;
import org.neboa.api.FitContext;
import org.neboa.api.InputException;
import org.neboa.api.Model;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.binding.ColumnTypes;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.domain.BaseFamily;
import org.neboa.domain.Split;
import org.neboa.domain.internal.codecs.Scales;
import org.neboa.domain.internal.frameworks.factorised.EdgeLists;
import org.neboa.domain.internal.frameworks.factorised.StructureSearch;
import org.neboa.domain.internal.math.Covariance;
import org.neboa.domain.internal.rows.RowSamples;

/**
 * A linear-Gaussian Bayesian network (Shachter and Kenley 1989), fitted by a regression for each
 * column:
 *
 * <pre>
 * x_i | its parents ~ N(mean_i + sum_j coefficients_ij (x_j - mean_j), variance_i)
 * </pre>
 */
public final class GaussianNet extends BaseFamily {
  private static final Setting<String> STRUCTURE =
      Setting.text(
              "structure",
              "hill-climbing, independent, or arcs such as a->b,b->c",
              "the arcs, or how to learn them")
          .byDefault("hill-climbing");
  private static final Setting<Double> MIN_SCALE = Scales.MIN_SCALE.byDefault(0.001);

  @Override
  public String name() {
    return "gaussian-net";
  }

  @Override
  public String summary() {
    return "Linear-Gaussian Bayesian network over real columns, with a given or learned structure:"
        + " exact";
  }

  @Override
  public List<Setting<?>> settings() {
    return joined(List.of(STRUCTURE, MIN_SCALE), StructureSearch.SETTINGS);
  }

  @Override
  public Set<BlanksException.Task> withAnyBlanks() {
    return Set.of(BlanksException.Task.SCORE, BlanksException.Task.FILL);
  }

  @Override
  public Table reads(Table rows, Settings settings) {
    return ColumnTypes.asReals(rows, name());
  }

  @Override
  public Optional<String> unsuitedTo(Table rows) {
    return Optional.of("it is a single Gaussian, which gmm covers; name it to include it");
  }

  @Override
  protected Model model(Snapshot snapshot) {
    ColumnTypes.require(snapshot.schema(), Column.Type.REAL);
    return new GaussianNetModel(snapshot);
  }

  @Override
  protected Model fit(Settings settings, Table rows, FitContext context) {
    Split.requireRows(rows, 2, name());
    int D = rows.width();
    if (D > Covariance.MOST_FULL_COLUMNS) {
      throw new InputException(
          name() + " takes at most " + Covariance.MOST_FULL_COLUMNS + " columns");
    }
    StructureSearch.Found found = structure(settings, rows, context);
    int[][] parents = EdgeLists.parents(found.arcs(), D);
    Regressions regressions = new Regressions(rows, settings.get(MIN_SCALE));
    double[] arcs = new double[D * D];
    double[] coefficients = new double[D * D];
    double[] variances = new double[D];
    for (int child = 0; child < D; child++) {
      Regressions.Line line = regressions.line(child, parents[child]);
      variances[child] = line.variance;
      for (int k = 0; k < parents[child].length; k++) {
        arcs[child * D + parents[child][k]] = 1;
        coefficients[child * D + parents[child][k]] = line.slopes[k];
      }
    }
    context.progress().note("The network has " + Messages.count(found.arcs().size(), "arc") + ".");
    Named<Array> arrays =
        Named.of("means", regressions.means())
            .with("arcs", Array.of(Shape.of(D, D), arcs))
            .with("coefficients", Array.of(Shape.of(D, D), coefficients))
            .with("variances", Array.vector(variances));
    return restore(new Snapshot(name(), settings, rows.schema(), arrays.with(found.arrays())));
  }

  private static StructureSearch.Found structure(
      Settings settings, Table rows, FitContext context) {
    String structure = settings.get(STRUCTURE);
    if (structure.equals("hill-climbing")) {
      Function<Table, StructureSearch.Score> bic =
          own -> new Regressions(own, settings.get(MIN_SCALE))::bic;
      return StructureSearch.climb(RowSamples.bounded(rows), bic, settings, context);
    }
    StructureSearch.refuseSettings(settings);
    return StructureSearch.Found.given(
        structure.equals("independent")
            ? List.of()
            : EdgeLists.parse(settings, STRUCTURE, rows.schema(), "->"));
  }
}
