package org.neboa.domain.internal.frameworks.energy;

import java.util.List;
import org.neboa.api.Figure;
import org.neboa.api.Progress;
import org.neboa.api.Schema;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Shape;
import org.neboa.domain.Parameter;
import org.neboa.domain.internal.inference.chains.ChainStatistics;
import org.neboa.domain.internal.inference.chains.TemperedChains;
import org.neboa.domain.internal.math.LogSpace;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Batches;

/** Gibbs chains that sample, fill, and anneal from the base rates or back to find log Z. */
public record GibbsSampler(
    Chains opener, Units visibles, int columns, Named<Array> weights, Settings settings) {
  /**
   * Opens chains whose visible units are at {@code start}, and clamped where {@code given} has any.
   */
  interface Chains {
    TemperedChains open(Array start, Array given, Randomness randomness, Engine engine);
  }

  static final Setting<Integer> CHAINS =
      Setting.integer(
              "chains",
              1,
              1_000_000,
              "chains to sample from, in turn; auto draws exactly if a layer has up to 20 units, else gives each row its own")
          .adjustable();
  private static final Setting<Integer> BURN_IN =
      ChainStatistics.BURN_IN.byDefault(1000).adjustable();
  private static final Setting<Integer> THINNING =
      ChainStatistics.THINNING.byDefault(100).adjustable();
  static final Setting<Integer> LEVELS =
      Setting.integer("ais-levels", 1, 100_000_000, "levels between the base rates and the model")
          .byDefault(15_000)
          .adjustable();
  private static final Setting<Integer> AIS_CHAINS =
      Setting.integer("ais-chains", 2, 100_000, "chains that estimate log Z").byDefault(100);
  public static final List<Setting<?>> SETTINGS =
      List.of(CHAINS, BURN_IN, THINNING, LEVELS, AIS_CHAINS);

  /** Row r comes from chain {@code r % chains}. */
  Table sample(Schema schema, int count, Randomness randomness, Engine engine) {
    if (settings.isAuto(CHAINS) || settings.get(CHAINS) >= count) {
      return fill(Table.blank(schema, count), randomness, engine);
    }
    Table.Builder rows = new Table.Builder(schema, count);

    int parallel = settings.get(CHAINS);
    try (TemperedChains chains = burntIn(blank(parallel, engine), randomness.branch(0), engine)) {
      for (int first = 0; first < count; first += parallel) {
        for (int sweep = 0; first > 0 && sweep < settings.get(THINNING); sweep++) {
          chains.sweep(1);
        }
        Array v = chains.states();
        for (int r = 0; r < Math.min(parallel, count - first); r++) {
          rows.add(Vectors.row(v, r));
        }
      }
    }
    return rows.build();
  }

  Table fill(Table rows, Randomness randomness, Engine engine) {
    return Batches.of(rows, visibles.encoder(Parameter.precision(weights, engine)))
        .fill(
            batch -> {
              try (TemperedChains chains =
                  burntIn(batch.rows(), randomness.branch(batch.index()), engine)) {
                return chains.states();
              }
            });
  }

  private TemperedChains burntIn(Array given, Randomness randomness, Engine engine) {
    TemperedChains chains = opener.open(given, given, randomness, engine);
    chains.burnIn(settings.get(BURN_IN), new Progress.Task() {});
    return chains;
  }

  Figure logZ(Randomness randomness, Engine engine, Progress progress) {
    Array blank = blank(settings.get(AIS_CHAINS), engine);
    try (TemperedChains chains = opener.open(blank, blank, randomness, engine)) {
      return chains.annealed(settings.get(LEVELS), progress).logZ();
    }
  }

  /** For each row, the estimate of log Z from chains that run from it back to the base. */
  double[] reverseLogZ(
      Table rows, int perRow, Randomness randomness, Engine engine, Progress progress) {
    int levels = settings.get(LEVELS);
    int[] starts = Vectors.ints(Math.multiplyExact(rows.rows(), perRow), i -> i / perRow);
    Array start = rows.toArray(starts, Parameter.precision(weights, engine), Batches.BLANK);
    Array blank = blank(starts.length, engine);
    try (TemperedChains chains = opener.open(start, blank, randomness, engine);
        Progress.Task task = progress.begin("Reverse annealing", levels)) {
      chains.sweep(1);
      for (int level = levels; level > 0; level--) {
        chains.anneal((double) level / levels, (level - 1.0) / levels);
        task.advance(1);
      }
      Array logWeights = chains.logWeights().reshape(Shape.of(rows.rows(), perRow));
      double base = chains.baseLogZ();
      return Vectors.of(rows.rows(), row -> base - LogSpace.mean(Vectors.row(logWeights, row)));
    }
  }

  private Array blank(int chains, Engine engine) {
    return visibles.blank(chains, columns, Parameter.precision(weights, engine));
  }
}
