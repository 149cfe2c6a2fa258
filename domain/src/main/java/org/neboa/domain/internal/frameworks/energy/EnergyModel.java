package org.neboa.domain.internal.frameworks.energy;

import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.List;
import org.neboa.api.Figure;
import org.neboa.api.Kind;
import org.neboa.api.MeanField;
import org.neboa.api.Progress;
import org.neboa.api.Scores;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Objective;
import org.neboa.domain.Parameter;
import org.neboa.domain.internal.inference.chains.TemperedChains;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Batches;
import org.neboa.domain.internal.rows.RowStep;

/** {@code log f(v) = -F(v) - log Z}, exact when a block is small and else an estimate. */
public final class EnergyModel extends ChainModel implements MeanField {
  private final BipartiteEnergy blocks;
  private final Enumeration enumeration;
  private final MeanFieldUpdates meanField;
  private final RowStep logMasses = RowStep.of(this::logMasses);
  private final RowStep features;

  public EnergyModel(Snapshot snapshot, BipartiteEnergy blocks, List<Parameter> declared) {
    super(
        snapshot,
        declared,
        blocks.visibles(),
        Named.of(BlockGibbsChains.BASE, Shape.of(blocks.visible())),
        blocks.smaller() <= Enumeration.MOST_SUMMED);
    this.blocks = blocks;
    this.enumeration = new Enumeration(blocks, parameters());
    this.meanField = new MeanFieldUpdates(blocks, parameters());
    this.features = RowStep.of((p, v) -> blocks.hiddenLogits(p, v).sigmoid());
  }

  @Override
  public Objective objective() {
    return new BlockContrast(blocks, snapshot().settings());
  }

  @Override
  TemperedChains chains(Array start, Array given, Randomness randomness, Engine engine) {
    return new BlockGibbsChains(blocks, weights, start, given, randomness, engine);
  }

  @Override
  public Figure findLogZ(long seed, Engine engine, Progress progress) {
    return blocks.smaller() <= Enumeration.MOST_SUMMED
        ? Figure.exact(enumeration.logZ(engine, progress))
        : estimateLogZ(seed, engine, progress);
  }

  @Override
  Scores logMasses(Table visible, Engine engine) {
    Batches batches = batches(visible, engine).scoredOn(engine);
    return new Scores(batches.collect(logMasses.with(parameters(), engine)), Kind.EXACT);
  }

  @Override
  Table sampleVisible(int count, Randomness randomness, Engine engine) {
    return blocks.smaller() <= Enumeration.MOST_DRAWN && sampleChains() == 0
        ? enumeration.sample(schema(), count, randomness, engine)
        : super.sampleVisible(count, randomness, engine);
  }

  @Override
  public Array conditionals(Table rows, int iterations, Engine engine) {
    return meanField.conditionals(complete(rows, engine), iterations, engine);
  }

  @Override
  public Array bounds(Table rows, int iterations, Engine engine) {
    return meanField.bounds(visible(rows, engine), iterations, engine);
  }

  @Override
  public Array features(Table rows, Engine engine) {
    return batches(complete(rows, engine), engine).matrix(features.with(parameters(), engine));
  }

  @Override
  Tensor filters(Named<Tensor> p) {
    Tensor units = Tensor.constant(Array.indices(Vectors.range(blocks.hidden())));
    Tensor each = Tensor.oneHot(units, blocks.hidden(), p.values().get(0).type());
    return blocks.visibleLogits(p, each).minus(blocks.visibleLogits(p, each.times(0)));
  }

  private Tensor logMasses(Named<Tensor> p, Tensor v) {
    return blocks.logDensities(p.map(w -> w.cast(FLOAT64)), v.cast(FLOAT64));
  }
}
