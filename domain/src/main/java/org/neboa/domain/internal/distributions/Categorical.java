package org.neboa.domain.internal.distributions;

import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;
import org.neboa.domain.internal.math.LogSpace;
import org.neboa.domain.nn.Cells;
import org.neboa.domain.nn.ColumnDistribution;

/** {@code P(x) = softmax(out)_x}. A bit is the case of two states. */
public record Categorical(int states) implements ColumnDistribution {
  @Override
  public int outputs() {
    return states;
  }

  @Override
  public int features() {
    return states;
  }

  @Override
  public Tensor features(Cells cells, DType type) {
    Tensor each = Tensor.constant(Array.indices(IntStream.range(0, states).toArray()).cast(type));
    return each.reshape(states, 1).equalTo(cells.x().cast(type));
  }

  @Override
  public double[] start(double[] sorted) {
    double[] counts = new double[states];
    Arrays.stream(sorted).forEach(state -> counts[(int) state]++);
    return Arrays.stream(counts)
        .map(count -> StrictMath.log((count + 0.5) / (sorted.length + 1)))
        .toArray();
  }

  @Override
  public Tensor logMass(Tensor out, Cells cells) {
    return out.times(features(cells, out.type())).sum(0).minus(LogSpace.sum(out, 0));
  }

  @Override
  public Tensor logPeak(Tensor out, Cells cells) {
    return out.max(0).minus(LogSpace.sum(out, 0));
  }

  @Override
  public Tensor draw(Tensor out, Cells cells, Draws draws) {
    return draws.categorical(out, 0).cast(FLOAT64);
  }

  @Override
  public Tensor best(Tensor out, Cells cells) {
    return out.argmax(0).cast(FLOAT64);
  }
}
