package org.neboa.domain.internal.frameworks.energy;

import static org.neboa.api.tensor.DType.FLOAT64;

import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;
import org.neboa.domain.internal.inference.chains.ChainSession;
import org.neboa.domain.internal.inference.chains.TemperedChains;

/**
 * Parallel block Gibbs chains on the path {@code f_beta(v, h) ~ exp(-beta E(v, h) + (1 - beta) base
 * . v)}, from independent units at {@code beta = 0} to the model at 1. Known cells stay clamped.
 */
public final class BlockGibbsChains implements TemperedChains {
  /** The array of the base's logits. Without it, the base is the model with hidden units off. */
  public static final String BASE = "base_logits";

  private static final String WEIGHTS = "weights/";

  private final BipartiteEnergy blocks;
  private final ChainSession session;
  private final DType type;
  private final Randomness randomness;
  private final Step restart = this::restart;
  private final Step sweep = (state, in) -> move(state, in, false);
  private final Step level = (state, in) -> move(state, in, true);
  private final Step read = this::read;
  private long moves;

  /** Chains at {@code start}, clamped where {@code given} is not blank. */
  BlockGibbsChains(
      BipartiteEnergy blocks,
      Named<Array> weights,
      Array start,
      Array given,
      Randomness randomness,
      Engine engine) {
    this.blocks = blocks;
    this.type = start.type();
    this.randomness = randomness;
    Array logWeights = Array.zeros(FLOAT64, Shape.of(start.shape().extent(0)));
    Named<Array> state = weights.map(array -> array.cast(type)).prefixed(WEIGHTS);
    boolean isFree = given.equals(blocks.blank(given.shape().extent(0), type));
    this.session =
        new ChainSession(
            (isFree ? state : state.with("given", given))
                .with("v", start)
                .with("log-weights", logWeights),
            engine);
  }

  @Override
  public void restart() {
    run(restart, 0, 0);
  }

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
    return session.run(read, Named.none()).get("v");
  }

  @Override
  public Array logWeights() {
    return session.run(read, Named.none()).get("log-weights");
  }

  @Override
  public double baseLogZ() {
    return session.run(read, Named.none()).get("base").get(0) + blocks.hidden() * Math.log(2);
  }

  @Override
  public void close() {
    session.close();
  }

  private void run(Step step, double from, double to) {
    Named<Array> betas =
        Named.of("from", Array.scalar(type, from)).with("to", Array.scalar(type, to));
    session.move(step, betas.with("seed", randomness.branch(moves++).seed()));
  }

  private Step.Result restart(Named<Tensor> state, Named<Tensor> in) {

    Tensor logits = base(state.under(WEIGHTS)).broadcastTo(state.get("v").shape());
    Tensor drawn = blocks.visibles().draw(logits, new Draws(in.get("seed")));
    return new Step.Result(clamped(state, drawn), Named.none());
  }

  private Step.Result move(Named<Tensor> state, Named<Tensor> in, boolean weighs) {

    Named<Tensor> p = state.under(WEIGHTS);
    Tensor v = state.get("v");
    Tensor from = in.get("from");
    Tensor to = in.get("to");
    Draws draws = new Draws(in.get("seed"));
    Tensor hidden = blocks.hiddenLogits(p, v);
    Tensor ofModel = blocks.visibleLogits(p, draws.bits(hidden.times(to)));
    Tensor visible = ofModel.times(to).plus(base(p).times(to.complement()));
    Tensor drawn = blocks.visibles().draw(visible, draws);
    Named<Tensor> updates = clamped(state, drawn);
    if (weighs) {
      Tensor linear =
          blocks.visibleEnergy(p, v).plus(v.times(base(p)).sum(1)).times(from.minus(to));
      Tensor ratio =
          hidden.times(to).softplus().minus(hidden.times(from).softplus()).sum(1).plus(linear);
      updates = updates.with("log-weights", state.get("log-weights").plus(ratio.cast(FLOAT64)));
    }
    return new Step.Result(updates, Named.none());
  }

  private Named<Tensor> clamped(Named<Tensor> state, Tensor drawn) {
    return Named.of(
        "v", state.has("given") ? blocks.visibles().fill(state.get("given"), drawn) : drawn);
  }

  private Step.Result read(Named<Tensor> state, Named<Tensor> in) {
    Tensor base = blocks.visibles().logPartition(base(state.under(WEIGHTS)).cast(FLOAT64)).sum();
    return Step.Result.of("v", state.get("v"))
        .and("log-weights", state.get("log-weights"))
        .and("base", base);
  }

  private Tensor base(Named<Tensor> p) {
    return p.has(BASE)
        ? p.get(BASE)
        : blocks.visibleLogits(p, Tensor.filled(type, Shape.of(1, blocks.hidden()), 0));
  }
}
