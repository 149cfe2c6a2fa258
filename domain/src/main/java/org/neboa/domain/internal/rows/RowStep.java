package org.neboa.domain.internal.rows;

import java.util.function.BiFunction;
import java.util.function.Function;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Session;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;

/** A step from a batch of rows to one tensor, whose first axis is the rows. */
public record RowStep(BiFunction<Named<Tensor>, Named<Tensor>, Tensor> result) implements Step {
  /** Computes that tensor with random numbers. */
  public interface Drawing {
    Tensor of(Named<Tensor> p, Tensor rows, Draws draws);
  }

  /** From the weights and the rows. */
  public static RowStep of(BiFunction<Named<Tensor>, Tensor, Tensor> result) {
    return new RowStep((p, in) -> result.apply(p, in.get("rows")));
  }

  public static RowStep drawing(Drawing result) {
    return new RowStep((p, in) -> result.of(p, in.get("rows"), new Draws(in.get("seed"))));
  }

  @Override
  public Result apply(Named<Tensor> p, Named<Tensor> in) {
    return Result.of("result", result.apply(p, in));
  }

  /** Its work for {@link Batches}. */
  public Function<Batches.Batch, Array> with(Named<Array> weights, Engine engine) {
    return batch -> engine.run(weights, this, Named.of("rows", batch.rows())).get("result");
  }

  /** The same for a step that draws. Each batch has random numbers of its own. */
  public Function<Batches.Batch, Array> with(Named<Array> weights, long seed, Engine engine) {
    Randomness randomness = Randomness.of(seed).branch("sample");
    return batch -> {
      Named<Array> inputs =
          Named.of("rows", batch.rows()).with("seed", randomness.branch(batch.index()).seed());
      return engine.run(weights, this, inputs).get("result");
    };
  }

  /** The same, for weights that the engine should not keep. */
  public Function<Batches.Batch, Array> in(Session session) {
    return batch -> session.run(this, Named.of("rows", batch.rows())).get("result");
  }
}
