package org.neboa.domain.internal.frameworks.gaussian;

import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.neboa.api.CellDistribution;
import org.neboa.api.Conditioner;
import org.neboa.api.Explainer;
import org.neboa.api.Interval;
import org.neboa.api.LatentFeatures;
import org.neboa.api.Progress;
import org.neboa.api.Scores;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.internal.conditioning.TakesAnyBlanks;
import org.neboa.domain.internal.math.CategoricalSampler;
import org.neboa.domain.internal.math.MatrixEntries;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Batches;
import org.neboa.domain.internal.rows.RowGroups;

/**
 * A mixture of Gaussians. Its marginals and conditionals are such mixtures too, so blanks are
 * exact.
 */
public class GaussianModel implements TakesAnyBlanks, LatentFeatures, Explainer, Conditioner {
  private static final Step POSTERIOR =
      (p, in) -> {
        Tensor joint = GaussianMixture.logJoint(p, in, GaussianMixture.deviations(p, in));
        Tensor logDensity = joint.logSumExp(0);
        return Step.Result.of("log-density", logDensity)
            .and("responsibilities", joint.minus(logDensity).exp().transpose());
      };

  private final Snapshot snapshot;
  private final GaussianMixture mixture;
  private final Named<Array> weights;

  /**
   * Sets a row's blanks from the components' responsibilities for it and its completion under each.
   */
  private interface Filler {
    void fill(
        double[] row,
        int index,
        double[] responsibilities,
        List<Gaussian.Conditional> conditionals,
        MatrixEntries completed);
  }

  /**
   * The parameters are those of a {@link GaussianMixture}; the snapshot may hold them otherwise.
   */
  public GaussianModel(Snapshot snapshot, Named<Array> parameters) {
    this.snapshot = snapshot;
    this.mixture = new GaussianMixture(parameters);
    this.weights = mixture.tensors();
  }

  @Override
  public Snapshot snapshot() {
    return snapshot;
  }

  @Override
  public Scores score(Table given, Engine engine) {
    Table rows = given.alignedTo(schema());
    BlankCompletion completion = new BlankCompletion(mixture, engine.precision(FLOAT64));
    double[] logDensities =
        Batches.collect(
            rows,
            completion::encode,
            engine,
            new Progress.Task() {},
            batch -> run(completion.prepare(batch), engine).get("log-density"));
    // A row of blanks has the probability 1, which rounding would miss.
    rows.rowsWithBlanks()
        .filter(r -> Arrays.stream(rows.row(r)).allMatch(Double::isNaN))
        .forEach(r -> logDensities[r] = 0);
    return new Scores(
        logDensities,
        row -> mixture.scales.kindOfScore(rows.row(row), engine.precision(FLOAT64)),
        Interval.NONE);
  }

  @Override
  public Array features(Table rows, Engine engine) {
    BlankCompletion completion = new BlankCompletion(mixture, engine.precision(FLOAT64));
    return Batches.matrix(
        rows.alignedTo(schema()),
        completion::encode,
        batch -> run(completion.prepare(batch), engine).get("responsibilities"));
  }

  @Override
  public Array filters(Engine engine) {
    return mixture.means;
  }

  @Override
  public Table draw(Table rows, long seed, Engine engine) {
    Randomness randomness = Randomness.of(seed).branch("sample");
    return fill(
        rows,
        engine,
        (row, index, responsibilities, conditionals, completed) -> {
          Randomness own = randomness.branch(index);
          int k = new CategoricalSampler(responsibilities).pick(own.uniforms(1)[0]);
          int[] blanks = conditionals.get(k).blanks;
          double[] offsets = conditionals.get(k).offsets(own.branch(0).normals(blanks.length));
          IntStream.range(0, blanks.length)
              .forEach(i -> row[blanks[i]] = completed.at(k, blanks[i]) + offsets[i]);
        });
  }

  @Override
  public Table guess(Table rows, long seed, Engine engine) {
    return fill(
        rows,
        engine,
        (row, index, responsibilities, conditionals, completed) -> {
          double total = Arrays.stream(responsibilities).sum();
          for (int column : conditionals.get(0).blanks) {
            row[column] =
                IntStream.range(0, responsibilities.length)
                    .mapToDouble(k -> responsibilities[k] / total * completed.at(k, column))
                    .sum();
          }
        });
  }

  @Override
  public List<CellDistribution> conditionals(Table rows, int column, long seed, Engine engine) {
    List<CellDistribution> each = new ArrayList<>();
    fill(
        RowGroups.withColumnSet(rows.alignedTo(schema()), column, Double.NaN),
        engine,
        (row, index, responsibilities, conditionals, completed) ->
            each.add(
                new MixedNormals(
                    responsibilities,
                    IntStream.range(0, mixture.count)
                        .mapToDouble(k -> completed.at(k, column))
                        .toArray(),
                    conditionals.stream().mapToDouble(own -> own.deviation(column)).toArray())));
    return each;
  }

  /**
   * A cell's surprise is measured against its conditional mean under the component that the other
   * cells make most probable.
   */
  @Override
  public Array surprises(Table given, Engine engine) {
    Table rows = given.alignedTo(schema());
    int D = rows.width();
    double[] own = score(rows, engine).logDensities();
    double[] nats = new double[rows.rows() * D];

    for (int column = 0; column < D; column++) {
      int i = column;
      Table expected =
          fill(
              RowGroups.withColumnSet(rows, i, Double.NaN),
              engine,
              (row, index, responsibilities, conditionals, completed) ->
                  row[i] = completed.at(Vectors.argmax(responsibilities), i));
      double[] best = score(expected, engine).logDensities();
      IntStream.range(0, rows.rows())
          .filter(r -> !Double.isNaN(rows.get(r, i)))
          .forEach(r -> nats[r * D + i] = Math.max(0, best[r] - own[r]));
    }
    return Array.of(Shape.of(rows.rows(), D), nats);
  }

  private Table fill(Table given, Engine engine, Filler filler) {
    Table rows = given.alignedTo(schema());
    int K = mixture.count;
    int D = mixture.columns;
    BlankCompletion completion = new BlankCompletion(mixture, engine.precision(FLOAT64));
    Table.Builder filled = new Table.Builder(schema(), rows.rows());
    Batches.of(rows, completion::encode)
        .map(completion::prepare)
        .forEach(
            prepared -> {
              double[] responsibilities = run(prepared, engine).get("responsibilities").toDoubles();
              Batches.Batch batch = prepared.batch();
              for (int r = 0; r < batch.count(); r++) {
                int own = r;
                double[] row = rows.row(batch.first() + r);
                if (!prepared.conditionals().get(r).isEmpty()) {
                  Array d = prepared.inputs().get("completed");
                  filler.fill(
                      row,
                      batch.first() + r,
                      Arrays.copyOfRange(responsibilities, r * K, (r + 1) * K),
                      prepared.conditionals().get(r),
                      (k, i) ->
                          mixture.means.get(k * D + i) + d.get((k * batch.size() + own) * D + i));
                }
                filled.add(row);
              }
            });
    return filled.build();
  }

  private Named<Array> run(BlankCompletion.Prepared prepared, Engine engine) {
    return engine.run(weights, POSTERIOR, prepared.inputs());
  }
}
