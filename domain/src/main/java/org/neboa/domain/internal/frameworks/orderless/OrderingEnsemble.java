package org.neboa.domain.internal.frameworks.orderless;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import org.neboa.api.Ensemble;
import org.neboa.api.Interval;
import org.neboa.api.Kind;
import org.neboa.api.Progress;
import org.neboa.api.Scores;
import org.neboa.api.Setting;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Shape;
import org.neboa.domain.internal.math.LogSpace;
import org.neboa.domain.internal.rows.RowGroups;

/** The orderings of an ensemble, which derive from the seed of its fit, and their equal mixture. */
public record OrderingEnsemble(Array seed, int count, int columns) {
  public static final Setting<Integer> ORDERINGS =
      Setting.integer("orderings", 1, 10_000, "how many orderings the ensemble mixes")
          .byDefault(1)
          .adjustable();

  private static final String SEED = "orderings_seed";

  /** Fills one member's rows. */
  @FunctionalInterface
  public interface Filler {
    Table fill(Table rows, int[] order, Randomness randomness);
  }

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

  /**
   * The mean of whole-row probabilities. A row with blanks has its known cells put first, which is
   * normalised but is not this mixture's marginal.
   */
  public Ensemble.Breakdown score(
      Table rows, Progress progress, BiFunction<int[], Progress.Task, double[]> logDensities) {
    IntFunction<Kind> kind =
        row -> rows.firstBlank(row).isPresent() ? Kind.APPROXIMATE : Kind.EXACT;
    List<Scores> each = new ArrayList<>();
    try (Progress.Task task = progress.begin("Scoring", (long) count * rows.rows())) {
      for (int member = 0; member < count; member++) {
        each.add(new Scores(logDensities.apply(order(member), task), kind, Interval.NONE));
        if (count > 1) {
          task.milestone("ordering " + (member + 1) + " of " + count);
        }
      }
    }
    double[] mixed = new double[rows.rows()];
    Arrays.setAll(
        mixed,
        row ->
            LogSpace.mean(each.stream().mapToDouble(scores -> scores.logDensity(row)).toArray()));
    return new Ensemble.Breakdown(new Scores(mixed, kind, Interval.NONE), each);
  }

  /** Each row takes one member at random. */
  public Table draw(Table rows, long drawSeed, Filler filler) {
    Randomness randomness = Randomness.of(drawSeed).branch("sample");
    int[] memberOfRow =
        Arrays.stream(randomness.uniforms(rows.rows())).mapToInt(u -> (int) (u * count)).toArray();
    return RowGroups.map(
        rows,
        memberOfRow,
        (member, own) -> filler.fill(own, order(member), randomness.branch(member)));
  }

  public int[] order(int member) {
    return Randomness.of(seed.toLongs()[0]).branch("orderings").branch(member).permutation(columns);
  }
}
