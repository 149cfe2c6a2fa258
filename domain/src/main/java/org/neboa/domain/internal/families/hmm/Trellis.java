package org.neboa.domain.internal.families.hmm;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hipparchus.util.MathArrays;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Sequences;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.internal.math.Vectors;

/**
 * The forward and backward recursions (Rabiner 1989), scaled at every row:
 *
 * <pre>
 * alpha_t ~ (alpha_(t-1) A) b(x_t),  beta_(t-1) ~ A (b(x_t) beta_t)
 * </pre>
 *
 * <p>The sequences lie end to end, and are cut into lanes that run side by side, a chunk of steps
 * to a call. So any lengths take the same programs. A lane first guesses what its neighbour will
 * hand it, and runs again from the true value until that makes no difference, which is soon, since
 * a chain forgets and a new sequence starts afresh. Tensors have a line for each state, since the
 * lanes are many more and fill the processor's vectors.
 */
final class Trellis {
  private static final int STEPS = 32;
  private static final int LEAST_LANE = 256;
  private static final int MOST_LANES = 64;
  private static final double SETTLED = 1e-13;

  /** Features are worked out again for each pass if they would be more than this many. */
  private static final double MOST_KEPT = Runtime.getRuntime().maxMemory() / 64.0;

  /** In nats below the likeliest state's emission. It keeps every scale above 0. */
  private static final double FLOOR = -600;

  private static final Named<Array> NO_WEIGHTS = Named.none();
  private static final String CARRIED = "carried";

  private final int lanes;
  private final int rows;
  private final Engine engine;

  /** For each chunk, the row at each step of each lane, or -1 past the last. */
  private final List<int[]> places;

  private final IntFunction<Named<Array>> chunks;

  Trellis(Table table, Emissions emissions, Engine engine) {
    List<int[]> all = Sequences.in(table);
    int[] stream = Ints.concat(all.toArray(int[][]::new));
    BitSet firsts = new BitSet();
    all.forEach(own -> firsts.set(own[0]));
    this.engine = engine;
    this.rows = table.rows();
    int width = 1;
    while (width < MOST_LANES
        && 4L * width * LEAST_LANE <= rows
        && 4L * width * STEPS * emissions.features <= 1 << 20) {
      width *= 4;
    }
    this.lanes = width;
    int count = (rows - 1) / (lanes * STEPS) + 1;
    this.places = Vectors.list(count, c -> placesOf(c, count, stream));
    IntFunction<Named<Array>> chunk =
        c -> {
          int[] own = places.get(c);
          return Named.of("features", emissions.features(table, own))
              .with("first", marked(own, row -> row >= 0 && firsts.get(row)))
              .with("fresh", marked(own, row -> row < 0 || firsts.get(row)));
        };
    this.chunks =
        (double) rows * emissions.features > MOST_KEPT ? chunk : Vectors.list(count, chunk)::get;
  }

  /**
   * For each row, alpha: its state given the rows up to it. With {@code likeliest}, the same for
   * the best path to each state.
   *
   * @param model its {@code start}, {@code transitions} and {@code theta}
   */
  double[][] filtered(Named<Array> model, boolean likeliest) {
    return byRow(sweep(new Forward(likeliest), model, chunks, 1), "alpha");
  }

  /** For each row, beta: in proportion to the later rows' density, given each state. */
  double[][] ahead(Named<Array> model) {
    return byRow(backward(model, false), "beta");
  }

  /**
   * The E-step: the expected {@code starts}, {@code pairs} and {@code sums}, and the {@code log}.
   */
  Named<Array> expected(Named<Array> model) {
    List<Named<Array>> parts = backward(model, true);
    return parts.get(0).mapNamed((name, like) -> Array.of(like.shape(), total(parts, name)));
  }

  private static double[] total(List<Named<Array>> parts, String name) {
    Stream<double[]> each = parts.stream().map(own -> own.get(name).toDoubles());
    return each.reduce(MathArrays::ebeAdd).orElseThrow();
  }

  private int[] placesOf(int chunk, int count, int[] stream) {
    int[] at = Vectors.ints(STEPS * lanes, i -> (i % lanes * count + chunk) * STEPS + i / lanes);
    return Vectors.ints(at.length, i -> at[i] < rows ? stream[at[i]] : -1);
  }

  /** A line with 1 for each of these rows that passes a test. */
  private static Array marked(int[] rows, IntPredicate test) {
    return Vectors.matrix(1, rows.length, (line, i) -> test.test(rows[i]) ? 1 : 0);
  }

  private List<Named<Array>> backward(Named<Array> model, boolean counts) {
    List<Named<Array>> forward = sweep(new Forward(false), model, chunks, 1);
    return sweep(new Backward(counts), model, c -> chunks.apply(c).with(forward.get(c)), -1);
  }

