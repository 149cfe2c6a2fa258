package org.neboa.domain.internal.frameworks.energy;

import java.util.List;
import org.neboa.api.BlanksException;
import org.neboa.api.Figure;
import org.neboa.api.Fingerprints;
import org.neboa.api.Imputer;
import org.neboa.api.Kind;
import org.neboa.api.LatentFeatures;
import org.neboa.api.Progress;
import org.neboa.api.Scores;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Inputs;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Objective;
import org.neboa.domain.TrainedModel;
import org.neboa.domain.internal.inference.chains.TemperedChains;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.RowGroups;
import org.neboa.domain.internal.rows.RowStep;

/**
 * An energy model given its inputs. Where Z(x) cannot be summed, it is annealed for each row. That
 * errs low on average, so the score is then an upper bound, with the row's own error.
 */
public final class ClampedModel extends TrainedModel implements Imputer, LatentFeatures {
  /**
   * Each row has its own chains, so they are fewer than a joint model's, and so many times shorter.
   */
  private static final int CHAINS = 16;

  private static final int SHORTER = 30;

  private final EnergyModel joint;
  private final ClampedContrast contrast;
  private final RowStep logMasses = RowStep.of(this::logMasses);

  public ClampedModel(EnergyModel joint, ClampedContrast contrast) {
    super(joint);
    this.joint = joint;
    this.contrast = contrast;
  }

  @Override
  public Objective objective() {
    return contrast;
  }

  @Override
  public Scores score(Table given, Engine engine) {
    Table rows = joint.complete(given, engine);
    DType type = joint.type(engine);
    double[] logs =
        joint.batches(rows, engine).on(engine).collect(logMasses.with(parameters(), engine));
    if (contrast.isExact()) {
      return joint.coding.decode(new Scores(logs, Kind.EXACT), given, type);
    }
    List<Figure> logZs =
        RowGroups.onceForCopies(Inputs.alone(rows, schema()), engine, row -> logZ(row, engine));
    Scores bounds =
        new Scores(Vectors.of(logs.length, r -> logs[r] - logZs.get(r).value()), Kind.UPPER_BOUND);
    return joint.coding.decode(
        bounds.withStdErrors(r -> logZs.get(r).stdError().orElse(0)), given, type);
  }

  /** Normalised, if Z(x) can be summed. */
  private Tensor logMasses(Named<Tensor> narrow, Tensor rows) {
    Named<Tensor> p = narrow.map(w -> w.cast(DType.FLOAT64));
    Tensor v = rows.cast(DType.FLOAT64);
    Tensor own = contrast.logMasses(p, v);
    return contrast.isExact() ? own.minus(contrast.logZ(p, v)) : own;
  }

  /** The row's cells key its chains, so no other row can change its score. */
  private Figure logZ(Table row, Engine engine) {
    Array given =
        contrast.blocks().visibles().encoder(joint.type(engine)).encode(row, new int[CHAINS]);
    Randomness randomness = Randomness.of(Fingerprints.of(row.row(0)));
    int levels = (snapshot().settings().get(GibbsSampler.LEVELS) - 1) / SHORTER + 1;
    try (TemperedChains chains = joint.chains(given, given, randomness, engine)) {
      return chains.annealed(levels, Progress.SILENT).logZ();
    }
  }

  @Override
  public boolean canFill(Table rows, Engine engine) {
    return Inputs.areKnown(rows.alignedTo(schema()));
  }

  @Override
  public Table sample(int count, long seed, Engine engine) {
    Inputs.refuseSample(schema());
    return joint.sample(count, seed, engine);
  }

  @Override
  public Table draw(Table rows, long seed, Engine engine) {
    Inputs.requireKnown(rows.alignedTo(schema()), BlanksException.Task.FILL);
    return joint.draw(rows, seed, engine);
  }

  @Override
  public Table guess(Table rows, long seed, Engine engine) {
    Inputs.requireKnown(rows.alignedTo(schema()), BlanksException.Task.FILL);
    return joint.guess(rows, seed, engine);
  }

  @Override
  public Array features(Table rows, Engine engine) {
    return joint.features(rows, engine);
  }

  @Override
  public Array filters(Engine engine) {
    return joint.filters(engine);
  }
}
