package org.neboa.domain.internal.inference.networks;

import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.hipparchus.util.MathArrays;
import org.neboa.api.Figure;
import org.neboa.api.Kind;
import org.neboa.api.Progress;
import org.neboa.api.Setting;
import org.neboa.api.network.Answer;
import org.neboa.api.network.Query;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Session;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.internal.math.MatrixEntries;
import org.neboa.domain.internal.math.Vectors;

/**
 * The product of independent distributions q that maximises a lower bound of log Z,
 *
 * <pre>
 * sum_c E_q[log factor_c] + sum_i H(q_i)
 * </pre>
 *
 * <p>The first sum is linear in each q_i, so the best q_i is the softmax of its gradient. Several
 * starts are annealed side by side, as {@code q[S,V,starts]}, and the best is kept.
 */
final class NetworkMeanField {
  private static final Setting<Integer> ITERATIONS =
      Setting.integer("iterations", 1, 1_000_000, "most sweeps after the annealing").byDefault(200);
  private static final Setting<Integer> RESTARTS =
      Setting.integer("restarts", 1, 10_000, "starts, of which the best is kept").byDefault(8);
  static final List<Setting<?>> SETTINGS = List.of(ITERATIONS, RESTARTS);

  private static final int ANNEALING_SWEEPS = 20;
  private static final double CONVERGED = 1e-9;

  private final InferenceJob job;
  private final FactorTensors tensors;
  private final int V;
  private final int S;
  private final FactorTensors.Entries entries;
  private final Step moveTo = (state, in) -> new Step.Result(in, Named.none());
  private final Step update = this::update;
  private final Step bound = this::bound;

  NetworkMeanField(InferenceJob job) {
    this.job = job;
    this.tensors = new FactorTensors(job.network);
    this.V = job.network.size();
    this.S = job.mostStates();
    this.entries = tensors.new Entries(V, (f, i) -> tensors.factors.get(f).scope()[i]);
  }

  Answer run(Engine engine) {
    int starts = job.settings.get(RESTARTS);
    int iterations = job.settings.get(ITERATIONS);
    Function<int[], Array> mask =
        colour -> Vectors.column(S * V, row -> Arrays.binarySearch(colour, row % V) >= 0 ? 1 : 0);
    List<Array> colours = tensors.colours().stream().map(mask).toList();
    Named<Array> found = Named.none();
    try (Session session = engine.open(tensors.tables.with(start(starts)));
        Progress.Task task = job.progress.begin("Mean field", ANNEALING_SWEEPS + iterations)) {
      double change = Double.POSITIVE_INFINITY;
      for (int sweep = 1; sweep <= ANNEALING_SWEEPS + iterations && change > CONVERGED; sweep++) {
        if (sweep == ANNEALING_SWEEPS + 1 && tensors.hasZeros) {
          session.run(moveTo, Named.of("q", possible(found.get("q"), starts)));
        }
        // Half of the starts are annealed, and the others go straight to their nearest optimum.
        double beta = Math.min(1, (double) sweep / ANNEALING_SWEEPS);
        Array betas = Array.vector(Vectors.of(starts, start -> start % 2 == 0 ? beta : 1));
        Array forbids = Array.scalar(FLOAT64, sweep > ANNEALING_SWEEPS ? 1 : 0);
        Named<Array> temperature = Named.of("beta", betas).with("forbid-zeros", forbids);
        colours.forEach(colour -> session.run(update, temperature.with("colour", colour)));
        Named<Array> now = session.run(bound, Named.none());
        if (sweep > ANNEALING_SWEEPS) {
          change = MathArrays.distanceInf(now.get("q").toDoubles(), found.get("q").toDoubles());
        }
        found = now;
        task.advance(1);
      }
    }
    return answer(FactorTensors.logs(found), found.get("q"));
  }

  private Answer answer(double[] bounds, Array q) {
    int best = Vectors.argmax(bounds);
    job.logZ(Figure.of(bounds[best], Kind.LOWER_BOUND));
    if (Double.isInfinite(bounds[best])) {
      job.warn(
          "Mean field found no way round the network's zeros, so its bound says nothing; the evidence may be impossible.");
    }
    if (job.task == Query.Task.PR) {
      return job.answer(Kind.LOWER_BOUND);
    }
    if (Double.isInfinite(bounds[best])) {
      throw job.nothingPossible();
    }
    job.marginals((variable, state) -> q.get((state * V + variable) * bounds.length + best));
    return job.answer(Kind.APPROXIMATE);
  }

  /** Each start becomes certain of a possible joint state near its likeliest one. */
  private Array possible(Array q, int starts) {
    Constraints constraints = new Constraints(job.whole);
    int[][] states = new int[starts][];
    for (int start : Vectors.range(starts)) {
      MatrixEntries p = (variable, state) -> q.get((state * V + variable) * starts + start);
      int[] wanted = Vectors.ints(V, i -> Vectors.argmax(Vectors.of(S, state -> p.at(i, state))));
      states[start] = constraints.near(wanted, job.randomness.branch(start)).orElse(wanted);
    }
    return Vectors.matrix(S * V, starts, (row, start) -> states[start][row % V] == row / V ? 1 : 0);
  }

  /** A random q over the states that are not ruled out. */
  private Named<Array> start(int starts) {
    Array ruledOut = job.ruledOut();
    double[] q = job.randomness.uniforms(Shape.of(S, V, starts).size());
    Arrays.setAll(q, i -> ruledOut.get(i / starts) == 0 ? q[i] : 0);
    double[] totals = new double[V * starts];
    IntStream.range(0, q.length).forEach(i -> totals[i % totals.length] += q[i]);
    Arrays.setAll(q, i -> q[i] / totals[i % totals.length]);
    return Named.of("q", Array.of(Shape.of(S * V, starts), q)).with("ruled-out", ruledOut);
  }

  private Step.Result update(Named<Tensor> state, Named<Tensor> in) {
    Tensor q = state.get("q");
    Tensor logits = entries.gradient(state.get("logs"), q).times(in.get("beta"));
    if (tensors.hasZeros) {
      // Any mass on a zero makes the bound minus infinity, so a state that meets one gets none.
      Tensor meets = entries.gradient(state.get("zeros"), q.greaterThan(q.scalar(0)));
      logits = logits.minus(meets.times(in.get("forbid-zeros").times(tensors.zeroPenalty)));
    }
    Tensor allowed = logits.plus(state.get("ruled-out"));
    Tensor best = allowed.reshape(S, V * q.extent(1)).softmax(0).reshape(q.shape());
    // A state of tiny probability would still rule out its neighbours' states.
    Tensor cleared = tensors.hasZeros ? best.times(best.greaterThan(q.scalar(1e-14))) : best;
    return new Step.Result(Named.of("q", in.get("colour").select(cleared, q)), Named.none());
  }

  private Step.Result bound(Named<Tensor> state, Named<Tensor> in) {
    Tensor q = state.get("q");
    Tensor entropy = q.times(q.maximum(q.scalar(Double.MIN_NORMAL)).log()).sum(0).negate();
    Tensor log = entries.expected(state.get("logs"), q).plus(entropy).plus(tensors.shift);
    Tensor zeros = entries.expected(state.get("zeros"), q.greaterThan(q.scalar(0)));
    return Step.Result.of("log", log).and("zeros", zeros).and("q", q);
  }
}
