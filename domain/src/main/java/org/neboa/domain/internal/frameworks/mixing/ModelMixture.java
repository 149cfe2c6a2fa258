package org.neboa.domain.internal.frameworks.mixing;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.neboa.api.Annealed;
import org.neboa.api.Autoregressive;
import org.neboa.api.Imputer;
import org.neboa.api.Interval;
import org.neboa.api.Kind;
import org.neboa.api.Model;
import org.neboa.api.Schema;
import org.neboa.api.Scores;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Shape;
import org.neboa.domain.internal.conditioning.Guesses;
import org.neboa.domain.internal.conditioning.Particles;
import org.neboa.domain.internal.math.CategoricalSampler;
import org.neboa.domain.internal.math.LogSpace;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Refuse;
import org.neboa.domain.internal.rows.RowGroups;

/** {@code f(x) = sum_k weights_k f_k(x)}, where the members f_k are models of the same columns. */
public class ModelMixture implements Model {
  /** The family name in the snapshot, whose children are the members. */
  public static final String NAME = "model-mixture";

  private static final String WEIGHTS = "weights";
  private static final int ITERATIONS = 500;

  /** Keeps every weight positive, so that a row is impossible only if every member says so. */
  private static final double PSEUDOCOUNT = 0.1;

  final List<Model> members;
  final double[] weights;
  private final Snapshot snapshot;

  private ModelMixture(List<Model> members, double[] weights) {
    this.members = List.copyOf(members);
    this.weights = weights.clone();
    Named<Array> arrays = Named.of(WEIGHTS, Array.vector(weights));
    List<Snapshot> children = members.stream().map(Model::snapshot).toList();
    Schema schema = members.get(0).schema();
    this.snapshot = new Snapshot(NAME, Settings.defaults(), schema, arrays, children);
  }

  public static Model of(List<Model> members, double[] weights) {
    Refuse.when(
        members.size() != weights.length
            || !Arrays.stream(weights).allMatch(weight -> weight > 0)
            || Math.abs(Arrays.stream(weights).sum() - 1) > 1e-9
            || members.stream().map(member -> member.schema().columns()).distinct().count() > 1,
        "a mixture's members need the same columns, and positive weights that sum to 1");
    // A fixed order or an energy model can fill blanks, but cannot sum them out.
    boolean allFill = members.stream().allMatch(Imputer.class::isInstance);
    boolean allSum =
        members.stream().noneMatch(own -> own instanceof Autoregressive || own instanceof Annealed);
    return allFill && allSum ? new Filling(members, weights) : new ModelMixture(members, weights);
  }

  public static Model restore(Snapshot snapshot, Function<Snapshot, Model> restoreChild) {
    List<Model> members = snapshot.children().stream().map(restoreChild).toList();
    return of(members, snapshot.array(WEIGHTS, Shape.of(snapshot.length(WEIGHTS))).toDoubles());
  }

  /** The weights under which some rows are likeliest, by EM. The problem is concave. */
  public static double[] weights(List<Scores> members) {
    int count = members.size();
    double[] weights = Vectors.filled(count, 1.0 / count);
    IntFunction<double[]> shares = row -> Particles.shares(logJoint(members, weights, row));
    List<double[]> relative = new ArrayList<>(Vectors.list(members.get(0).rows(), shares));
    relative.removeIf(own -> !(Arrays.stream(own).sum() > 0));
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
      double[] counts = Vectors.filled(count, PSEUDOCOUNT);
      for (double[] f : relative) {
        double total = 0;
        for (int k = 0; k < count; k++) {
          total += weights[k] * f[k];
        }
        for (int k = 0; k < count; k++) {
          counts[k] += weights[k] * f[k] / total;
        }
      }
      double all = Arrays.stream(counts).sum();
      Arrays.setAll(weights, k -> counts[k] / all);
    }
    return weights;
  }

  /** The mixture's scores, from its members' scores of the same rows. */
  public static Scores mixed(List<Scores> members, double[] weights) {
    double widest = members.stream().mapToDouble(own -> own.error().high()).max().orElseThrow();
    return new Scores(
            Vectors.of(members.get(0).rows(), row -> LogSpace.sum(logJoint(members, weights, row))),
            row -> members.stream().map(own -> own.kind(row)).reduce(Kind.EXACT, Kind::and),
            widest == 0 ? Interval.NONE : new Interval(-widest, widest))
        .withStdErrors(
            row -> members.stream().mapToDouble(own -> own.stdError(row)).max().orElseThrow());
  }

  @Override
  public Snapshot snapshot() {
    return snapshot;
  }

  @Override
  public Scores score(Table rows, Engine engine) {
    return mixed(scoreMembers(rows, engine), weights);
  }

  @Override
  public boolean canScore(Table rows, Engine engine) {
    return members.stream().allMatch(member -> member.canScore(rows, engine));
  }

  @Override
  public Table sample(int count, long seed, Engine engine) {
    BiFunction<Integer, Table, Table> sample =
        (k, own) -> members.get(k).sample(own.rows(), seedOf(seed, k), engine);
    return byMember(Table.blank(schema(), count), seed, row -> weights, sample);
  }

  final List<Scores> scoreMembers(Table rows, Engine engine) {
    return members.stream().map(member -> member.score(rows, engine)).toList();
  }

  /** Draws a member for each row, and lets it do the rest. */
  static Table byMember(
      Table rows, long seed, IntFunction<double[]> shares, BiFunction<Integer, Table, Table> work) {
    double[] u = Randomness.of(seed).branch("members").uniforms(rows.rows());
    int[] memberOfRow = new int[u.length];
    Arrays.setAll(memberOfRow, row -> new CategoricalSampler(shares.apply(row)).pick(u[row]));
    return RowGroups.map(rows, memberOfRow, work);
  }

  private static long seedOf(long seed, int member) {
    return Randomness.of(seed).branch("member").branch(member).asLong();
  }

  private static double[] logJoint(List<Scores> members, double[] weights, int row) {
    return Vectors.of(weights.length, k -> Math.log(weights[k]) + members.get(k).logDensity(row));
  }

  /** Fills from a member drawn in proportion to its weight and its density of the known cells. */
  private static final class Filling extends ModelMixture implements Imputer {
    private static final int DRAWS_PER_GUESS = 63;

    Filling(List<Model> members, double[] weights) {
      super(members, weights);
    }

    @Override
    public Table draw(Table given, long seed, Engine engine) {
      Table rows = given.alignedTo(schema());
      List<Scores> each = scoreMembers(rows, engine);
      BiFunction<Integer, Table, Table> draw =
          (k, own) -> ((Imputer) members.get(k)).draw(own, seedOf(seed, k), engine);
      return byMember(rows, seed, row -> Particles.shares(logJoint(each, weights, row)), draw);
    }

    @Override
    public boolean canFill(Table rows, Engine engine) {
      return canScore(rows, engine);
    }

    @Override
    public Table guess(Table rows, long seed, Engine engine) {
      return Guesses.byDrawing(this, rows, DRAWS_PER_GUESS, seed, engine);
    }
  }
}
