package org.neboa.domain.internal.families.hmm;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.hipparchus.special.Erf;
import org.hipparchus.util.MathArrays;
import org.neboa.api.CellDistribution;
import org.neboa.api.Kind;
import org.neboa.api.Scores;
import org.neboa.api.Snapshot;
import org.neboa.api.StatePaths;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Sequences;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Step;
import org.neboa.domain.Split;
import org.neboa.domain.internal.conditioning.Particles;
import org.neboa.domain.internal.conditioning.WeightedValues;
import org.neboa.domain.internal.frameworks.gaussian.MixedNormals;
import org.neboa.domain.internal.frameworks.sequence.SequenceModel;
import org.neboa.domain.internal.math.CategoricalSampler;
import org.neboa.domain.internal.math.LogSpace;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Batches;
import org.neboa.domain.internal.rows.Refuse;
import org.neboa.domain.internal.rows.RowGroups;

/** A hidden Markov model. A row's past is the distribution of its state, given the earlier rows. */
final class HmmModel extends SequenceModel implements StatePaths {
  private static final Named<Array> NO_WEIGHTS = Named.none();
  private static final Step LOG_JOINT =
      (none, in) ->
          Step.Result.of(
              "logs",
              in.get("features").matmul(in.get("theta"), false, true).plus(in.get("past").log()));

  private final int K;
  private final Emissions emissions;
  private final Named<Array> arrays;
  private final double[][] transitions;

  HmmModel(Snapshot snapshot) {
    super(snapshot);
    this.K = snapshot.length("start");
    this.emissions = Emissions.of(snapshot, K);
    Array A = snapshot.array("transitions", Shape.of(K, K)).cast(DType.FLOAT64);
    this.arrays =
        Named.of("start", snapshot.array("start", Shape.of(K)).cast(DType.FLOAT64))
            .with("transitions", A)
            .with("theta", emissions.theta(snapshot.arrays().get("emissions")));
    this.transitions =
        IntStream.range(0, K).mapToObj(state -> Vectors.row(A, state)).toArray(double[][]::new);
    Refuse.when(
        !Emissions.isDistribution(start())
            || !Arrays.stream(transitions).allMatch(Emissions::isDistribution),
        "the start, and each line of the transitions, are probabilities that sum to 1");
  }

  @Override
  public boolean canScore(Table rows, Engine engine) {
    return true;
  }

  /** The smoothed states: {@code gamma_t ~ alpha_t beta_t}. */
  @Override
  public Array features(Table given, Engine engine) {
    Split.requireRows(given, 1, "finding states");
    Trellis trellis = new Trellis(bound(given), emissions, engine);
    double[][] alpha = trellis.filtered(arrays, false);
    double[][] beta = trellis.ahead(arrays);
    return Vectors.ofRows(alpha.length, r -> product(alpha[r], beta[r]));
  }

  @Override
  public int[] likeliestStates(Table given, Engine engine) {
    Table rows = bound(given);
    double[][] best = new Trellis(rows, emissions, engine).filtered(arrays, true);
    int[] path = new int[rows.rows()];
    for (int[] own : Sequences.in(rows)) {
      for (int t = own.length - 1; t >= 0; t--) {
        double[] here = best[own[t]];
        int next = t + 1 < own.length ? path[own[t + 1]] : -1;
        path[own[t]] =
            Vectors.argmax(
                next < 0 ? here : Vectors.of(K, state -> here[state] * transitions[state][next]));
      }
    }
    return path;
  }

  /** Each state's mean row, in which a label is its index. */
  @Override
  public Array filters(Engine engine) {
    return Vectors.matrix(
        K, schema().width(), (state, i) -> mixed(Vectors.of(K, j -> j == state ? 1 : 0), i).mean());
  }

  @Override
  protected double[] start() {
    return arrays.get("start").toDoubles();
  }

  @Override
  protected double[][] states(Table rows, Engine engine) {
    return Arrays.stream(new Trellis(rows, emissions, engine).filtered(arrays, false))
        .map(this::moved)
        .toArray(double[][]::new);
  }

  @Override
  protected double[][] after(Table rows, Engine engine) {
    return logJoints(rows, engine).stream()
        .map(logs -> moved(Particles.shares(logs)))
        .toArray(double[][]::new);
  }

