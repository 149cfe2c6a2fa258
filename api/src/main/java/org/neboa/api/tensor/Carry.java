package org.neboa.api.tensor;

import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Tensors that pass from step to step, such as a network's running sums. A step finds them among
 * its inputs, and its {@link Step.Result#updates} are their next values. The first step's updates
 * say what is carried. See {@link Engine#carrying}.
 */
public final class Carry {
  private static final String CARRIED = "carried/";
  private static final String WEIGHTS = "weights/";

  private final Session session;
  private final boolean isKept;
  private Named<Array> onHeap = Named.none();

  /** Carried tensors come and go as arrays. */
  private record Passing(Step step) implements Step {
    @Override
    public Result apply(Named<Tensor> weights, Named<Tensor> inputs) {
      Result own = step.apply(weights, inputs);
      return new Result(Named.none(), own.outputs().with(own.updates().prefixed(CARRIED)));
    }
  }

  /** Carried tensors are a session's state, beside its own copy of the weights. */
  private record Keeping(Step step) implements Step {
    @Override
    public Result apply(Named<Tensor> state, Named<Tensor> inputs) {
      Result own = step.apply(state.under(WEIGHTS), state.under(CARRIED).with(inputs));
      return new Result(own.updates().prefixed(CARRIED), own.outputs());
    }
  }

  private record Read(String name) implements Step {
    @Override
    public Result apply(Named<Tensor> weights, Named<Tensor> inputs) {
      return Result.of("value", inputs.get(name));
    }
  }

  private Carry(Session session, boolean isKept) {
    this.session = session;
    this.isKept = isKept;
  }

  static <T> T passed(Session shared, Step start, Named<Array> inputs, Function<Carry, T> work) {
    Carry carry = new Carry(shared, false);
    carry.run(start, inputs);
    return work.apply(carry);
  }

  static <T> T kept(
      Session shared,
      Supplier<Named<Array>> weights,
      Step start,
      Named<Array> inputs,
      Function<Carry, T> work) {
    return shared.lending(
        new Passing(start),
        inputs,
        outputs -> weights.get().prefixed(WEIGHTS).with(outputs.under(CARRIED).prefixed(CARRIED)),
        own -> {
          Carry carry = new Carry(own, true);
          carry.run(start, inputs);
          return work.apply(carry);
        });
  }

  /** What is now carried under a name. */
  public Array get(String name) {
    return run(new Read(name), Named.none()).get("value");
  }

  /** Runs a step, and gives its outputs. */
  public Named<Array> run(Step step, Named<Array> inputs) {
    if (isKept) {
      return session.run(new Keeping(step), inputs);
    }
    Named<Array> outputs = session.run(new Passing(step), onHeap.with(inputs));
    onHeap = onHeap.with(outputs.under(CARRIED));
    return outputs.only(name -> !name.startsWith(CARRIED));
  }
}
