package org.neboa.domain;

import static org.neboa.api.tensor.DType.INT64;

import java.util.stream.IntStream;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;

/** Draws rows with a {@link Sweep}. Row r is the same however many are drawn. */
final class AncestralSampler {
  private final Sweep sweep;
  private final Named<Array> parameters;
  private final int columns;
  private final int block;
  private final Step start = this::start;
  private final Step next = this::next;

  AncestralSampler(Sweep sweep, Named<Array> parameters, int columns) {
    this.sweep = sweep;
    this.parameters = parameters;
    this.columns = columns;
    int blocks = (columns - 1) / sweep.longestBlock() + 1;
    this.block = (columns - 1) / blocks + 1;
  }

  /** A batch of rows, in which position i is column {@code order[i]}. */
  double[][] draw(int rows, int[] order, Randomness randomness, Engine engine) {
    double[][] drawn = new double[rows][columns];
    Array carried =
        engine
            .run(parameters, start, Named.of("rows", Array.zeros(INT64, Shape.of(rows))))
            .get("carried");
    for (int first = 0; first < columns; first += block) {
      // The last block repeats the last position, and what it draws there is dropped.
      int[] positions =
          IntStream.range(first, first + block).map(i -> Math.min(i, columns - 1)).toArray();
      Named<Array> outputs =
          engine.run(
              parameters,
              next,
              Named.of("carried", carried)
                  .with("positions", Array.indices(positions))
                  .with("seed", randomness.branch(first).seed()));
      carried = outputs.get("carried");
      Array bits = outputs.get("bits");
      for (int row = 0; row < rows; row++) {
        for (int i = first; i < Math.min(first + block, columns); i++) {
          drawn[row][order[i]] = bits.get(row * block + i - first);
        }
      }
    }
    return drawn;
  }

  private Step.Result start(Named<Tensor> weights, Named<Tensor> inputs) {
    return Step.Result.of("carried", sweep.start(weights, inputs.get("rows").extent(0), columns));
  }

  private Step.Result next(Named<Tensor> weights, Named<Tensor> inputs) {
    Tensor carried = inputs.get("carried");
    Tensor u =
        new Draws(inputs.get("seed")).uniform(carried.type(), Shape.of(carried.extent(0), block));
    Sweep.Drawn drawn = sweep.next(weights, carried, inputs.get("positions"), u);
    return Step.Result.of("bits", drawn.bits()).and("carried", drawn.carried());
  }
}
