package org.neboa.domain.internal.frameworks.sequence;

import com.google.common.primitives.Doubles;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.neboa.api.BlanksException;
import org.neboa.api.CellDistribution;
import org.neboa.api.Explainer;
import org.neboa.api.Kind;
import org.neboa.api.Scores;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Bernoulli;
import org.neboa.domain.Draws;
import org.neboa.domain.Parameter;
import org.neboa.domain.RecurrentConditionals;
import org.neboa.domain.internal.conditioning.Guesses;
import org.neboa.domain.internal.conditioning.Particles;
import org.neboa.domain.internal.conditioning.WeightedValues;
import org.neboa.domain.internal.math.LogSpace;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Batches;
import org.neboa.domain.internal.rows.RowGroups;
import org.neboa.domain.internal.rows.RowStep;

/**
 * Takes rows through a family's {@link RecurrentConditionals}. Blanks are drawn in the columns'
 * order, and each draw is weighted by the probability of the known cells.
 */
public final class RecurrentModel extends SequenceModel implements Explainer {
  private static final int DRAWS = 64;

  /** Noise that decides a bit whatever its logit. */
  private static final double DECISIVE = 1e4;

  private final RecurrentConditionals conditionals;
  private final Named<Array> weights;
  private final RowStep next;
  private final RowStep logDensity;
  private final RowStep surprises;
  private final RowStep weighted = RowStep.drawing(this::weighted);

  public RecurrentModel(Snapshot snapshot, RecurrentConditionals conditionals) {
    super(snapshot);
    this.conditionals = conditionals;
    this.weights = Parameter.restore(conditionals.parameters(), snapshot);
    this.next = RowStep.of((p, x) -> conditionals.next(p, state(x), bits(x)));
    this.logDensity =
        RowStep.of((p, x) -> Bernoulli.logMass(logits(p, x, bits(x)), bits(x)).sum(1));
    this.surprises = RowStep.of((p, x) -> Bernoulli.surprise(logits(p, x, bits(x)), bits(x)));
  }

  @Override
  public boolean canScore(Table rows, Engine engine) {
    return !rows.hasBlanks();
  }

  @Override
  public Array surprises(Table rows, Engine engine) {
    return complete(alone(rows, engine), engine).matrix(surprises.with(weights, engine));
  }

  @Override
  protected double[] start() {
    return new double[conditionals.stateSize()];
  }

  /** The best guess stands in for a blank. */
  @Override
  protected double[][] after(Table rows, Engine engine) {
    Table known =
        rows.hasBlanks() ? fillEach(rows, false, 0, engine).with(rows.fingerprints()) : rows;
    Array states = batches(known, engine).matrix(next.with(weights, engine));
    return IntStream.range(0, rows.rows())
        .mapToObj(r -> Vectors.row(states, r))
        .toArray(double[][]::new);
  }

  @Override
  protected Scores scoreEach(Table rows, Engine engine) {
    return new Scores(
        complete(rows, engine).scoredOn(engine).collect(logDensity.with(weights, engine)),
        Kind.EXACT);
  }

  @Override
  protected Table sampleEach(Table rows, long seed, Engine engine) {
    return particles(rows, 1, seed, engine).rows();
  }

  @Override
  protected Table fillEach(Table rows, boolean draws, long seed, Engine engine) {
    return RowGroups.generated(
        rows.schema(),
        rows.rows(),
        r -> {
          if (rows.firstBlank(r).isEmpty()) {
            return rows.row(r);
          }
          Randomness own = Randomness.of(seed).branch(draws ? r : 0);
          Particles drawn = particles(rows.selectRows(r), DRAWS, own.asLong(), engine);
          return draws ? drawn.resampled(1, own).row(0) : Guesses.from(drawn, rows.row(r));
        });
  }

  /** Bayes' rule between the bit's two values, each with the row's other blanks summed out. */
  @Override
  protected List<CellDistribution> conditionalsOfEach(
      Table rows, int column, long seed, Engine engine) {
    List<Table> tried =
        Vectors.list(
            2, bit -> RowGroups.withColumnSet(rows, column, bit).with(rows.fingerprints()));
    int[] whole = Vectors.where(rows.rows(), r -> tried.get(0).firstBlank(r).isEmpty());
    List<Scores> exact =
        tried.stream().map(own -> scoreEach(own.selectRows(whole), engine)).toList();
    return Vectors.list(
        rows.rows(),
        r -> {
          int at = Arrays.binarySearch(whole, r);
          double[] logs =
              Vectors.of(
                  2,
                  bit ->
                      at >= 0
                          ? exact.get(bit).logDensity(at)
                          : LogSpace.sum(
                              particles(tried.get(bit).selectRows(r), DRAWS, seed, engine)
                                  .logWeights()));
          return WeightedValues.ofStates(
              Particles.shares(logs), at >= 0 ? Kind.EXACT : Kind.APPROXIMATE);
        });
  }

  /** So many weighted draws of each row. */
  private Particles particles(Table rows, int draws, long seed, Engine engine) {
    int D = rows.width();
    Table copies = rows.selectRows(Vectors.ints(rows.rows() * draws, i -> i / draws));
    Array drawn = batches(copies, engine).on(engine).matrix(weighted.with(weights, seed, engine));
    Table bits =
        RowGroups.generated(schema(), copies.rows(), r -> Arrays.copyOf(Vectors.row(drawn, r), D));
    return Particles.drawn(
        bits, Vectors.of(copies.rows(), r -> drawn.get(r * (D + 1) + D)), Kind.APPROXIMATE);
  }

  /** Each row's bits, and then its log-weight. */
  private Tensor weighted(Named<Tensor> p, Tensor x, Draws draws) {
    Tensor given = bits(x);
    Tensor known = Bernoulli.known(given);
    Tensor u = draws.uniform(x.type(), given.shape());
    Tensor noise =
        known.select(
            given.times(2).complement().times(DECISIVE), u.log().minus(u.complement().log()));
    Tensor v = Bernoulli.fill(given, conditionals.draw(p, state(x), noise));
    Tensor logWeights = Bernoulli.logMass(logits(p, x, v), v).times(known).sum(1);
    return Tensor.concat(1, List.of(v, logWeights.reshape(x.extent(0), 1)));
  }

  private Tensor logits(Named<Tensor> p, Tensor x, Tensor v) {
    return conditionals.logits(p, state(x), v, Optional.empty());
  }

  private Tensor state(Tensor x) {
    return x.slice(1, 0, conditionals.stateSize());
  }

  private Tensor bits(Tensor x) {
    return x.slice(1, conditionals.stateSize(), x.extent(1));
  }

  private Batches complete(Table rows, Engine engine) {
    BlanksException.refuseAny(
        rows, BlanksException.Task.SCORE, snapshot().family() + " scores complete rows");
    return batches(rows.alignedTo(schema()), engine);
  }

  /** Each row's state, and then its bits. */
  private Batches batches(Table rows, Engine engine) {
    DType type = Parameter.precision(weights, engine);
    return Batches.of(
        rows,
        (all, indices) ->
            Vectors.ofRows(
                    indices.length,
                    k -> {
                      double[] bits = all.row(indices[k]);
                      Arrays.setAll(bits, i -> Double.isNaN(bits[i]) ? Batches.BLANK : bits[i]);
                      return Doubles.concat(past(all, indices[k]), bits);
                    })
                .cast(type));
  }
}