  /** After n passes the first n lanes are right, whether or not the chain forgets. */
  private List<Named<Array>> sweep(
      Step step, Named<Array> model, IntFunction<Named<Array>> inputs, int direction) {
    int K = model.get("start").shape().size();
    int count = places.size();
    Map<Integer, Named<Array>> done = new TreeMap<>();
    Array carried = Vectors.matrix(K, lanes, (k, lane) -> 1.0 / K);
    for (int pass = 0; pass < lanes; pass++) {
      for (int i = 0; i < count; i++) {
        int c = direction > 0 ? i : count - 1 - i;
        Named<Array> own =
            engine.run(NO_WEIGHTS, step, inputs.apply(c).with(model).with(CARRIED, carried));
        Named<Array> old = done.put(c, own);
        carried = own.get(CARRIED);
        if (old != null && agree(old.get(CARRIED), carried)) {
          return List.copyOf(done.values());
        }
      }
      Array ends = carried;
      int first = direction > 0 ? 0 : lanes - 1;
      carried =
          Vectors.matrix(
              K,
              lanes,
              (k, lane) -> lane == first ? 1.0 / K : ends.get(k * lanes + lane - direction));
    }
    return List.copyOf(done.values());
  }

  private static boolean agree(Array a, Array b) {
    return IntStream.range(0, a.shape().size())
        .allMatch(i -> Math.abs(a.get(i) - b.get(i)) <= SETTLED * a.get(i));
  }

  private double[][] byRow(List<Named<Array>> results, String name) {
    double[][] all = new double[rows][];
    for (int c = 0; c < places.size(); c++) {
      int[] own = places.get(c);
      Array found = results.get(c).get(name);
      for (int i : Vectors.where(own.length, k -> own[k] >= 0)) {
        all[own[i]] = Vectors.of(found.shape().extent(0), k -> found.get(k * own.length + i));
      }
    }
    return all;
  }

  private static Tensor at(Tensor all, int t) {
    return all.slice(1, t * all.extent(1) / STEPS, (t + 1) * all.extent(1) / STEPS);
  }

  private static Tensor start(Named<Tensor> in) {
    return in.get("start").reshape(in.get("start").extent(0), 1);
  }

  private record Forward(boolean likeliest) implements Step {
    @Override
    public Result apply(Named<Tensor> none, Named<Tensor> in) {
      Tensor A = in.get("transitions");
      Tensor logs = in.get("theta").matmul(in.get("features"), false, true);
      Tensor shift = logs.max(0);
      int K = A.extent(0);
      Tensor b = logs.minus(shift).maximum(logs.scalar(FLOOR)).exp();
      Tensor alpha = in.get(CARRIED);
      List<Tensor> alphas = new ArrayList<>();
      for (int t = 0; t < STEPS; t++) {
        Tensor moved =
            likeliest
                ? alpha.reshape(K, 1, alpha.extent(1)).times(A.reshape(K, K, 1)).max(0)
                : A.matmul(alpha, true, false);
        Tensor joint = at(in.get("fresh"), t).select(start(in), moved).times(at(b, t));
        alpha = joint.dividedBy(joint.sum(0));
        alphas.add(alpha);
      }
      return Result.of(CARRIED, alpha)
          .and("entering", in.get(CARRIED))
          .and("alpha", Tensor.concat(1, alphas))
          .and("b", b)
          .and("shift", shift.sum());
    }
  }

  private record Backward(boolean counts) implements Step {
    @Override
    public Result apply(Named<Tensor> none, Named<Tensor> in) {
      Tensor A = in.get("transitions");
      Tensor b = in.get("b");
      Tensor beta = in.get(CARRIED);
      List<Tensor> betas = new ArrayList<>();
      for (int t = STEPS - 1; t >= 0; t--) {
        betas.add(0, beta);
        Tensor moved = A.matmul(at(b, t).times(beta));
        beta =
            at(in.get("fresh"), t)
                .select(beta.scalar(1.0 / A.extent(0)), moved.dividedBy(moved.sum(0)));
      }
      if (!counts) {
        return Result.of(CARRIED, beta).and("beta", Tensor.concat(1, betas));
      }
      Tensor allButLast = in.get("alpha").slice(1, 0, b.extent(1) - beta.extent(1));
      Tensor before = Tensor.concat(1, List.of(in.get("entering"), allButLast));
      Tensor predicted = in.get("fresh").select(start(in), A.matmul(before, true, false));
      Tensor evidence = b.times(Tensor.concat(1, betas));
      Tensor ratio = evidence.dividedBy(predicted.times(evidence).sum(0));
      Tensor gamma = predicted.times(ratio);
      return Result.of(CARRIED, beta)
          .and("starts", gamma.times(in.get("first")).sum(1))
          .and(
              "pairs",
              before.times(in.get("fresh").complement()).matmul(ratio, false, true).times(A))
          .and("sums", gamma.matmul(in.get("features")))
          .and("log", predicted.times(b).sum(0).log().sum().plus(in.get("shift")));
    }
  }
}
