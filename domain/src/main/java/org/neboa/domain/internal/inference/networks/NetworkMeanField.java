package org.neboa.domain.internal.inference.networks;

import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.neboa.api.Figure;
import org.neboa.api.Kind;
import org.neboa.api.Progress;
import org.neboa.api.Setting;
import org.neboa.api.network.Answer;
import org.neboa.api.network.Factor;
import org.neboa.api.network.Network;
import org.neboa.api.network.Query;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Session;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Gradients;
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

  /**
   * The entries of all factors of one arity: their indices in the tables and, for each position in
   * a scope, the row of q that each is multiplied by.
   */
  private record Group(Array indices, List<Array> rows) {}

  private final PendingQuery pending;
  private final FactorTensors tensors;
  private final int V;
  private final int S;
  private final List<Group> entries;
  private final Step update = this::update;
  private final Step bound = this::bound;

  NetworkMeanField(PendingQuery pending) {
    this.pending = pending;
    this.tensors = new FactorTensors(pending.network);
    this.V = pending.network.size();
    this.S = IntStream.range(0, V).map(pending.network::states).max().orElseThrow();
    List<Factor> factors = pending.network.factors();
    this.entries =
        FactorTensors.grouped(factors.stream().mapToInt(Factor::arity).toArray()).stream()
            .map(this::entries)
            .toList();
  }

  Answer run(Engine engine) {
    int starts = pending.settings.get(RESTARTS);
    int iterations = pending.settings.get(ITERATIONS);
    List<Array> colours = tensors.colours().stream().map(this::mask).toList();
    Named<Array> found = Named.none();
    try (Session session = engine.open(tensors.tables.with(start(starts)));
        Progress.Task task = pending.progress.begin("Mean field", ANNEALING_SWEEPS + iterations)) {
      double change = Double.POSITIVE_INFINITY;
      for (int sweep = 1; sweep <= ANNEALING_SWEEPS + iterations && change > CONVERGED; sweep++) {
        // Half of the starts are annealed, and the others go straight to their nearest optimum.
        double beta = Math.min(1, (double) sweep / ANNEALING_SWEEPS);
        Named<Array> temperature =
            Named.of(
                    "beta",
                    Array.vector(
                        IntStream.range(0, starts)
                            .mapToDouble(start -> start % 2 == 0 ? beta : 1)
                            .toArray()))
                .with("forbid-zeros", Array.scalar(FLOAT64, sweep > ANNEALING_SWEEPS ? 1 : 0));
        colours.forEach(colour -> session.run(update, temperature.with("colour", colour)));
        Named<Array> before = found;
        Named<Array> now = session.run(bound, Named.none());
        change =
            sweep <= ANNEALING_SWEEPS
                ? change
                : IntStream.range(0, S * V * starts)
                    .mapToDouble(i -> Math.abs(now.get("q").get(i) - before.get("q").get(i)))
                    .max()
                    .orElseThrow();
        found = now;
        task.advance(1);
      }
    }
    return answer(FactorTensors.logs(found), found.get("q"));
  }

  private Answer answer(double[] bounds, Array q) {
    int best = Vectors.argmax(bounds);
    pending.logZ(
        new Figure(bounds[best], Kind.LOWER_BOUND, OptionalDouble.empty(), Optional.empty()));
    if (Double.isInfinite(bounds[best])) {
      pending.warn(
          "Mean field found no way round the network's zeros, so its bound says nothing; the evidence may be impossible.");
    }
    if (pending.task == Query.Task.PR) {
      return pending.answer(Kind.LOWER_BOUND);
    }
    if (Double.isInfinite(bounds[best])) {
      throw pending.nothingPossible();
    }
    pending.marginals((variable, state) -> q.get((state * V + variable) * bounds.length + best));
    return pending.answer(Kind.APPROXIMATE);
  }

  /**
   * A random q, and logits that rule out the states which a variable lacks or which contradict the
   * evidence.
   */
  private Named<Array> start(int starts) {
    double[] ruledOut = new double[S * V];
    for (int row = 0; row < ruledOut.length; row++) {
      double given = pending.evidence.get(0, row % V);
      int state = row / V;
      ruledOut[row] =
          (Double.isNaN(given) ? state < pending.network.states(row % V) : state == given)
              ? 0
              : GibbsBlock.NO_STATE;
    }
    double[] q = pending.randomness.uniforms(Shape.of(S, V, starts).size());
    Arrays.setAll(q, i -> ruledOut[i / starts] == 0 ? q[i] : 0);
    double[] totals = new double[V * starts];
    IntStream.range(0, q.length).forEach(i -> totals[i % totals.length] += q[i]);
    Arrays.setAll(q, i -> q[i] / totals[i % totals.length]);
    return Named.of("q", Array.of(Shape.of(S * V, starts), q))
        .with("ruled-out", Array.of(Shape.of(S * V, 1), ruledOut));
  }

  private Step.Result update(Named<Tensor> state, Named<Tensor> in) {
    Tensor q = state.get("q");
    Tensor expected =
        expected(tensors.tempered(state, q.scalar(1), in.get("forbid-zeros")), q).sum();
    Tensor logits =
        Gradients.of(expected, Named.of("q", q))
            .get("q")
            .times(in.get("beta"))
            .plus(state.get("ruled-out"))
            .reshape(S, V * q.extent(1));
    Tensor best = logits.softmax(0).reshape(q.shape());
    // Tiny probabilities are rounded to 0, since any mass on a zero entry makes the bound minus
    // infinity.
    Tensor cleared = tensors.hasZeros ? best.times(best.greaterThan(q.scalar(1e-14))) : best;
    return new Step.Result(Named.of("q", in.get("colour").select(cleared, q)), Named.none());
  }

  private Step.Result bound(Named<Tensor> state, Named<Tensor> in) {
    Tensor q = state.get("q");
    Tensor entropy = q.times(q.maximum(q.scalar(Double.MIN_NORMAL)).log()).sum(0).negate();
    return Step.Result.of("log", expected(state.get("logs"), q).plus(entropy).plus(tensors.shift))
        .and("zeros", expected(state.get("zeros"), q.greaterThan(q.scalar(0))))
        .and("q", q);
  }

  /** For each start, the expected sum of the entries of some tables. */
  private Tensor expected(Tensor tables, Tensor q) {
    Tensor total = Tensor.filled(FLOAT64, Shape.of(q.extent(1)), 0);
    for (Group group : entries) {
      Tensor values =
          tables
              .gather(Tensor.constant(group.indices()))
              .reshape(group.indices().shape().size(), 1);
      total =
          total.plus(
              group.rows().stream()
                  .map(rows -> q.gather(Tensor.constant(rows)))
                  .reduce(values, Tensor::times)
                  .sum(0));
    }
    return total;
  }

  private Group entries(int[] factors) {
    Network network = pending.network;
    IntFunction<Array> rows =
        position ->
            Array.indices(
                Arrays.stream(factors)
                    .mapToObj(network.factors()::get)
                    .flatMapToInt(
                        factor -> {
                          int variable = factor.variable(position);
                          int stride = network.strides(factor)[position];
                          return IntStream.range(0, factor.size())
                              .map(
                                  entry ->
                                      entry / stride % network.states(variable) * V + variable);
                        })
                    .toArray());
    return new Group(
        Array.indices(
            Arrays.stream(factors)
                .flatMap(
                    f ->
                        IntStream.range(
                            tensors.base(f), tensors.base(f) + network.factors().get(f).size()))
                .toArray()),
        IntStream.range(0, network.factors().get(factors[0]).arity()).mapToObj(rows).toList());
  }

  private Array mask(int[] colour) {
    double[] mask = new double[S * V];
    Arrays.stream(colour)
        .forEach(
            variable -> IntStream.range(0, S).forEach(state -> mask[state * V + variable] = 1));
    return Array.of(Shape.of(S * V, 1), mask);
  }
}
