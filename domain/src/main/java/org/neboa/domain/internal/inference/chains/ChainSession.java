package org.neboa.domain.internal.inference.chains;

import java.util.ArrayList;
import java.util.List;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Session;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;

/**
 * The session that holds some chains. A backend with its own memory is slow to call, so there the
 * chains' moves wait until there are many, and are made in one call.
 */
public final class ChainSession implements AutoCloseable {
  private static final int MOVES_AT_ONCE = 16;

  private final Session session;
  private final int atOnce;
  private final List<Move> waiting = new ArrayList<>();

  private record Move(Step step, Named<Array> inputs) {}

  /** A step, so many times in turn. Each time's inputs have its number before their names. */
  private record Repeated(Step step, int times) implements Step {
    @Override
    public Result apply(Named<Tensor> state, Named<Tensor> inputs) {
      Named<Tensor> updates = Named.none();
      for (int time = 0; time < times; time++) {
        updates = step.apply(state.with(updates), inputs.under(time + "/")).updates();
      }
      return new Result(updates, Named.none());
    }
  }

  public ChainSession(Named<Array> state, Engine engine) {
    this.session = engine.open(state);
    this.atOnce = engine.backend().hasOwnMemory() ? MOVES_AT_ONCE : 1;
  }

  /** Runs a step that only updates the state, now or before the next {@link #run}. */
  public void move(Step step, Named<Array> inputs) {
    if (!waiting.isEmpty() && !waiting.get(0).step.equals(step)) {
      catchUp();
    }
    waiting.add(new Move(step, inputs));
    if (waiting.size() == atOnce) {
      Named<Array> all = Named.none();
      for (int time = 0; time < atOnce; time++) {
        all = all.with(waiting.get(time).inputs.prefixed(time + "/"));
      }
      waiting.clear();
      session.run(new Repeated(step, atOnce), all);
    }
  }

  public Named<Array> run(Step step, Named<Array> inputs) {
    catchUp();
    return session.run(step, inputs);
  }

  @Override
  public void close() {
    session.close();
  }

  /** One by one, since each number of moves would need a program of its own. */
  private void catchUp() {
    waiting.forEach(move -> session.run(move.step, move.inputs));
    waiting.clear();
  }
}
