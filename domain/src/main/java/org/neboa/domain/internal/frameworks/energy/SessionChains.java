package org.neboa.domain.internal.frameworks.energy;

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

/** Tempered chains of an energy model, whose state stays in a backend. Its visible units are x0. */
abstract class SessionChains implements TemperedChains {
  static final String WEIGHTS = "weights/";
  static final String VISIBLE = "x0";

  private static final String LOG_WEIGHTS = "log-weights";

  final DType type;

  private final ChainSession session;
  private final Randomness randomness;
  private final Step restart =
      (state, in) ->
          new Step.Result(
              restarted(state.under(WEIGHTS), state, new Draws(in.get("seed"))), Named.none());
  private final Step sweep = (state, in) -> move(state, in, false);
  private final Step level = (state, in) -> move(state, in, true);
  private final Step read =
      (state, in) ->
          Step.Result.of(VISIBLE, state.get(VISIBLE))
              .and(LOG_WEIGHTS, state.get(LOG_WEIGHTS))
              .and("base", baseLogZ(state.under(WEIGHTS), state));

  private long moves;

  SessionChains(Named<Array> state, Named<Array> weights, Randomness randomness, Engine engine) {
    this.type = state.get(VISIBLE).type();
    this.randomness = randomness;
    Array logWeights = Array.zeros(DType.FLOAT64, Shape.of(state.get(VISIBLE).shape().extent(0)));
    Named<Array> all = weights.map(array -> array.cast(type)).prefixed(WEIGHTS).with(state);
    this.session = new ChainSession(all.with(LOG_WEIGHTS, logWeights), engine);
  }

  /** The state after a draw from the base. */
  abstract Named<Tensor> restarted(Named<Tensor> p, Named<Tensor> state, Draws draws);

  abstract Named<Tensor> swept(Named<Tensor> p, Named<Tensor> state, Tensor beta, Draws draws);

  /** {@code log f_to(x) - log f_from(x)}, unnormalised. */
  abstract Tensor logRatio(Named<Tensor> p, Named<Tensor> state, Tensor from, Tensor to);

  /** In float64. */
  abstract Tensor baseLogZ(Named<Tensor> p, Named<Tensor> state);

  @Override
  public final void restart() {
    run(restart, 0, 0);
  }

  @Override
  public final void sweep(double beta) {
    run(sweep, beta, beta);
  }

  @Override
  public final void anneal(double from, double to) {
    run(level, from, to);
  }

  @Override
  public final Array states() {
    return session.run(read, Named.none()).get(VISIBLE);
  }

  @Override
  public final Array logWeights() {
    return session.run(read, Named.none()).get(LOG_WEIGHTS);
  }

  @Override
  public final double baseLogZ() {
    return session.run(read, Named.none()).get("base").get(0);
  }

  @Override
  public final void close() {
    session.close();
  }

  final void run(Step step, double from, double to) {
    Named<Array> betas =
        Named.of("from", Array.scalar(type, from)).with("to", Array.scalar(type, to));
    session.move(step, betas.with("seed", randomness.branch(moves++).seed()));
  }

  private Step.Result move(Named<Tensor> state, Named<Tensor> in, boolean weighs) {
    Named<Tensor> p = state.under(WEIGHTS);
    Named<Tensor> updates = swept(p, state, in.get("to"), new Draws(in.get("seed")));
    if (weighs) {
      Tensor ratio = logRatio(p, state, in.get("from"), in.get("to")).cast(DType.FLOAT64);
      updates = updates.with(LOG_WEIGHTS, state.get(LOG_WEIGHTS).plus(ratio));
    }
    return new Step.Result(updates, Named.none());
  }
}
