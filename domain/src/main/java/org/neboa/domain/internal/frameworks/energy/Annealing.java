package org.neboa.domain.internal.frameworks.energy;

import java.util.List;
import java.util.stream.IntStream;
import org.neboa.api.Figure;
import org.neboa.api.Progress;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Shape;
import org.neboa.domain.Parameter;
import org.neboa.domain.internal.math.LogSpace;
import org.neboa.domain.internal.math.Matrices;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Batches;

/** Log Z of two blocks by annealing from the base rates, forwards and in reverse. */
public record Annealing(BipartiteEnergy blocks, Named<Array> weights, Settings settings) {
  private static final Setting<Integer> LEVELS =
      Setting.integer("ais-levels", 1, 100_000_000, "levels between the base rates and the model")
          .byDefault(15_000)
          .adjustable();
  private static final Setting<Integer> CHAINS =
      Setting.integer("ais-chains", 2, 100_000, "chains that estimate log Z").byDefault(100);
  public static final List<Setting<?>> SETTINGS = List.of(LEVELS, CHAINS);

  Figure logZ(Randomness randomness, Engine engine, Progress progress) {
    Array blank = blank(settings.get(CHAINS), engine);
    try (BlockGibbsChains chains =
        new BlockGibbsChains(blocks, weights, blank, blank, randomness, engine)) {
      return chains.annealed(settings.get(LEVELS), progress).logZ();
    }
  }

  /** For each row, the estimate of log Z from chains that run from it back to the base. */
  double[] reverseLogZ(
      Table rows, int chainsPerRow, Randomness randomness, Engine engine, Progress progress) {
    int levels = settings.get(LEVELS);
    int[] starts =
        IntStream.range(0, Math.multiplyExact(rows.rows(), chainsPerRow))
            .map(i -> i / chainsPerRow)
            .toArray();
    Array start = rows.toArray(starts, Parameter.precision(weights, engine), Batches.BLANK);
    try (BlockGibbsChains chains =
            new BlockGibbsChains(
                blocks, weights, start, blank(starts.length, engine), randomness, engine);
        Progress.Task task = progress.begin("Reverse annealing", levels)) {
      chains.sweep(1);
      for (int level = levels; level > 0; level--) {
        chains.anneal((double) level / levels, (level - 1.0) / levels);
        task.advance(1);
      }
      Array logWeights = chains.logWeights().reshape(Shape.of(rows.rows(), chainsPerRow));
      double base = chains.baseLogZ();
      return Vectors.of(rows.rows(), row -> base - LogSpace.mean(Matrices.row(logWeights, row)));
    }
  }

  private Array blank(int chains, Engine engine) {
    return blocks.blank(chains, Parameter.precision(weights, engine));
  }
}
