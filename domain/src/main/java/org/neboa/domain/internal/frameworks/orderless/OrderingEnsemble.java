package org.neboa.domain.internal.frameworks.orderless;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import org.neboa.api.Ensemble;
import org.neboa.api.FitContext;
import org.neboa.api.Interval;
import org.neboa.api.Kind;
import org.neboa.api.Progress;
import org.neboa.api.Scores;
import org.neboa.api.Setting;
import org.neboa.api.Snapshot;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Shape;
import org.neboa.domain.internal.math.LogSpace;
import org.neboa.domain.internal.math.Vectors;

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

  /** A fit that goes on from a model keeps its orderings. */
  public static Named<Array> toArrays(FitContext context) {
    Optional<OrderingEnsemble> earlier = context.start().map(OrderingEnsemble::restore);
    return earlier.map(own -> own.toArrays()).orElseGet(() -> toArrays(context.seed()));
  }

  public static OrderingEnsemble restore(Snapshot snapshot) {
    int count = snapshot.settings().get(ORDERINGS);
    return new OrderingEnsemble(
        snapshot.array(SEED, Shape.of(1)), count, snapshot.schema().width());
  }

  public Named<Array> toArrays() {
    return Named.of(SEED, seed);
  }

  /** The mean of whole-row probabilities, from a function that gives one member's log-densities. */
  public Ensemble.Breakdown mix(
      int rows,
      IntFunction<Kind> kind,
      Progress progress,
      BiFunction<Integer, Progress.Task, double[]> logDensities) {
    List<Scores> each = new ArrayList<>();
    try (Progress.Task task = progress.begin("Scoring", (long) count * rows)) {
      for (int member = 0; member < count; member++) {
        each.add(new Scores(logDensities.apply(member, task), kind, Interval.NONE));
        if (count > 1) {
          task.milestone("ordering " + (member + 1) + " of " + count);
        }
      }
    }
    double[] mixed =
        Vectors.of(rows, row -> LogSpace.mean(Vectors.of(count, k -> each.get(k).logDensity(row))));
    return new Ensemble.Breakdown(new Scores(mixed, kind, Interval.NONE), each);
  }

  /** The ordering that each of some rows takes, at random among {@code count}. */
  public static int[] members(Randomness randomness, int rows, int count) {
    return Arrays.stream(randomness.uniforms(rows)).mapToInt(u -> (int) (u * count)).toArray();
  }

  public int[] order(int member) {
    return Randomness.of(seed.toLongs()[0]).branch("orderings").branch(member).permutation(columns);
  }
}
