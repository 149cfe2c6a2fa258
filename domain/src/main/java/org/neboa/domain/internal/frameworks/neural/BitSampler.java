package org.neboa.domain.internal.frameworks.neural;

import java.util.Arrays;
import java.util.Optional;
import java.util.function.Function;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Carry;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Bernoulli;
import org.neboa.domain.Draws;
import org.neboa.domain.Sweep;
import org.neboa.domain.internal.rows.Batches;
import org.neboa.domain.internal.rows.ShapeCheck;

/** Runs a {@link Sweep} over a batch of rows, drawing its blank cells and keeping the others. */
public final class BitSampler {
  private static final String CARRIED = "carried/";

  private final Sweep sweep;
  private final Optional<Step> startFilling;
  private final Step drawing = this::next;
  private final Step following = (p, in) -> new Step.Result(next(p, in).updates(), Named.none());

  /** What a sweep carries into the first position, which needs only the batch's shape. */
  private record Start(Sweep sweep, int rows, int columns) implements Step {
    @Override
    public Result apply(Named<Tensor> p, Named<Tensor> in) {
      return starting(sweep.start(p, rows, columns));
    }
  }

  /** Where any cell is known, {@code startFilling} starts the sweep from the input {@code rows}. */
  public BitSampler(Sweep sweep, Optional<Step> startFilling) {
    this.sweep = sweep;
    this.startFilling = startFilling;
  }

  /** The result of a step that starts a sweep with these tensors. */
  public static Step.Result starting(Named<Tensor> carried) {
    return new Step.Result(carried.prefixed(CARRIED), Named.none());
  }

  /** The rows of some batches, with their blanks drawn in this order. */
  public Table draw(
      Named<Array> p, Batches batches, int[] order, Randomness random, Engine engine) {
    return batches
        .on(engine)
        .fill(batch -> draw(p, batch.rows(), order, random.branch(batch.index()), engine));
  }

  private Array draw(Named<Array> p, Array rows, int[] order, Randomness random, Engine engine) {
    Optional<Step> fromRows = startFilling.filter(step -> !areBlank(rows));
    return engine.carrying(
        p,
        sweep.carriesMuch(),
        fromRows.orElse(new Start(sweep, rows.shape().extent(0), rows.shape().extent(1))),
        fromRows.isPresent() ? Named.of("rows", rows) : Named.none(),
        carry -> walk(carry, drawing, rows, order, random));
  }

  /** One of the tensors carried out of the last position, when {@code start} takes the rows. */
  public Array carriedOut(
      String name, Named<Array> p, Step start, Array rows, int[] order, Engine engine) {
    Function<Carry, Array> work =
        carry -> {
          // Only known cells count, so the random numbers do not matter.
          walk(carry, following, rows, order, Randomness.of(0));
          return carry.get(CARRIED + name);
        };
    return engine.carrying(p, sweep.carriesMuch(), start, Named.of("rows", rows), work);
  }

  /** Whether nothing is known of any row, so that there is nothing to send to the backend. */
  private static boolean areBlank(Array rows) {
    int cell = 0;
    while (cell < rows.shape().size() && rows.get(cell) == Batches.BLANK) {
      cell++;
    }
    return cell == rows.shape().size();
  }

  /** Gives the bits, if the step does. */
  private Array walk(Carry carry, Step step, Array rows, int[] order, Randomness randomness) {
    int count = rows.shape().extent(0);
    int columns = order.length;
    int blocks = (columns - 1) / sweep.longestBlock() + 1;
    int longest = (columns - 1) / blocks + 1;
    boolean areBlank = areBlank(rows);
    Array.Builder filled = new Array.Builder(rows.type(), rows.shape());
    for (int from = 0; from < columns; from += longest) {
      int[] block = Arrays.copyOfRange(order, from, Math.min(columns, from + longest));
      Named<Array> inputs =
          Named.of("positions", Array.indices(block)).with("seed", randomness.branch(from).seed());
      Named<Array> outputs =
          areBlank
              ? carry.run(new Blank(step, rows.type(), Shape.of(count, block.length)), inputs)
              : carry.run(step, inputs.with("given", columns(rows, block)));
      if (outputs.has("bits")) {
        put(outputs.get("bits"), block, filled, columns);
      }
    }
    return filled.build();
  }

  /** A step whose given cells are all blank. */
  private record Blank(Step step, DType type, Shape shape) implements Step {
    @Override
    public Result apply(Named<Tensor> p, Named<Tensor> in) {
      return step.apply(p, in.with("given", Tensor.filled(type, shape, Batches.BLANK)));
    }
  }

  private static Array columns(Array rows, int[] block) {
    int width = rows.shape().extent(1);
    Array.Builder some = new Array.Builder(rows.type(), rows.shape().with(1, block.length));
    for (int row = 0; row < rows.shape().extent(0); row++) {
      for (int k = 0; k < block.length; k++) {
        some.set(row * block.length + k, rows.get(row * width + block[k]));
      }
    }
    return some.build();
  }

  private static void put(Array bits, int[] block, Array.Builder rows, int width) {
    for (int row = 0; row < bits.shape().extent(0); row++) {
      for (int k = 0; k < block.length; k++) {
        rows.set(row * width + block[k], bits.get(row * block.length + k));
      }
    }
  }

  /** A known bit is forced by a threshold that every probability is above (-1) or below (2). */
  private Step.Result next(Named<Tensor> weights, Named<Tensor> inputs) {
    Tensor given = inputs.get("given");
    Tensor u = new Draws(inputs.get("seed")).uniform(given.type(), given.shape());
    Tensor thresholds = Bernoulli.known(given).select(given.times(-3).plus(2), u);
    Named<Tensor> before = inputs.under(CARRIED);
    Sweep.Drawn drawn = sweep.next(weights, before, inputs.get("positions"), thresholds);
    Tensor bits = ShapeCheck.perCell("Sweep.next", drawn.bits(), given);
    Named<Tensor> changed =
        drawn
            .carried()
            .only(name -> !before.has(name) || !before.get(name).equals(drawn.carried().get(name)));
    return new Step.Result(changed.prefixed(CARRIED), Named.of("bits", bits));
  }
}
