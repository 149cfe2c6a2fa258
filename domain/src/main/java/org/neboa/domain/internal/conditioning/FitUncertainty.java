package org.neboa.domain.internal.conditioning;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hipparchus.stat.StatUtils;
import org.neboa.api.Imputer;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Inputs;
import org.neboa.api.internal.binding.Tables;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.internal.codecs.ValueCounts;
import org.neboa.domain.internal.math.CategoricalSampler;
import org.neboa.domain.internal.math.Covariance;
import org.neboa.domain.internal.math.MatrixEntries;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.RowGroups;

/**
 * Gives each of several imputations its own plausible model, as Rubin's rules need. A fit to n rows
 * knows a column's regression on the others only to within the inverse of its Fisher information I.
 * So an imputation tilts the distribution of each blank y, given its row's known cells x:
 *
 * <pre>
 * P'(y | x) is proportional to P(y | x) exp(t(y) theta . t(x)),   theta ~ Normal(s / I, 1 / I)
 * </pre>
 *
 * <p>Here t gives a standardised number, or indicators of the common labels, and t(x) also has a 1
 * and a few squares. The score s is that of the known cells among the rows being filled, so s / I
 * is a Newton step that undoes what the fit's penalties shrank. Rows that the model draws stand for
 * any further training rows.
 */
public final class FitUncertainty {
  private static final int DRAWN = 500;
  private static final int MOST_GIVEN = 4000;

  /**
   * Each known cell is drawn so many times, for its mean and variance given the rest of its row.
   */
  private static final int REDRAWS = 8;

  /** A tilted fill is chosen among so many plain ones. */
  private static final int CANDIDATES = 8;

  /** The columns of a wide table are drawn again in so many groups, and not one by one. */
  private static final int GROUPS = 16;

  private static final int MOST_LABELS = 8;
  private static final int MOST_TERMS = 20;
  private static final int MOST_CURVES = 3;
  private static final int ROWS_FOR_A_TERM = 10;
  private static final double FARTHEST = 5;

  /** One entry of t. The label is NaN for a number. */
  private record Statistic(int column, double label, double mean, double deviation, int power) {
    Statistic squared() {
      return new Statistic(column, label, mean, deviation, 2);
    }

    double of(Table rows, int row) {
      double cell = rows.get(row, column);
      if (Double.isNaN(cell)) {
        return 0;
      }
      return Double.isNaN(label)
          ? Math.pow(Vectors.clamp((cell - mean) / deviation, -FARTHEST, FARTHEST), power)
          : ((cell == label ? 1 : 0) - mean) / deviation;
    }
  }

  /** Theta is the root times the sum of the centre and standard normal draws. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Tilt(Statistic target, List<Statistic> terms, double[][] root, double[] centre) {}

  private final List<Statistic> statistics;
  private final List<Tilt> tilts = new ArrayList<>();

  /** Some of the rows to fill, and then drawn ones. */
  private final Table cases;

  /** A conditional model draws for the inputs of the rows to fill. */
  private static Table drawn(Imputer model, Table rows, Engine engine) {
    if (model.schema().inputs().length == 0) {
      return model.sample(DRAWN, 0, engine);
    }
    Table some = rows.selectRows(Vectors.ints(DRAWN, r -> (int) ((long) r * rows.rows() / DRAWN)));
    return model.sampleFor(Inputs.alone(some, model.schema()), 0, engine);
  }

  /** For some rows to fill, given how many known cells of each column the model was fitted to. */
  public FitUncertainty(Imputer model, Table rows, IntToDoubleFunction fitted, Engine engine) {
    this.cases = rows.spread(MOST_GIVEN).followedBy(drawn(model, rows, engine));
    this.statistics = IntStream.range(0, rows.width()).boxed().flatMap(this::statisticsOf).toList();
    int[] open = Vectors.where(rows.width(), i -> rows.known(i).count() < rows.rows());
    for (int[] group : RowGroups.by(open.length, k -> k % GROUPS)) {
      Set<Integer> columns =
          Arrays.stream(group).mapToObj(k -> open[k]).collect(Collectors.toSet());
      Table hidden =
          Tables.map(
              cases, cases.schema(), (r, i) -> columns.contains(i) ? Double.NaN : cases.get(r, i));
      List<Table> again = Vectors.list(REDRAWS, k -> model.draw(hidden, k + 1L, engine));
      statistics.stream()
          .filter(own -> columns.contains(own.column))
          .forEach(own -> tilt(own, again, fitted.applyAsDouble(own.column)).ifPresent(tilts::add));
    }
  }

