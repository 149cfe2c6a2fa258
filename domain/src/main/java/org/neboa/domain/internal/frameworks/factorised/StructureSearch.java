package org.neboa.domain.internal.frameworks.factorised;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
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
import org.neboa.domain.internal.rows.Refuse;

/** Finds a network's arcs, given or learned under constraints, and measures their strength. */
public final class StructureSearch {
  private static final String ARCS = "arcs such as a->b,b->c";
  private static final Setting<Integer> PARENTS =
      Setting.integer("parents", 1, 16, "the most parents that hill climbing gives a variable")
          .byDefault(6);
  private static final Setting<String> REQUIRED =
      Setting.text("required", ARCS, "arcs that hill climbing keeps; auto is none");
  private static final Setting<String> FORBIDDEN =
      Setting.text("forbidden", ARCS, "arcs that hill climbing never adds; auto is none");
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
  public interface Score {
    double of(int child, int[] parents);
  }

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

  /** The setting {@code structure} of a family that has these ways to find arcs. */
  public static Setting<String> setting(String ways) {
    return Setting.text("structure", ways + ", or " + ARCS, "the arcs, or how to learn them")
        .byDefault("hill-climbing");
  }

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
    Ancestry.order(schema.names(), parents(required, schema.width()));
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
    List<int[]> arcs = hasArcs ? parse(settings, structure, schema, "->") : List.of();
    return new Found(parents(arcs, schema.width()));
  }

  public static void requireFewColumns(Table rows) {
    String limit = "a structure is learned for at most " + MOST_COLUMNS + " columns";
    Refuse.when(rows.width() > MOST_COLUMNS, limit);
  }

  /** For a structure that is not searched for, where these settings would silently do nothing. */
  public static void refuseSettings(Settings settings) {
    Refuse.when(
        !settings.isAuto(REQUIRED) || !settings.isAuto(FORBIDDEN) || settings.get(BOOTSTRAP) > 0,
        "the settings required, forbidden and bootstrap need structure=hill-climbing");
  }

  /** A model's arcs, child by child, with any strengths that its snapshot keeps. */
  public static List<Directed.Arc> named(int[][] parents, List<String> names, Snapshot snapshot) {
    List<int[]> arcs = arcs(parents);
    Array saved =
        snapshot.arrays().has(STRENGTHS) ? snapshot.array(STRENGTHS, Shape.of(arcs.size())) : null;
    List<Directed.Arc> named = new ArrayList<>();
    for (int[] arc : arcs) {
      OptionalDouble strength =
          saved == null ? OptionalDouble.empty() : OptionalDouble.of(saved.get(named.size()));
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
    return settings.isAuto(setting) ? List.of() : parse(settings, setting, schema, "->");
  }

  /** A setting such as {@code a->b,b->c} or {@code a--b,b--c}, as pairs of columns, each once. */
  public static List<int[]> parse(
      Settings settings, Setting<String> setting, Schema schema, String link) {
    Set<List<Integer>> edges = new LinkedHashSet<>();
    for (String edge : settings.get(setting).split(",", -1)) {
      String[] ends = edge.split(link, -1);
      if (ends.length < 2) {
        throw setting.refusal(edge);
      }
      for (int i = 1; i < ends.length; i++) {
        int from = schema.indexOf(ends[i - 1].strip());
        int to = schema.indexOf(ends[i].strip());
        Refuse.when(from == to, "the edge " + Messages.quoted(edge) + " links a column to itself");
        edges.add(link.equals("->") || from < to ? List.of(from, to) : List.of(to, from));
      }
    }
    return edges.stream().map(Ints::toArray).toList();
  }

  /** Each variable's parents, in the order of the arcs. */
  public static int[][] parents(List<int[]> arcs, int variables) {
    int[][] parents = new int[variables][0];
    arcs.forEach(arc -> parents[arc[1]] = Ints.concat(parents[arc[1]], new int[] {arc[0]}));
    return parents;
  }

  /**
   * Adds, removes or reverses one arc at a time, taking the move that is best for a score. At a
   * local maximum it goes on for a while, leaving alone the pairs that it last changed (tabu
   * search), since arcs whose reversal changes nothing often stand in the way of a gain.
   */
  private static final class HillClimbing {
    private static final int PATIENCE = 100;

    private static final double NO_GAIN = 1e-6;

    private record Move(int from, int to, boolean reverses, double gain) {}

    private final Score score;
    private final int mostParents;
    private final int D;
    private final BitSet[] parents;

    /** By child and parent, the gain in score from adding that arc, or removing it if there. */
    private final double[][] gains;

    private final Map<List<Object>, Double> scores = new HashMap<>();
    private final int[][] lastMoved;

    /** The arcs that no move may change: the required, which are there, and the forbidden. */
    private final boolean[][] isFixed;

    HillClimbing(int D, Score score, int mostParents, List<int[]> required, List<int[]> forbidden) {
      this.score = score;
      this.mostParents = mostParents;
      this.D = D;
      this.parents = Stream.generate(BitSet::new).limit(D).toArray(BitSet[]::new);
      this.gains = new double[D][D];
      this.lastMoved = new int[D][D];
      this.isFixed = new boolean[D][D];
      required.forEach(arc -> parents[arc[1]].set(arc[0]));
      Iterables.concat(required, forbidden).forEach(arc -> isFixed[arc[1]][arc[0]] = true);
    }

    /** Each variable's parents, in ascending order. */
    int[][] climb(Progress progress) {
      int[][] best = parents();
      try (Progress.Task task = progress.begin("Climbing", (long) D * (mostParents + 1))) {
        for (int variable = 0; variable < D; variable++) {
          updateGains(variable);
          task.advance(1);
        }
        double sinceBest = 0;
        for (int step = 1, bestStep = 0; step - bestStep <= PATIENCE; step++) {
          Move next = bestMove(step, sinceBest);
          if (next == null) {
            break;
          }
          apply(next, step);
          sinceBest += next.gain();
          if (sinceBest > NO_GAIN) {
            sinceBest = 0;
            bestStep = step;
            best = parents();
            task.advance(1);
          }
        }
      }
      return best;
    }

    private int[][] parents() {
      return Arrays.stream(parents).map(own -> own.stream().toArray()).toArray(int[][]::new);
    }

    private @Nullable Move bestMove(int step, double sinceBest) {
      BitSet[] ancestors = new BitSet[D];
      IntStream.range(0, D).forEach(variable -> ancestors(variable, ancestors));
      Move best = null;
      for (int to = 0; to < D; to++) {
        for (int from = 0; from < D; from++) {
          int source = from;
          boolean exists = parents[to].get(from);
          boolean mayReverse = exists && gains[from][to] > 0;
          boolean reverses =
              mayReverse && parents[to].stream().noneMatch(other -> ancestors[other].get(source));
          double gain = gains[to][from] + (reverses ? gains[from][to] : 0);
          int last = lastMoved[to][from];
          boolean isRecent = last > 0 && step - last <= Math.min(PATIENCE / 2, D);
          boolean tabu = isRecent && sinceBest + gain <= NO_GAIN;
          boolean isAllowed = Double.isFinite(gain) && (exists || !ancestors[from].get(to));
          if (isAllowed && !tabu && (best == null || gain > best.gain() + NO_GAIN)) {
            best = new Move(from, to, reverses, gain);
          }
        }
      }
      return best;
    }

    private void apply(Move move, int step) {
      parents[move.to()].flip(move.from());
      updateGains(move.to());
      if (move.reverses()) {
        parents[move.from()].set(move.to());
        updateGains(move.from());
      }
      lastMoved[move.to()][move.from()] = step;
      lastMoved[move.from()][move.to()] = step;
    }

    private BitSet ancestors(int variable, BitSet[] known) {
      if (known[variable] == null) {
        BitSet all = (BitSet) parents[variable].clone();
        parents[variable].stream().forEach(parent -> all.or(ancestors(parent, known)));
        known[variable] = all;
      }
      return known[variable];
    }

    private void updateGains(int child) {
      double now = score(child, parents[child]);
      for (int other = 0; other < D; other++) {
        BitSet changed = (BitSet) parents[child].clone();
        changed.flip(other);
        // Required arcs may take a variable past the limits, and it then keeps just those.
        boolean isBarred = other == child || isFixed[child][other] || Double.isInfinite(now);
        gains[child][other] = isBarred ? Double.NEGATIVE_INFINITY : score(child, changed) - now;
      }
    }

    private double score(int child, BitSet given) {
      return given.cardinality() > mostParents
          ? Double.NEGATIVE_INFINITY
          : scores.computeIfAbsent(
              List.of(child, given.clone()), key -> score.of(child, given.stream().toArray()));
    }
  }
}
