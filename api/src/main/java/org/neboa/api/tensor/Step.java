package org.neboa.api.tensor;

/**
 * A pure function from state and inputs to new state and outputs. It is called once for each set of
 * input shapes, and what it records is compiled and run many times. Programs are cached by the
 * step's identity, so keep a step in a field rather than making it anew for each run.
 */
@FunctionalInterface
public interface Step {
  Result apply(Named<Tensor> state, Named<Tensor> inputs);

  /** What a step computes. State that {@code updates} does not name stays as it was. */
  record Result(Named<Tensor> updates, Named<Tensor> outputs) {
    /** One output, and no change of state. */
    public static Result of(String name, Tensor output) {
      return new Result(Named.none(), Named.of(name, output));
    }

    /** Adds an output. */
    public Result and(String name, Tensor output) {
      return new Result(updates, outputs.with(name, output));
    }
  }
}