  @Override
  protected Scores scoreEach(Table rows, Engine engine) {
    DoubleStream logs = logJoints(rows, engine).stream().mapToDouble(LogSpace::sum);
    return new Scores(
        logs.map(log -> log < Emissions.IMPOSSIBLE / 2 ? Double.NEGATIVE_INFINITY : log).toArray(),
        Kind.EXACT);
  }

  @Override
  protected List<CellDistribution> conditionalsOfEach(
      Table rows, int column, long seed, Engine engine) {
    Table others = RowGroups.withColumnSet(rows, column, Double.NaN).with(rows.fingerprints());
    return logJoints(others, engine).stream()
        .map(logs -> mixed(Particles.shares(logs), column))
        .toList();
  }

  /** With beta in its past, a row's fill is given all its sequence's known cells. */
  @Override
  protected Filling lookingAhead(Table all, Engine engine) {
    double[][] beta = new Trellis(all, emissions, engine).ahead(arrays);
    return (rows, indices) -> carrying(rows, r -> product(past(rows, r), beta[indices[r]]));
  }

  @Override
  protected Table fillEach(Table rows, boolean draws, long seed, Engine engine) {
    List<double[]> logs = logJoints(rows, engine);
    int D = rows.width();
    double[] u = Randomness.of(seed).uniforms(draws ? Shape.of(rows.rows(), D + 1).size() : 0);
    return RowGroups.edited(
        rows,
        (row, r) -> {
          double[] shares = Particles.shares(logs.get(r));
          int state = draws ? new CategoricalSampler(shares).pick(u[r * (D + 1) + D]) : 0;
          for (int i : RowGroups.blanks(row).stream().toArray()) {
            row[i] = draws ? drawn(state, i, u[r * (D + 1) + i]) : guessed(mixed(shares, i), i);
          }
        });
  }

  private double guessed(CellDistribution cell, int column) {
    int states = schema().columns().get(column).states();
    return emissions.isNumber(column) ? cell.mean() : cell.mode(states);
  }

  private double drawn(int state, int column, double uniform) {
    double[] own = emission(state, column);
    return emissions.isNumber(column)
        ? own[0] + own[1] * Math.sqrt(2) * Erf.erfInv(2 * uniform - 1)
        : new CategoricalSampler(own).pick(uniform);
  }

  /** A column's distribution, if the states have these shares. */
  private CellDistribution mixed(double[] shares, int column) {
    List<double[]> each = Vectors.list(K, state -> emission(state, column));
    if (emissions.isNumber(column)) {
      return new MixedNormals(
          shares,
          Vectors.of(K, state -> each.get(state)[0]),
          Vectors.of(K, state -> each.get(state)[1]));
    }
    return WeightedValues.ofStates(weighted(shares, each::get), Kind.EXACT);
  }

  private double[] emission(int state, int column) {
    return emissions.of(snapshot().arrays().get("emissions"), state, column);
  }

  /** For each row, {@code log f(x, state | the past)}. */
  private List<double[]> logJoints(Table given, Engine engine) {
    Table rows = given.alignedTo(schema());
    Function<Batches.Batch, Array> work =
        batch -> {
          int last = batch.count() - 1;
          Array pasts =
              Vectors.ofRows(batch.size(), r -> past(rows, batch.first() + Math.min(r, last)));
          Named<Array> inputs =
              Named.of("features", batch.rows())
                  .with("past", pasts)
                  .with("theta", arrays.get("theta"));
          return engine.run(NO_WEIGHTS, LOG_JOINT, inputs).get("logs");
        };
    double[] all = Batches.of(rows, emissions::features).scoredOn(engine).collect(work);
    return Vectors.list(rows.rows(), r -> Arrays.copyOfRange(all, r * K, (r + 1) * K));
  }

  private double[] moved(double[] shares) {
    return weighted(shares, state -> transitions[state]);
  }

  private static double[] weighted(double[] shares, IntFunction<double[]> lines) {
    double[] sum = new double[lines.apply(0).length];
    for (int state = 0; state < shares.length; state++) {
      double[] line = lines.apply(state);
      for (int j = 0; j < sum.length; j++) {
        sum[j] += shares[state] * line[j];
      }
    }
    return sum;
  }

  private static double[] product(double[] a, double[] b) {
    return MathArrays.normalizeArray(MathArrays.ebeMultiply(a, b), 1);
  }
}
