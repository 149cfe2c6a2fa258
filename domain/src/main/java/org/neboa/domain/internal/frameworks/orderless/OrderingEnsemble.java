package org.neboa.domain.internal.frameworks.orderless;

import org.neboa.api.Setting;
import org.neboa.api.Snapshot;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Shape;

/** The orderings of an ensemble, which derive from the seed of its fit. */
public record OrderingEnsemble(Array seed, int count, int columns) {
  public static final Setting<Integer> ORDERINGS =
      Setting.integer("orderings", 1, 10_000, "how many orderings the ensemble mixes")
          .byDefault(1)
          .adjustable();

  private static final String SEED = "orderings_seed";

  public static Named<Array> toArrays(long seed) {
    return Named.of(SEED, Array.of(Shape.of(1), new long[] {seed}));
  }

  public static OrderingEnsemble restore(Snapshot snapshot) {
    return new OrderingEnsemble(
        snapshot.array(SEED, Shape.of(1)),
        snapshot.settings().get(ORDERINGS),
        snapshot.schema().width());
  }

  public Named<Array> toArrays() {
    return Named.of(SEED, seed);
  }

  public int[] order(int member) {
    return Randomness.of(seed.toLongs()[0]).branch("orderings").branch(member).permutation(columns);
  }
}
