package org.neboa.domain.internal.inference.networks;

import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.neboa.api.Figure;
import org.neboa.api.Kind;
import org.neboa.api.Progress;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.network.Answer;
import org.neboa.api.network.Factor;
import org.neboa.api.network.Network;
import org.neboa.api.network.Query;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Session;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.internal.math.MatrixEntries;
import org.neboa.domain.internal.math.Vectors;

/**
 * Damped belief propagation (Pearl 1988), with the Bethe estimate (Yedidia et al. 2005). Along each
 * edge between a factor c and a variable i pass
 *
 * <pre>
 * n_ic(x_i) ~ prod_(d != c) m_di(x_i)
 * m_ci(x_i) ~ sum_(x_c given x_i) factor_c(x_c) prod_(j != i) n_jc(x_j)
 * log Z     = sum_c log Z_c + sum_i log Z_i - sum_ci log Z_ci
 * </pre>
 *
 * <p>where Z_c sums a factor times its n, Z_i the product of a variable's m, and Z_ci the product
 * of an edge's two messages. The messages are {@code [S,E]}, for S states and E edges.
 */
final class LoopyPropagation {
  private static final Setting<Integer> ITERATIONS =
      Setting.integer("iterations", 1, 1_000_000, "most updates of all the messages")
          .byDefault(500);
  private static final Setting<Double> DAMPING =
      Setting.real(
              "damping",
              x -> x >= 0 && x < 1,
              "from 0 to below 1",
              "the share of its old value that a message keeps")
          .byDefault(0.5);
  private static final Setting<Double> TOLERANCE =
      Setting.nonNegative("tolerance", "it has converged when no message would change by more")
          .byDefault(1e-7);
  static final List<Setting<?>> SETTINGS = List.of(ITERATIONS, DAMPING, TOLERANCE);

  /** No message is below this, so that one can be divided out of a belief again. */
  private static final double FLOOR = 1e-200;

  private final InferenceJob job;
  private final FactorTensors tensors;
  private final FactorTensors.Entries entries;
  private final int S;
  private final int V;
  private final int E;

  /** For each row of the messages, the row of its variable's state. */
  private final Array owners;

  /** For each edge, 1 over its factor's arity. */
  private final Array shares;

  private final Step update = this::update;
  private int iterations;

  LoopyPropagation(InferenceJob job) {
    this.job = job;
    // A uniform factor changes nothing, and gives a network of no factors an edge.
    List<Factor> factors = new ArrayList<>(job.network.factors());
    factors.add(Factor.ofLogs(new int[] {0}, new double[job.network.states(0)]));
    this.tensors = new FactorTensors(new Network(job.network.variables(), factors, false));
    int[] variables = factors.stream().flatMapToInt(f -> Arrays.stream(f.scope())).toArray();
    int[] firstEdge = Vectors.starts(factors.size(), f -> factors.get(f).arity());
    this.S = job.mostStates();
    this.V = job.network.size();
    this.E = variables.length;
    this.entries = tensors.new Entries(E, (f, position) -> firstEdge[f] + position);
    this.owners = Array.indices(Vectors.ints(S * E, row -> row / E * V + variables[row % E]));
    Stream<double[]> each = factors.stream().map(f -> Vectors.filled(f.arity(), 1.0 / f.arity()));
    this.shares = Array.vector(each.flatMapToDouble(Arrays::stream).toArray());
  }

  Answer run(Engine engine) {
    Named<Array> found = propagate(job.settings, () -> !job.progress.wantsToStop(), engine);
    double change = found.get("change").get(0);
    boolean hasConverged = change <= job.settings.get(TOLERANCE);
    job.diagnostic("converged", hasConverged ? 1 : 0);
    job.diagnostic("iterations", iterations);
    job.diagnostic("largest_change", change);
    if (!hasConverged) {
      job.warn(
          "The messages did not converge, so the answer may be far off; raise damping and iterations, or try the method auto.");
    }
    job.logZ(Figure.of(found.get("log-z").get(0), Kind.APPROXIMATE));
    if (job.task == Query.Task.MAR) {
      job.marginals((variable, state) -> found.get("beliefs").get(state * V + variable));
    }
    return job.answer(Kind.APPROXIMATE);
  }

  /** Each variable's beliefs, with the usual settings, if they nearly settle in time. */
  Optional<MatrixEntries> converged(Deadline deadline, Engine engine) {
    Named<Array> found = propagate(Settings.defaults(), deadline::isAhead, engine);
    MatrixEntries beliefs = (variable, state) -> found.get("beliefs").get(state * V + variable);
    return found.get("change").get(0) < 1e-3 ? Optional.of(beliefs) : Optional.empty();
  }

  private Named<Array> propagate(Settings settings, BooleanSupplier goOn, Engine engine) {
    Array uniform = Vectors.matrix(S, E, (state, edge) -> 1.0 / S);
    Named<Array> damping = Named.of("damping", Array.scalar(FLOAT64, settings.get(DAMPING)));
    try (Session session =
            engine.open(tensors.tables.with("m", uniform).with("ruled-out", job.ruledOut()));
        Progress.Task task = job.progress.begin("Propagating", settings.get(ITERATIONS))) {
      Named<Array> found;
      do {
        found = session.run(update, damping);
        task.advance(1);
      } while (++iterations < settings.get(ITERATIONS)
          && found.get("change").get(0) > settings.get(TOLERANCE)
          && goOn.getAsBoolean());
      return found;
    }
  }

  private Step.Result update(Named<Tensor> state, Named<Tensor> in) {
    Tensor m = state.get("m");
    Tensor owner = Tensor.constant(owners);
    Tensor logM = m.log().reshape(S * E, 1);
    Tensor logBeliefs = logM.scatterAdd(owner, S * V).plus(state.get("ruled-out"));
    Tensor n = logBeliefs.gather(owner).minus(logM).reshape(S, E).softmax(0);
    Tensor potentials = state.get("logs").exp().times(state.get("zeros").complement());
    Tensor sums =
        entries.gradient(potentials, n.reshape(S * E, 1)).reshape(S, E).maximum(m.scalar(FLOOR));
    Tensor step = sums.dividedBy(sums.sum(0)).minus(m);
    Tensor ofFactors = n.times(sums).sum(0).log().times(Tensor.constant(shares)).sum();
    Tensor ofVariables = logBeliefs.reshape(S, V).logSumExp(0).sum();
    Tensor ofEdges = n.times(m).sum(0).log().sum();
    Tensor logZ = ofFactors.plus(ofVariables).minus(ofEdges).plus(tensors.shift);
    Tensor next = m.plus(step.times(in.get("damping").complement())).maximum(m.scalar(FLOOR));
    Tensor change = step.maximum(step.negate()).reshape(S * E).max(0);
    Named<Tensor> found = Named.of("beliefs", logBeliefs.reshape(S, V).softmax(0));
    return new Step.Result(Named.of("m", next), found.with("log-z", logZ).with("change", change));
  }
}