  /**
   * One imputation of the rows, which have so many before them.
   *
   * @param fill fills them from the fitted model, given a seed
   */
  public Table fill(Table rows, long seed, long rowsBefore, LongFunction<Table> fill) {
    Randomness randomness = Randomness.of(seed);
    List<Table> candidates =
        Vectors.list(CANDIDATES, k -> fill.apply(randomness.branch(k).asLong()));
    double[][] logWeights = new double[rows.rows()][CANDIDATES];
    for (Tilt tilt : tilts) {
      double[] z =
          randomness.branch(tilt.target.column + " " + tilt.target.label).normals(tilt.root.length);
      // The centre has the noise of its redraws too.
      Arrays.setAll(z, i -> tilt.centre[i] + z[i] * Math.sqrt(1 + 1.0 / REDRAWS));
      double[] theta = Vectors.of(z.length, i -> Vectors.dot(tilt.root[i], z));
      for (int r : Vectors.where(rows.rows(), r -> Double.isNaN(rows.get(r, tilt.target.column)))) {
        // Choosing among few candidates would otherwise give only a part of the tilt.
        double slope =
            Vectors.dot(theta, terms(tilt.terms, rows, r)) * CANDIDATES / (CANDIDATES - 1);
        Arrays.setAll(
            logWeights[r], k -> logWeights[r][k] + slope * tilt.target.of(candidates.get(k), r));
      }
    }
    Randomness picks = randomness.branch("pick");
    IntUnaryOperator chosen =
        r ->
            new CategoricalSampler(Particles.shares(logWeights[r]))
                .pick(picks.branch(rowsBefore + r).uniforms(1)[0]);
    return RowGroups.generated(
        candidates.get(0).schema(), rows.rows(), r -> candidates.get(chosen.applyAsInt(r)).row(r));
  }

  private Stream<Statistic> statisticsOf(int column) {
    double[] known = cases.known(column).toArray();
    int states = cases.schema().columns().get(column).states();
    if (states == 0) {
      double deviation = Math.sqrt(StatUtils.variance(known));
      return deviation > 0
          ? Stream.of(new Statistic(column, Double.NaN, StatUtils.mean(known), deviation, 1))
          : Stream.empty();
    }
    ValueCounts counts = new ValueCounts(Arrays.stream(known));
    IntFunction<Statistic> indicator =
        i -> {
          double share = counts.counts[i] / counts.total;
          return new Statistic(column, counts.values[i], share, Math.sqrt(share * (1 - share)), 1);
        };
    return Arrays.stream(counts.commonest(Math.min(MOST_LABELS, counts.values.length - 1), 1))
        .mapToObj(indicator);
  }

  private Optional<Tilt> tilt(Statistic target, List<Table> again, double fitted) {
    int[] rows =
        Vectors.where(
            cases.rows(),
            r -> !Double.isNaN(cases.get(r, target.column) + again.get(0).get(r, target.column)));
    int given = (int) Arrays.stream(rows).filter(r -> r < cases.rows() - DRAWN).count();
    double ofDrawn = Math.max(0, fitted - given) / (rows.length - given);
    double[] y = Vectors.of(rows.length, k -> target.of(cases, rows[k]));
    List<double[]> draws =
        Vectors.list(rows.length, k -> Vectors.of(REDRAWS, d -> target.of(again.get(d), rows[k])));
    double[] variances = draws.stream().mapToDouble(StatUtils::variance).toArray();
    double[] ties =
        statistics.stream()
            .mapToDouble(
                own -> Math.abs(Vectors.sum(rows.length, k -> y[k] * own.of(cases, rows[k]))))
            .toArray();
    int count = (int) Math.min(MOST_TERMS, Math.max(fitted, given) / ROWS_FOR_A_TERM);
    List<Statistic> plain =
        Arrays.stream(Vectors.greatest(ties, count, i -> statistics.get(i).column != target.column))
            .mapToObj(statistics::get)
            .toList();
    // A network flattens out where few cells are known, which a line cannot undo.
    Stream<Statistic> curves =
        plain.stream()
            .filter(own -> Double.isNaN(own.label))
            .limit(MOST_CURVES)
            .map(Statistic::squared);
    List<Statistic> terms = Stream.concat(plain.stream(), curves).limit(count).toList();
    List<double[]> x = Vectors.list(rows.length, k -> terms(terms, cases, rows[k]));
    double[] score =
        Vectors.of(
            terms.size() + 1,
            i -> Vectors.sum(given, k -> (y[k] - StatUtils.mean(draws.get(k))) * x.get(k)[i]));
    // One more row's worth on the diagonal keeps terms that repeat each other finite.
    MatrixEntries information =
        (i, j) ->
            Vectors.sum(
                rows.length,
                k ->
                    variances[k]
                        * ((k < given ? 1 : ofDrawn) * x.get(k)[i] * x.get(k)[j]
                            + (i == j ? 1.0 / rows.length : 0)));
    Function<double[][], double[]> centre =
        root ->
            Vectors.of(score.length, j -> Vectors.sum(score.length, i -> root[i][j] * score[i]));
    return Covariance.of(score.length, information)
        .map(Covariance::whitening)
        .map(root -> new Tilt(target, terms, root, centre.apply(root)));
  }

  private static double[] terms(List<Statistic> terms, Table rows, int row) {
    return Vectors.of(terms.size() + 1, i -> i == 0 ? 1 : terms.get(i - 1).of(rows, row));
  }
}
