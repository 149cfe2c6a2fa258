package org.neboa.domain.internal.frameworks.factorised;

import com.google.common.primitives.Ints;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.neboa.api.FitContext;
import org.neboa.api.InputException;
import org.neboa.api.Progress;
import org.neboa.api.Schema;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.graphs.Ancestry;
import org.neboa.api.network.Directed;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Shape;

/** Learns a Bayesian network's arcs under the user's constraints, and measures their strength. */
public final class StructureSearch {
  private static final Setting<Integer> PARENTS =
      Setting.integer("parents", 1, 16, "the most parents that hill climbing gives a variable")
          .byDefault(6);
  private static final Setting<String> REQUIRED =
      Setting.text(
          "required", "arcs such as a->b,b->c", "arcs that hill climbing keeps; auto is none");
  private static final Setting<String> FORBIDDEN =
      Setting.text(
          "forbidden",
          "arcs such as a->b,b->c",
          "arcs that hill climbing never adds; auto is none");
  private static final Setting<Integer> BOOTSTRAP =
      Setting.integer(
              "bootstrap",
              0,
              10_000,
              "resamples of the rows that are searched too, to give each arc a strength")
          .byDefault(0);
  public static final List<Setting<?>> SETTINGS = List.of(PARENTS, REQUIRED, FORBIDDEN, BOOTSTRAP);

  /** The most columns for a search, which holds a score for every pair. */
  private static final int MOST_COLUMNS = 2000;

  /** A snapshot's array, with an entry for each arc. */
  private static final String STRENGTHS = "arc_strengths";

  /** One variable's term of a network's score, given its parents. Higher is better. */
  @FunctionalInterface
  public interface Score {
    double of(int child, int[] parents);
  }

  /** Arcs, each a parent and then its child, and what a snapshot keeps of their strengths. */
  public record Found(List<int[]> arcs, Named<Array> arrays) {
    public static Found given(List<int[]> arcs) {
      return new Found(arcs, Named.none());
    }
  }

  private StructureSearch() {}

  /** The arcs come by child, and for one child by parent. */
  public static Found climb(
      Table rows, Function<Table, Score> score, Settings settings, FitContext context) {
    requireFewColumns(rows);
    Schema schema = rows.schema();
    List<int[]> required = arcs(settings, REQUIRED, schema);
    List<int[]> forbidden = arcs(settings, FORBIDDEN, schema);
    if (required.stream()
        .anyMatch(arc -> forbidden.stream().anyMatch(other -> Arrays.equals(arc, other)))) {
      throw new InputException("an arc cannot be both required and forbidden");
    }
    Ancestry.order(schema.names(), EdgeLists.parents(required, schema.width()));
    Function<Table, HillClimbing> search =
        own ->
            new HillClimbing(
                own.width(), score.apply(own), settings.get(PARENTS), required, forbidden);
    List<int[]> arcs = search.apply(rows).climb(context.progress());
    int resamples = settings.get(BOOTSTRAP);
    if (resamples == 0 || arcs.isEmpty()) {
      return Found.given(arcs);
    }
    double[] times = new double[arcs.size()];
    try (Progress.Task task = context.progress().begin("Bootstrap", resamples)) {
      for (int resample = 0; resample < resamples; resample++) {
        double[] u =
            Randomness.of(context.seed())
                .branch("bootstrap")
                .branch(resample)
                .uniforms(rows.rows());
        Table drawn =
            rows.selectRows(Arrays.stream(u).mapToInt(x -> (int) (x * u.length)).toArray());
        int[][] parents =
            EdgeLists.parents(search.apply(drawn).climb(Progress.SILENT), rows.width());
        for (int i = 0; i < times.length; i++) {
          int[] arc = arcs.get(i);
          times[i] +=
              Ints.contains(parents[arc[1]], arc[0]) || Ints.contains(parents[arc[0]], arc[1])
                  ? 1
                  : 0;
        }
        task.advance(1);
      }
    }
    return new Found(
        arcs,
        Named.of(STRENGTHS, Array.vector(Arrays.stream(times).map(n -> n / resamples).toArray())));
  }

  public static void requireFewColumns(Table rows) {
    if (rows.width() > MOST_COLUMNS) {
      throw new InputException("a structure is learned for at most " + MOST_COLUMNS + " columns");
    }
  }

  /** For a structure that is not searched for, where these settings would silently do nothing. */
  public static void refuseSettings(Settings settings) {
    if (!settings.isAuto(REQUIRED) || !settings.isAuto(FORBIDDEN) || settings.get(BOOTSTRAP) > 0) {
      throw new InputException(
          "the settings required, forbidden and bootstrap need structure=hill-climbing");
    }
  }

  /** A model's arcs, in the order of {@link #climb}, with any strengths that its snapshot keeps. */
  public static List<Directed.Arc> named(List<int[]> arcs, List<String> names, Snapshot snapshot) {
    IntFunction<OptionalDouble> strength =
        i ->
            snapshot.arrays().has(STRENGTHS)
                ? OptionalDouble.of(snapshot.array(STRENGTHS, Shape.of(arcs.size())).get(i))
                : OptionalDouble.empty();
    return IntStream.range(0, arcs.size())
        .mapToObj(
            i ->
                new Directed.Arc(
                    names.get(arcs.get(i)[0]), names.get(arcs.get(i)[1]), strength.apply(i)))
        .toList();
  }

  private static List<int[]> arcs(Settings settings, Setting<String> setting, Schema schema) {
    return settings.isAuto(setting) ? List.of() : EdgeLists.parse(settings, setting, schema, "->");
  }
}
