package org.neboa.domain.internal.inference.networks;

import static org.neboa.api.tensor.DType.FLOAT64;
import static org.neboa.api.tensor.DType.INT64;

import com.google.common.primitives.Doubles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.neboa.api.Progress;
import org.neboa.api.Setting;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;
import org.neboa.domain.internal.inference.chains.ChainSession;
import org.neboa.domain.internal.inference.chains.TemperedChains;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.RowGroups;

/**
 * Chains on the path {@code f_beta(x) ~ prod_c factor_c(x_c)^beta}, from uniform states. A sweep
 * takes the variables a colour at a time, so its work and memory grow with the edges alone.
 */
public final class NetworkChains implements TemperedChains {
  public static final Setting<Integer> LEVELS =
      Setting.integer("ais-levels", 1, 100_000_000, "levels between uniform states and the network")
          .byDefault(2000);
  public static final Setting<Integer> CHAINS =
      Setting.integer("ais-chains", 2, 100_000, "annealed chains").byDefault(100);
  public static final List<Setting<?>> ANNEALING = List.of(LEVELS, CHAINS);

  /** The logit of a state that a variable does not have. */
  static final double NO_STATE = -1e300;

  private final FactorTensors tensors;
  private final List<Block> blocks;
  private final boolean metropolis;
  private final Table given;
  private final ChainSession session;
  private final Randomness randomness;
  private final Step restart = this::restart;
  private final Step sweep = (state, in) -> moved(swept(state, in));
  private final Step level = this::level;
  private final Step states = (state, in) -> Step.Result.of("x", state.get("x").transpose());
  private final Step moveTo = (state, in) -> moved(in.get("x").transpose());
  private final Step product;
  private long moves;

  /** A chain for each row, clamped at its known cells: {@code free[V,C]} is 1 for the others. */
  public NetworkChains(
      FactorTensors tensors, Table rows, boolean metropolis, Randomness randomness, Engine engine) {
    this.tensors = tensors;
    this.blocks = tensors.colours().stream().map(Block::new).toList();
    this.metropolis = metropolis;
    this.given = rows;
    this.randomness = randomness;
    this.product =
        (state, in) ->
            tensors.product(state, state.get("x")).and("log-weights", state.get("log-weights"));
    int V = given.width();
    int C = given.rows();
    Array free = Vectors.matrix(V, C, (v, c) -> Double.isNaN(given.get(c, v)) ? 1 : 0);
    Array x = Vectors.matrix(V, C, (v, c) -> Double.isNaN(given.get(c, v)) ? 0 : given.get(c, v));
    Named<Array> start = tensors.tables.with("x", x).with("free", free);
    this.session = new ChainSession(start.with("log-weights", Array.vector(new double[C])), engine);
  }

  @Override
  public void restart() {
    run(restart, 0, 0);
  }

  /** Afterwards, a chain still in an impossible state is moved to a possible one near it. */
  @Override
  public void burnIn(int sweeps, Progress.Task task) {
    TemperedChains.super.burnIn(sweeps, task);
    double[] logs = tensors.hasZeros ? logPotentials() : new double[0];
    if (Arrays.stream(logs).allMatch(Double::isFinite)) {
      return;
    }
    FactorGraph graph = FactorGraph.of(tensors.network);
    Array now = states();
    int width = given.width();
    int[][] x = new int[logs.length][];
    // Chains that have the same evidence share what their searches learn.
    Constraints constraints = new Constraints(graph.given(given.row(0)));
    for (int chain = 0; chain < logs.length; chain++) {
      if (chain > 0 && !Arrays.equals(given.row(chain), given.row(chain - 1))) {
        constraints = new Constraints(graph.given(given.row(chain)));
      }
      int[] own = Arrays.stream(Vectors.row(now, chain)).mapToInt(state -> (int) state).toArray();
      x[chain] = constraints.near(own, randomness.branch("search").branch(chain)).orElse(own);
    }
    session.run(moveTo, Named.of("x", Vectors.matrix(x.length, width, (c, v) -> x[c][v])));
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
    IntStream blanks = RowGroups.blanks(given.row(0)).stream();
    return tensors.shift + blanks.mapToDouble(v -> Math.log(tensors.network.states(v))).sum();
  }

  @Override
  public void close() {
    session.close();
  }

  private void run(Step step, double from, double to) {
    Named<Double> scalars =
        Named.of("from", from).with("to", to).with("forbid-zeros", from == 1 ? 1.0 : 0.0);
    Named<Array> inputs = scalars.map(x -> Array.scalar(FLOAT64, x));
    session.move(step, inputs.with("seed", randomness.branch(moves++).seed()));
  }

  private Step.Result restart(Named<Tensor> state, Named<Tensor> in) {
    Tensor x = state.get("x");
    Array sizes = Vectors.column(x.extent(0), tensors.network::states);
    Tensor drawn = Block.anyStates(sizes, x.shape(), new Draws(in.get("seed")));
    return moved(state.get("free").select(drawn, x));
  }

  private static Step.Result moved(Tensor x) {
    return new Step.Result(Named.of("x", x), Named.none());
  }

