package org.neboa.domain.internal.frameworks.neural;

import java.util.Arrays;
import java.util.function.UnaryOperator;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Session;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Bernoulli;
import org.neboa.domain.Draws;
import org.neboa.domain.Sweep;
import org.neboa.domain.internal.rows.ShapeCheck;

/** Runs a {@link Sweep} over a batch of rows, drawing its blank cells and keeping the others. */
public final class BitSampler {
  private static final String CARRIED = "carried/";
  private static final String WEIGHTS = "weights/";

  /** The filled rows, and what the sweep carried out of the last position. */
  public record Walked(Array bits, Named<Array> carried) {}

  private final Sweep sweep;

  private final Step start = this::start;
  private final Step next = this::next;
  private final Step nextInSession = this::nextInSession;

  public BitSampler(Sweep sweep) {
    this.sweep = sweep;
  }

  /** The rows, filled by a whole sweep. */
  public Array draw(Named<Array> p, Array rows, int[] order, Randomness random, Engine engine) {
    if (!sweep.carriesMuch()) {
      return walk(p, start, rows, order, random, engine).bits();
    }
    Named<Array> first = engine.run(p, start, Named.of("rows", rows)).prefixed(CARRIED);
    Named<Array> weights = p.map(array -> array.cast(rows.type())).prefixed(WEIGHTS);
    try (Session session = engine.open(weights.with(first))) {
      return walk(Named.none(), rows, order, random, in -> session.run(nextInSession, in)).bits();
    }
  }

  /** Visits the columns in an order, from what {@code start} makes of the input {@code rows}. */
  public Walked walk(
      Named<Array> p, Step start, Array rows, int[] order, Randomness randomness, Engine engine) {
    Named<Array> first = engine.run(p, start, Named.of("rows", rows));
    return walk(first, rows, order, randomness, in -> engine.run(p, next, in));
  }

  private Walked walk(
      Named<Array> first,
      Array rows,
      int[] positions,
      Randomness randomness,
      UnaryOperator<Named<Array>> runBlock) {
    int count = rows.shape().extent(0);
    int columns = positions.length;
    int blocks = (columns - 1) / sweep.longestBlock() + 1;
    int longest = (columns - 1) / blocks + 1;
    float[] cells = rows.toFloats();
    Named<Array> carried = first;
    for (int from = 0; from < columns; from += longest) {
      int[] block = Arrays.copyOfRange(positions, from, Math.min(columns, from + longest));
      float[] given = new float[count * block.length];
      for (int row = 0; row < count; row++) {
        for (int k = 0; k < block.length; k++) {
          given[row * block.length + k] = cells[row * columns + block[k]];
        }
      }
      Named<Array> inputs =
          Named.of("given", Array.of(Shape.of(count, block.length), given).cast(rows.type()))
              .with("positions", Array.indices(block))
              .with("seed", randomness.branch(from).seed());
      Named<Array> outputs = runBlock.apply(carried.prefixed(CARRIED).with(inputs));
      carried = outputs.under(CARRIED);
      float[] bits = outputs.get("bits").toFloats();
      for (int row = 0; row < count; row++) {
        for (int k = 0; k < block.length; k++) {
          cells[row * columns + block[k]] = bits[row * block.length + k];
        }
      }
    }
    return new Walked(Array.of(rows.shape(), cells), carried);
  }

  private Step.Result start(Named<Tensor> weights, Named<Tensor> inputs) {
    Tensor rows = inputs.get("rows");
    return new Step.Result(Named.none(), sweep.start(weights, rows.extent(0), rows.extent(1)));
  }

  private Step.Result nextInSession(Named<Tensor> state, Named<Tensor> inputs) {
    Named<Tensor> outputs = next(state.under(WEIGHTS), inputs.with(state)).outputs();
    return new Step.Result(
        outputs.under(CARRIED).prefixed(CARRIED), Named.of("bits", outputs.get("bits")));
  }

  /** A known bit is forced by a threshold that every probability is above (-1) or below (2). */
  private Step.Result next(Named<Tensor> weights, Named<Tensor> inputs) {
    Tensor given = inputs.get("given");
    Tensor u = new Draws(inputs.get("seed")).uniform(given.type(), given.shape());
    Tensor thresholds = Bernoulli.known(given).select(given.times(-3).plus(2), u);
    Sweep.Drawn drawn =
        sweep.next(weights, inputs.under(CARRIED), inputs.get("positions"), thresholds);
    Tensor bits = ShapeCheck.perCell("Sweep.next", drawn.bits(), given);
    return new Step.Result(Named.none(), drawn.carried().prefixed(CARRIED).with("bits", bits));
  }
}
