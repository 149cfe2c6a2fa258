package org.neboa.domain;

import java.util.List;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;

/**
 * Contrastive training, for a model whose normaliser cannot be computed. The likelihood's gradient
 * is that of the unnormalised log-density on the data minus that on the model's samples, which come
 * from chains that start at the data (CD-k) or are kept (SML, PCD).
 */
public abstract class Contrast implements Objective {
  private static final Setting<Boolean> PERSISTENT =
      Setting.flag(
              "persistent",
              "keep the training chains (SML), rather than restart them at the data (CD)")
          .byDefault(true);

  /** For a family whose chains are always kept. */
  public static final Setting<Integer> K =
      Setting.integer("k", 1, 1000, "Gibbs sweeps per update").byDefault(2);

  /** The settings that a family which trains so must declare. */
  public static final List<Setting<?>> SETTINGS = List.of(PERSISTENT, K);

  private static final String CHAINS = "chains";

  /**
   * Chains after a sweep.
   *
   * @param logMasses their unnormalised log-densities, through which no gradient reaches the draws
   */
  public record Swept(Tensor chains, Tensor logMasses) {}

  private final Settings settings;

  protected Contrast(Settings settings) {
    this.settings = settings;
  }

  /** From the arrays that training moves to those that the other methods take. */
  protected abstract Named<Tensor> parameters(Named<Tensor> learned);

  /** Each row's unnormalised log-density, up to terms that no parameter affects. */
  protected abstract Tensor logMasses(Named<Tensor> p, Tensor rows);

  protected abstract Swept sweep(Named<Tensor> p, Tensor chains, Draws draws);

  @Override
  public final Named<Array> firstMemory(Array rows) {
    return settings.get(PERSISTENT) ? Named.of(CHAINS, rows) : Named.none();
  }

  @Override
  public final Loss trainingLoss(Named<Tensor> learned, Batch batch) {
    Named<Tensor> p = parameters(learned);
    Tensor start = settings.get(PERSISTENT) ? batch.memory().get(CHAINS) : batch.rows();
    Swept swept = sweep(p, start, batch.draws());
    for (int sweep = 1; sweep < settings.get(K); sweep++) {
      swept = sweep(p, swept.chains(), batch.draws());
    }
    return new Loss(
        swept.logMasses().minus(logMasses(p, batch.rows())),
        settings.get(PERSISTENT) ? Named.of(CHAINS, swept.chains()) : Named.none());
  }
}