  private Step.Result level(Named<Tensor> state, Named<Tensor> in) {
    Tensor gain =
        tensors.total(state.get("logs"), state.get("x")).times(in.get("to").minus(in.get("from")));
    Named<Tensor> weights = Named.of("log-weights", state.get("log-weights").plus(gain));
    return new Step.Result(Named.of("x", swept(state, in)).with(weights), Named.none());
  }

  private Tensor swept(Named<Tensor> state, Named<Tensor> in) {
    Tensor tables = tensors.tempered(state, in.get("to"), in.get("forbid-zeros"));
    Draws draws = new Draws(in.get("seed"));
    Tensor x = state.get("x");
    for (Block block : blocks) {
      x = block.updated(tables, x, state.get("free"), draws);
    }
    return x;
  }

  /**
   * U variables that are independent given the rest, and so can be drawn at once. The states of V
   * variables in C chains are {@code x[V,C]}.
   */
  private final class Block {
    private final Array variables;
    private final Array states;
    private final FactorTensors.Lookups others;
    private final Array owners;
    private final Array strides;

    Block(int[] members) {
      this.variables = Array.indices(members);
      this.states = Vectors.column(members.length, u -> tensors.network.states(members[u]));
      List<Potential> views = new ArrayList<>(List.of(Potential.ONE));
      IntStream.Builder owner = IntStream.builder().add(0);
      DoubleStream.Builder stride = DoubleStream.builder().add(0);
      for (int u = 0; u < members.length; u++) {
        for (int f : tensors.factorsOf.get(members[u])) {
          views.add(tensors.factors.get(f).without(members[u]));
          owner.add(u);
          stride.add(tensors.factors.get(f).stride(members[u]));
        }
      }
      this.others = FactorTensors.Lookups.of(views);
      this.owners = Array.indices(owner.build().toArray());
      this.strides = Array.of(Shape.of(views.size(), 1), stride.build().toArray());
    }

    /** This block's rows of a matrix that has a row for each variable. */
    private Tensor of(Tensor all) {
      return all.gather(Tensor.constant(variables));
    }

    /** The unnormalised log-probability of each state, as {@code [S,U,C]}. */
    Tensor logits(Tensor tables, Tensor x) {
      Tensor indices = others.indices(x);
      int U = variables.shape().size();
      double[] sizes = states.toDoubles();
      int most = (int) Doubles.max(sizes);
      List<Tensor> each = new ArrayList<>();
      for (int state : Vectors.range(most)) {
        IntToDoubleFunction step =
            i -> state < sizes[(int) owners.get(i)] ? state * strides.get(i) : 0;
        Tensor steps = Tensor.constant(Vectors.column(indices.extent(0), step));
        Tensor absent = Tensor.constant(Vectors.column(U, u -> state < sizes[u] ? 0 : NO_STATE));
        Tensor sums = sums(tables, state == 0 ? indices : indices.plus(steps));
        each.add(state < Doubles.min(sizes) ? sums : sums.plus(absent));
      }
      return Tensor.concat(0, each).reshape(most, U, x.extent(1));
    }

    /** A draw by logits, as {@code [U,C]}. */
    static Tensor draw(Tensor logits, Draws draws) {
      if (logits.extent(0) != 2) {
        return draws.categorical(logits, 0).cast(FLOAT64);
      }
      // Two states need one uniform and no logarithms.
      Tensor logOdds = logits.slice(0, 1, 2).minus(logits.slice(0, 0, 1));
      return draws.bits(logOdds).reshape(logits.shape().without(0));
    }

    /** For variables with so many states, as a column, any state with equal chance. */
    static Tensor anyStates(Array states, Shape shape, Draws draws) {
      return draws.uniform(FLOAT64, shape).times(Tensor.constant(states)).cast(INT64).cast(FLOAT64);
    }

    /** Proposes any state with equal chance, and accepts it by the ratio of the two potentials. */
    Tensor metropolis(Tensor tables, Tensor x, Draws draws) {
      Tensor now = of(x);
      Tensor proposed = anyStates(states, now.shape(), draws);
      Tensor indices = others.indices(x);
      UnaryOperator<Tensor> steps =
          own -> own.gather(Tensor.constant(owners)).times(Tensor.constant(strides));
      Tensor after = sums(tables, indices.plus(steps.apply(proposed)));
      Tensor before = sums(tables, indices.plus(steps.apply(now)));
      return now.plus(proposed.minus(now).times(draws.accepts(after.minus(before))));
    }

    /** The states x, with this block's variables drawn anew wherever {@code free[V,C]} is 1. */
    Tensor updated(Tensor tables, Tensor x, Tensor free, Draws draws) {
      Tensor own = metropolis ? metropolis(tables, x, draws) : draw(logits(tables, x), draws);
      Tensor change = own.minus(of(x)).times(of(free));
      return x.plus(change.scatterAdd(Tensor.constant(variables), x.extent(0)));
    }

    private Tensor sums(Tensor tables, Tensor indices) {
      return FactorTensors.at(tables, indices)
          .scatterAdd(Tensor.constant(owners), variables.shape().size());
    }
  }
}
