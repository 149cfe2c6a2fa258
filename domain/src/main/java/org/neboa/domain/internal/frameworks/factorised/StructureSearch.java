package org.neboa.domain.internal.frameworks.factorised;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.neboa.api.FitContext;
import org.neboa.api.InputException;
import org.neboa.api.Progress;
import org.neboa.api.Schema;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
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

  /** Each variable's parents, and what a snapshot keeps of the strengths of those arcs. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Found(int[][] parents, Named<Array> arrays) {
    public Found(int[][] parents) {
      this(parents, Named.none());
    }

    public void report(Progress progress) {
      int arcs = Arrays.stream(parents).mapToInt(own -> own.length).sum();
      progress.note("The network has " + Messages.count(arcs, "arc") + ".");
    }
  }

  private StructureSearch() {}

  public static Found climb(
      Table rows,
      Function<Table, HillClimbing.Score> score,
      Settings settings,
      FitContext context) {
    requireFewColumns(rows);
    Schema schema = rows.schema();
    List<int[]> required = arcs(settings, REQUIRED, schema);
    List<int[]> forbidden = arcs(settings, FORBIDDEN, schema);
    if (required.stream()
        .anyMatch(arc -> forbidden.stream().anyMatch(other -> Arrays.equals(arc, other)))) {
      throw new InputException("an arc cannot be both required and forbidden");
    }
    Ancestry.order(schema.names(), EdgeLists.parents(required, schema.width()));
    int most = settings.get(PARENTS);
    Function<Table, HillClimbing> search =
        own -> new HillClimbing(own.width(), score.apply(own), most, required, forbidden);
    int[][] parents = search.apply(rows).climb(context.progress());
    List<int[]> arcs = arcs(parents);
    int resamples = settings.get(BOOTSTRAP);
    if (resamples == 0 || arcs.isEmpty()) {
      return new Found(parents);
    }
    double[] times = new double[arcs.size()];
    Randomness randomness = Randomness.of(context.seed()).branch("bootstrap");
    try (Progress.Task task = context.progress().begin("Bootstrap", resamples)) {
      for (int resample = 0; resample < resamples; resample++) {
        double[] u = randomness.branch(resample).uniforms(rows.rows());
        int[] drawn = Arrays.stream(u).mapToInt(x -> (int) (x * u.length)).toArray();
        int[][] own = search.apply(rows.selectRows(drawn)).climb(Progress.SILENT);
        for (int i = 0; i < times.length; i++) {
          int[] arc = arcs.get(i);
          times[i] +=
              Ints.contains(own[arc[1]], arc[0]) || Ints.contains(own[arc[0]], arc[1]) ? 1 : 0;
        }
        task.advance(1);
      }
    }
    Arrays.setAll(times, i -> times[i] / resamples);
    return new Found(parents, Named.of(STRENGTHS, Array.vector(times)));
  }

  /** The structure that a setting gives outright: {@code independent}, or a list of arcs. */
  public static Found given(Settings settings, Setting<String> structure, Schema schema) {
    refuseSettings(settings);
    boolean hasArcs = !settings.get(structure).equals("independent");
    List<int[]> arcs = hasArcs ? EdgeLists.parse(settings, structure, schema, "->") : List.of();
    return new Found(EdgeLists.parents(arcs, schema.width()));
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

  /** A model's arcs, child by child, with any strengths that its snapshot keeps. */
  public static List<Directed.Arc> named(int[][] parents, List<String> names, Snapshot snapshot) {
    List<int[]> arcs = arcs(parents);
    List<Directed.Arc> named = new ArrayList<>();
    for (int[] arc : arcs) {
      OptionalDouble strength =
          snapshot.arrays().has(STRENGTHS)
              ? OptionalDouble.of(
                  snapshot.array(STRENGTHS, Shape.of(arcs.size())).get(named.size()))
              : OptionalDouble.empty();
      named.add(new Directed.Arc(names.get(arc[0]), names.get(arc[1]), strength));
    }
    return named;
  }

  /** Child by child. Each is a parent and then its child. */
  private static List<int[]> arcs(int[][] parents) {
    return IntStream.range(0, parents.length)
        .boxed()
        .flatMap(child -> Arrays.stream(parents[child]).mapToObj(p -> new int[] {p, child}))
        .toList();
  }

  private static List<int[]> arcs(Settings settings, Setting<String> setting, Schema schema) {
    return settings.isAuto(setting) ? List.of() : EdgeLists.parse(settings, setting, schema, "->");
  }
}
