package org.neboa.domain.internal.frameworks.energy;

import java.util.ArrayList;
import java.util.List;
import org.neboa.api.Kind;
import org.neboa.api.Scores;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Bernoulli;
import org.neboa.domain.Draws;
import org.neboa.domain.Objective;
import org.neboa.domain.internal.inference.chains.ImportanceScores;
import org.neboa.domain.internal.inference.chains.TemperedChains;
import org.neboa.domain.internal.math.MatrixEntries;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Batches;
import org.neboa.domain.internal.rows.Refuse;
import org.neboa.domain.internal.rows.RowStep;

/**
 * {@code log f(v) = log sum_h exp(-E(v, h)) - log Z}. The sum is bounded from below by importance
 * sampling from the mean field, which is never looser on average than that field's own bound.
 */
public final class LayeredModel extends ChainModel {
  /** The bases of annealing come from so many training rows, and keep this far from 0 and 1. */
  private static final int ROWS_FOR_BASES = 2000;

  private static final double LEAST_RATE = 0.002;

  private final Layers layers;
  private final ImportanceScores sums;
  private final RowStep means;
  private final RowStep bound;

  public LayeredModel(Snapshot snapshot, Layers layers) {
    super(
        snapshot,
        layers.energy.parameters(),
        layers.units(0),
        layers.named(LayeredChains.BASE, l -> Shape.of(layers.size(l))),
        false);
    this.layers = layers;
    this.sums =
        new ImportanceScores(this::logWeights, snapshot.settings().get(ImportanceScores.SAMPLES));
    this.means = RowStep.of((p, v) -> Tensor.concat(1, layers.meanField(p, v).means()));
    this.bound = RowStep.of(layers::bound);
  }

  @Override
  public Objective objective() {
    return new PersistentChains(layers);
  }

  @Override
  TemperedChains chains(Array start, Array given, Randomness randomness, Engine engine) {
    return new LayeredChains(layers, weights, start, given, randomness, engine);
  }

  @Override
  Scores logMasses(Table visible, Engine engine) {
    if (layers.count() > 1) {
      return sums.of(visible, Batches.bits(type(engine)), parameters(), engine);
    }
    Batches batches = batches(visible, engine).scoredOn(engine);
    return new Scores(batches.collect(bound.with(parameters(), engine)), Kind.EXACT);
  }

  /** Each block's natural parameters that give its units their means on some encoded rows. */
  public Named<Array> bases(Table visible, Engine engine) {
    Array all = means(visible.spread(ROWS_FOR_BASES), engine);
    int rows = all.shape().extent(0);
    int[] starts = Vectors.starts(layers.count(), layers::size);
    MatrixEntries base =
        (l, unit) -> {
          double mean =
              Vectors.sum(rows, r -> all.get(r * starts[layers.count()] + starts[l] + unit)) / rows;
          return layers.units(l) == Units.BITS
              ? Bernoulli.logit(Vectors.clamp(mean, LEAST_RATE, 1 - LEAST_RATE))
              : mean;
        };
    return layers.named(
        LayeredChains.BASE,
        l -> Array.vector(Vectors.of(layers.size(l), unit -> base.at(l, unit))));
  }

  /** The means of all the hidden blocks, from the first. */
  @Override
  public Array features(Table rows, Engine engine) {
    requireHidden();
    Array all = means(complete(rows, engine), engine);
    int width = all.shape().extent(1);
    return Vectors.matrix(
        rows.rows(), width - layers.size(0), (r, i) -> all.get(r * width + layers.size(0) + i));
  }

  private void requireHidden() {
    Refuse.when(layers.count() == 1, "this " + snapshot().family() + " model has no hidden units");
  }

  @Override
  Tensor filters(Named<Tensor> p) {
    requireHidden();
    int units = layers.size(1);
    DType type = p.values().get(0).type();
    List<Tensor> off = layers.from(Tensor.filled(type, Shape.of(units, layers.size(0)), 0));
    List<Tensor> on = new ArrayList<>(off);
    on.set(1, Tensor.oneHot(Tensor.constant(Array.indices(Vectors.range(units))), units, type));
    return layers.slope(p, on, 0).minus(layers.slope(p, off, 0));
  }

  private Array means(Table visible, Engine engine) {
    return batches(visible, engine).on(engine).matrix(means.with(parameters(), engine));
  }

  /** {@code -E(v, h) - log q(h)}, for draws of h from the mean field. */
  private Tensor logWeights(Named<Tensor> p, Tensor v, Draws draws, int count) {
    List<Tensor> fields = layers.meanField(p, v).fields();
    List<Tensor> x = new ArrayList<>(List.of(v.broadcastTo(v.shape().with(0, count))));
    Tensor logs = layers.units(0).logBaseMeasure(v);
    for (int l = 1; l < layers.count(); l++) {
      Tensor eta = fields.get(l);
      x.add(layers.units(l).draw(eta.broadcastTo(eta.shape().with(0, count)), draws));
      logs = logs.plus(layers.units(l).logPartition(eta).minus(eta.times(x.get(l))).sum(1));
    }
    return logs.minus(layers.energy(p, x));
  }
}
