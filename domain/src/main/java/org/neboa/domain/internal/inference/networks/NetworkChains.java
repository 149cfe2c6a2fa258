package org.neboa.domain.internal.inference.networks;

import static org.neboa.api.tensor.DType.FLOAT64;
import static org.neboa.api.tensor.DType.INT64;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.neboa.api.Progress;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Session;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;
import org.neboa.domain.internal.inference.chains.TemperedChains;
import org.neboa.domain.internal.inference.factors.Constraints;
import org.neboa.domain.internal.inference.factors.FactorGraph;
import org.neboa.domain.internal.rows.RowGroups;

/**
 * Chains on the path {@code f_beta(x) ~ prod_c factor_c(x_c)^beta}, from uniform states. A sweep
 * takes the variables a colour at a time, so its work and memory grow with the edges alone.
 */
public final class NetworkChains implements TemperedChains {
  private final FactorTensors tensors;
  private final List<GibbsBlock> blocks;
  private final boolean metropolis;
  private final Table given;
  private final Session session;
  private final Randomness randomness;
  private final Step restart = this::restart;
  private final Step sweep =
      (state, in) -> new Step.Result(Named.of("x", swept(state, in)), Named.none());
  private final Step level = this::level;
  private final Step states = (state, in) -> Step.Result.of("x", state.get("x").transpose());
  private final Step moveTo =
      (state, in) -> new Step.Result(Named.of("x", in.get("x").transpose()), Named.none());
  private final Step product;
  private long moves;

  /** A chain for each row, clamped at its known cells. */
  public NetworkChains(
      FactorTensors tensors,
      Table given,
      boolean metropolis,
      Randomness randomness,
      Engine engine) {
    this.tensors = tensors;
    this.blocks =
        tensors.colours().stream().map(colour -> new GibbsBlock(tensors, colour)).toList();
    this.metropolis = metropolis;
    this.given = given;
    this.randomness = randomness;
    this.product =
        (state, in) ->
            tensors.product(state, state.get("x")).and("log-weights", state.get("log-weights"));
    this.session =
        engine.open(
            tensors
                .tables
                .with(clamped(given))
                .with("log-weights", Array.zeros(FLOAT64, Shape.of(given.rows()))));
  }

  /**
   * The rows as {@code x[V,C]}, with 0 for a blank, and {@code free[V,C]}, which is 1 for a blank.
   */
  private static Named<Array> clamped(Table rows) {
    int chains = rows.rows();
    Shape shape = Shape.of(rows.width(), chains);
    double[] cells =
        IntStream.range(0, shape.size())
            .mapToDouble(cell -> rows.get(cell % chains, cell / chains))
            .toArray();
    return Named.of(
            "x", Array.of(shape, Arrays.stream(cells).map(x -> Double.isNaN(x) ? 0 : x).toArray()))
        .with(
            "free",
            Array.of(shape, Arrays.stream(cells).map(x -> Double.isNaN(x) ? 1 : 0).toArray()));
  }

  @Override
  public void restart() {
    run(restart, 0, 0);
  }

  /**
   * Afterwards, a chain that is still in an impossible state is moved to a possible one near it.
   */
  @Override
  public void burnIn(int sweeps, Progress.Task task) {
    TemperedChains.super.burnIn(sweeps, task);
    double[] logs = tensors.hasZeros ? logPotentials() : new double[0];
    if (Arrays.stream(logs).allMatch(Double::isFinite)) {
      return;
    }
    FactorGraph graph = FactorGraph.of(tensors.network);
    double[] x = states().toDoubles();
    int width = given.width();
    // Chains that have the same evidence share what their searches learn.
    Constraints constraints = new Constraints(graph.given(given.row(0)));
    for (int chain = 0; chain < logs.length; chain++) {
      if (chain > 0 && !Arrays.equals(given.row(chain), given.row(chain - 1))) {
        constraints = new Constraints(graph.given(given.row(chain)));
      }
      int[] own =
          Arrays.stream(x, chain * width, (chain + 1) * width).mapToInt(s -> (int) s).toArray();
      int[] possible = constraints.near(own, randomness.branch("search").branch(chain)).orElse(own);
      for (int variable = 0; variable < width; variable++) {
        x[chain * width + variable] = possible[variable];
      }
    }
    session.run(moveTo, Named.of("x", Array.of(Shape.of(logs.length, width), x)));
    IntStream.range(0, sweeps / 5).forEach(settling -> sweep(1));
  }

  /** At a beta of 1, no chain moves into a state of probability zero. */
  @Override
  public void sweep(double beta) {
    run(sweep, beta, beta);
  }

  @Override
  public void anneal(double from, double to) {
    run(level, from, to);
  }

  @Override
  public Array states() {
    return session.run(states, Named.none()).get("x");
  }

  /** The log of the product of the factors at each chain's state. */
  public double[] logPotentials() {
    return FactorTensors.logs(session.run(product, Named.none()));
  }

  /** A chain that ends in a state of probability zero has the weight 0. */
  @Override
  public Array logWeights() {
    Named<Array> read = session.run(product, Named.none());
    return Array.vector(FactorTensors.logs(read.with("log", read.get("log-weights"))));
  }

  /** For chains that all have the same blanks. */
  @Override
  public double baseLogZ() {
    return tensors.shift
        + RowGroups.blanks(given.row(0)).stream()
            .mapToDouble(variable -> Math.log(tensors.network.states(variable)))
            .sum();
  }

  @Override
  public void close() {
    session.close();
  }

  private void run(Step step, double from, double to) {
    Named<Double> scalars =
        Named.of("from", from).with("to", to).with("forbid-zeros", from == 1 ? 1.0 : 0.0);
    session.run(
        step,
        scalars.map(x -> Array.scalar(FLOAT64, x)).with("seed", randomness.branch(moves++).seed()));
  }

  private Step.Result restart(Named<Tensor> state, Named<Tensor> in) {
    Tensor x = state.get("x");
    Tensor counts =
        Tensor.constant(
            Array.of(
                Shape.of(x.extent(0), 1),
                IntStream.range(0, x.extent(0)).mapToDouble(tensors.network::states).toArray()));
    Tensor drawn =
        new Draws(in.get("seed"))
            .uniform(FLOAT64, x.shape())
            .times(counts)
            .cast(INT64)
            .cast(FLOAT64);
    return new Step.Result(Named.of("x", state.get("free").select(drawn, x)), Named.none());
  }

  private Step.Result level(Named<Tensor> state, Named<Tensor> in) {
    Tensor gain =
        tensors.total(state.get("logs"), state.get("x")).times(in.get("to").minus(in.get("from")));
    return new Step.Result(
        Named.of("x", swept(state, in)).with("log-weights", state.get("log-weights").plus(gain)),
        Named.none());
  }

  private Tensor swept(Named<Tensor> state, Named<Tensor> in) {
    Tensor tables = tensors.tempered(state, in.get("to"), in.get("forbid-zeros"));
    Draws draws = new Draws(in.get("seed"));
    Tensor x = state.get("x");
    for (GibbsBlock block : blocks) {
      x =
          block.put(
              x,
              metropolis
                  ? block.metropolis(tables, x, draws)
                  : GibbsBlock.draw(block.logits(tables, x), draws),
              state.get("free"));
    }
    return x;
  }
}
