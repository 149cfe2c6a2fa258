package org.neboa.domain.internal.families.gaussiannet;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import org.neboa.api.Column;
import org.neboa.api.FitContext;
import org.neboa.api.Model;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.ColumnTypes;
import org.neboa.api.internal.binding.Tables;
import org.neboa.api.internal.families.Takes;
import org.neboa.api.internal.graphs.Ancestry;
import org.neboa.api.network.Directed;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.domain.BaseFamily;
import org.neboa.domain.Split;
import org.neboa.domain.internal.codecs.Scales;
import org.neboa.domain.internal.frameworks.factorised.StructureSearch;
import org.neboa.domain.internal.frameworks.gaussian.GaussianModel;
import org.neboa.domain.internal.math.Covariance;
import org.neboa.domain.internal.math.MatrixEntries;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Refuse;

/**
 * A linear-Gaussian Bayesian network (Shachter and Kenley 1989), fitted by a regression for each
 * column:
 *
 * <pre>
 * x_i | its parents ~ N(mean_i + sum_j coefficients_ij (x_j - mean_j), variance_i)
 * </pre>
 */
public final class GaussianNet extends BaseFamily implements Takes.Reals, Takes.BlanksOnceFitted {
  private static final Setting<String> STRUCTURE =
      StructureSearch.setting("hill-climbing, independent");
  private static final Setting<Double> MIN_SCALE = Scales.MIN_SCALE.byDefault(0.001);

  @Override
  public String name() {
    return "gaussian-net";
  }

  @Override
  public String summary() {
    return "Linear-Gaussian Bayesian network over real columns, with a given or learned structure: exact";
  }

  @Override
  public List<Setting<?>> settings() {
    return joined(List.of(STRUCTURE, MIN_SCALE), StructureSearch.SETTINGS);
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
    int most = Covariance.MOST_FULL_COLUMNS;
    Refuse.when(D > most, name() + " takes at most " + most + " columns");
    Function<Table, StructureSearch.Score> bic =
        own -> new Regressions(own, settings.get(MIN_SCALE))::bic;
    StructureSearch.Found found =
        settings.get(STRUCTURE).equals("hill-climbing")
            ? StructureSearch.climb(Tables.bounded(rows), bic, settings, context)
            : StructureSearch.given(settings, STRUCTURE, rows.schema());
    int[][] parents = found.parents();
    Regressions regressions = new Regressions(rows, settings.get(MIN_SCALE));
    double[] arcs = new double[D * D];
    double[] coefficients = new double[D * D];
    double[] variances = new double[D];
    for (int child = 0; child < D; child++) {
      Regressions.Line line = regressions.line(child, parents[child]);
      variances[child] = line.variance();
      for (int k = 0; k < parents[child].length; k++) {
        arcs[child * D + parents[child][k]] = 1;
        coefficients[child * D + parents[child][k]] = line.slopes()[k];
      }
    }
    found.report(context.progress());
    Named<Array> arrays =
        Named.of("means", Array.vector(Vectors.of(D, regressions.scales::centre)))
            .with("arcs", Array.of(Shape.of(D, D), arcs))
            .with("coefficients", Array.of(Shape.of(D, D), coefficients))
            .with("variances", Array.vector(variances));
    return restore(new Snapshot(name(), settings, rows.schema(), arrays.with(found.arrays())));
  }

  /** A linear-Gaussian network is one Gaussian, whose marginals and conditionals are exact. */
  private static final class GaussianNetModel extends GaussianModel implements Directed {
    GaussianNetModel(Snapshot snapshot) {
      super(snapshot, asMixture(snapshot));
    }

    @Override
    public List<Arc> arcs() {
      return StructureSearch.named(parentsOf(snapshot()), schema().names(), snapshot());
    }

    private static int[][] parentsOf(Snapshot snapshot) {
      int D = snapshot.schema().width();
      Array arcs = snapshot.array("arcs", Shape.of(D, D));
      int[][] parents = new int[D][];
      Arrays.setAll(parents, i -> Vectors.where(D, j -> arcs.get(i * D + j) != 0));
      return parents;
    }

    /** Parents first, {@code C_ik = sum_j coefficients_ij C_jk}, plus its variance if k is i. */
    private static Named<Array> asMixture(Snapshot snapshot) {
      int D = snapshot.schema().width();
      Array coefficients = snapshot.array("coefficients", Shape.of(D, D));
      Array variances = snapshot.array("variances", Shape.of(D));
      int[][] parents = parentsOf(snapshot);
      int[] order = Ancestry.order(snapshot.schema().names(), parents);
      double[] C = new double[D * D];
      for (int turn = 0; turn < D; turn++) {
        int i = order[turn];
        for (int k : Arrays.copyOf(order, turn + 1)) {
          IntToDoubleFunction term = j -> coefficients.get(i * D + j) * C[j * D + k];
          double inherited = Arrays.stream(parents[i]).mapToDouble(term).sum();
          C[i * D + k] = inherited + (k == i ? variances.get(i) : 0);
          C[k * D + i] = C[i * D + k];
        }
      }
      return Named.of("weights", Array.vector(1))
          .with("means", snapshot.array("means", Shape.of(D)).reshape(Shape.of(1, D)))
          .with("covariances", Array.of(Shape.of(1, D, D), C));
    }
  }

  /** Least-squares regressions of one column on others, from one pass over the rows. */
  private static final class Regressions {
    /** Added to each parent's variance, so that columns which repeat each other can be parents. */
    private static final double RIDGE = 1e-10;

    /** A slope for each parent, and the variance that they leave. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Line(double[] slopes, double variance) {}

    private final int rows;
    private final double minScale;
    private final Scales scales;
    private final double[][] correlations;

    Regressions(Table table, double minScale) {
      this.rows = table.rows();
      this.minScale = minScale;
      this.scales = Scales.of(table);
      this.correlations = new double[table.width()][table.width()];
      for (int r = 0; r < rows; r++) {
        double[] z = table.row(r);
        Arrays.setAll(z, i -> (z[i] - scales.centre(i)) / scales.scale(i));
        for (int i = 0; i < z.length; i++) {
          for (int j = 0; j < z.length; j++) {
            correlations[i][j] += z[i] * z[j] / rows;
          }
        }
      }
    }

    Line line(int child, int[] parents) {
      MatrixEntries among = (i, j) -> correlations[parents[i]][parents[j]] + (i == j ? RIDGE : 0);
      int n = parents.length;
      double[][] inverse =
          n == 0 ? new double[0][] : Covariance.of(n, among).orElseThrow().inverse();
      double[] slopes = new double[n];
      double left = correlations[child][child];
      for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) {
          slopes[i] += inverse[i][j] * correlations[parents[j]][child];
        }
        left -= slopes[i] * correlations[parents[i]][child];
        slopes[i] *= scales.scale(child) / scales.scale(parents[i]);
      }
      return new Line(
          slopes, Math.max(left, minScale * minScale + RIDGE) * Math.pow(scales.scale(child), 2));
    }

    /** The column's term of BIC, less a constant. */
    double bic(int child, int[] parents) {
      double logVariance = StrictMath.log(line(child, parents).variance);
      return -(rows * logVariance + parents.length * StrictMath.log(rows)) / 2;
    }
  }
}
