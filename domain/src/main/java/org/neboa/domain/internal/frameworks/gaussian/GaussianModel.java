package org.neboa.domain.internal.frameworks.gaussian;

import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.neboa.api.CellDistribution;
import org.neboa.api.Conditioner;
import org.neboa.api.Explainer;
import org.neboa.api.Interval;
import org.neboa.api.LatentFeatures;
import org.neboa.api.Scores;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.internal.conditioning.TakesAnyBlanks;
import org.neboa.domain.internal.frameworks.gaussian.GaussianMixture.BlankCompletion;
import org.neboa.domain.internal.math.CategoricalSampler;
import org.neboa.domain.internal.math.MatrixEntries;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Batches;
import org.neboa.domain.internal.rows.RowGroups;

/** A mixture of Gaussians. So are its marginals and conditionals, so blanks are exact. */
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

  /** One row's responsibilities, and its blanks' distribution and means under each component. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Posterior(
      int index, double[] shares, List<Gaussian.Conditional> conditionals, MatrixEntries means) {
    void draw(double[] row, Randomness randomness) {
      int k = new CategoricalSampler(shares).pick(randomness.uniforms(1)[0]);
      int[] blanks = conditionals.get(k).blanks;
      double[] offsets = conditionals.get(k).offsets(randomness.branch(0).normals(blanks.length));
      for (int i = 0; i < blanks.length; i++) {
        row[blanks[i]] = means.at(k, blanks[i]) + offsets[i];
      }
    }

    void guess(double[] row) {
      double total = Arrays.stream(shares).sum();
      for (int i : conditionals.get(0).blanks) {
        row[i] = Vectors.sum(shares.length, k -> shares[k] / total * means.at(k, i));
      }
    }

    CellDistribution of(int column) {
      double[] centres = Vectors.of(shares.length, k -> means.at(k, column));
      double[] deviations = Vectors.of(shares.length, k -> conditionals.get(k).deviation(column));
      return new MixedNormals(shares, centres, deviations);
    }
  }

  /** The parameters are a {@link GaussianMixture}'s; the snapshot may hold them otherwise. */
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
    DType type = engine.precision(FLOAT64);
    BlankCompletion completion = mixture.completion(type);
    Function<Batches.Batch, Array> job = b -> run(completion.prepare(b), engine).get("log-density");
    double[] logs = Batches.of(rows, completion::encode).scoredOn(engine).collect(job);
    // A row of blanks has the probability 1, which rounding would miss.
    rows.rowsWithBlanks()
        .filter(r -> Arrays.stream(rows.row(r)).allMatch(Double::isNaN))
        .forEach(r -> logs[r] = 0);
    return new Scores(logs, r -> mixture.scales.kindOfScore(rows.row(r), type), Interval.NONE);
  }

  @Override
  public Array features(Table rows, Engine engine) {
    BlankCompletion completion = mixture.completion(engine.precision(FLOAT64));
    return Batches.of(rows.alignedTo(schema()), completion::encode)
        .matrix(batch -> run(completion.prepare(batch), engine).get("responsibilities"));
  }

  @Override
  public Array filters(Engine engine) {
    return mixture.means;
  }

  @Override
  public Table draw(Table rows, long seed, Engine engine) {
    Randomness randomness = Randomness.of(seed).branch("sample");
    return fill(rows, engine, (own, row) -> own.draw(row, randomness.branch(own.index)));
  }

  @Override
  public Table guess(Table rows, long seed, Engine engine) {
    return fill(rows, engine, Posterior::guess);
  }

  @Override
  public List<CellDistribution> conditionals(Table rows, int column, long seed, Engine engine) {
    List<CellDistribution> each = new ArrayList<>();
    Table hidden = RowGroups.withColumnSet(rows.alignedTo(schema()), column, Double.NaN);
    fill(hidden, engine, (own, row) -> each.add(own.of(column)));
    return each;
  }

  /** Measured against a cell's conditional mean in the component likeliest given the others. */
  @Override
  public Array surprises(Table given, Engine engine) {
    Table rows = given.alignedTo(schema());
    double[] actual = score(rows, engine).logDensities();
    List<Scores> best = new ArrayList<>();
    for (int i : Vectors.range(rows.width())) {
      Table hidden = RowGroups.withColumnSet(rows, i, Double.NaN);
      Table expected =
          fill(hidden, engine, (own, row) -> row[i] = own.means.at(Vectors.argmax(own.shares), i));
      best.add(score(expected, engine));
    }
    MatrixEntries nats = (r, i) -> Math.max(0, best.get(i).logDensity(r) - actual[r]);
    return Vectors.matrix(
        rows.rows(), rows.width(), (r, i) -> Double.isNaN(rows.get(r, i)) ? 0 : nats.at(r, i));
  }

  /** Lets a function set the blanks of each row that has any. */
  private Table fill(Table given, Engine engine, BiConsumer<Posterior, double[]> filler) {
    Table rows = given.alignedTo(schema());
    int D = mixture.columns;
    BlankCompletion completion = mixture.completion(engine.precision(FLOAT64));
    Table.Builder filled = new Table.Builder(schema(), rows.rows());
    Iterator<Batches.Batch> batches = Batches.of(rows, completion::encode).stream().iterator();
    while (batches.hasNext()) {
      Batches.Batch batch = batches.next();
      BlankCompletion.Prepared prepared = completion.prepare(batch);
      // Where nothing is known, as in a sample, the backend could only give back the weights.
      Array shares =
          Arrays.stream(batch.rows().toDoubles()).allMatch(Double::isNaN)
              ? Vectors.matrix(batch.size(), mixture.count, (r, k) -> mixture.weights.get(k))
              : run(prepared, engine).get("responsibilities");
      for (int r : Vectors.range(batch.count())) {
        double[] row = rows.row(batch.first() + r);
        List<Gaussian.Conditional> blanks = prepared.conditionals().get(r);
        if (!blanks.isEmpty()) {
          Array d = prepared.inputs().get("completed");
          MatrixEntries means =
              (k, i) -> mixture.means.get(k * D + i) + d.get((k * batch.size() + r) * D + i);
          filler.accept(
              new Posterior(batch.first() + r, Vectors.row(shares, r), blanks, means), row);
        }
        filled.add(row);
      }
    }
    return filled.build();
  }

  private Named<Array> run(BlankCompletion.Prepared prepared, Engine engine) {
    return engine.run(weights, POSTERIOR, prepared.inputs());
  }
}
