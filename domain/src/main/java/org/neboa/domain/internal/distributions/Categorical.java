package org.neboa.domain.internal.distributions;

import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.Arrays;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.nn.Cells;
import org.neboa.domain.nn.ColumnDistribution;

/**
 * {@code P(x) = softmax(logits)_x}. With one output fewer than the states, the first logit is 0,
 * and for two states that is the Bernoulli distribution.
 */
public record Categorical(int states, int outputs) implements ColumnDistribution {
  @Override
  public int features() {
    return states;
  }

  @Override
  public Tensor features(Cells cells, DType type) {
    Tensor each = Tensor.constant(Array.indices(Vectors.range(states)).cast(type));
    return each.reshape(states, 1).equalTo(cells.x().cast(type));
  }

  @Override
  public double[] start(double[] sorted) {
    double[] counts = new double[states];
    Arrays.stream(sorted).forEach(state -> counts[(int) state]++);
    Arrays.setAll(counts, state -> (counts[state] + 0.5) / (sorted.length + 1));
    double reference = outputs < states ? counts[0] : 1;
    return Vectors.of(outputs, k -> StrictMath.log(counts[states - outputs + k] / reference));
  }

  @Override
  public Tensor logMass(Tensor out, Cells cells) {
    Tensor logits = logits(out);
    return logits.times(features(cells, out.type())).sum(0).minus(logits.logSumExp(0));
  }

  @Override
  public Tensor logPeak(Tensor out, Cells cells) {
    return logits(out).logSoftmax(0).max(0);
  }

  @Override
  public Tensor draw(Tensor out, Cells cells, Draws draws) {
    return draws.categorical(logits(out), 0).cast(FLOAT64);
  }

  @Override
  public Tensor best(Tensor out, Cells cells) {
    return logits(out).argmax(0).cast(FLOAT64);
  }

  private Tensor logits(Tensor out) {
    return out.pad(0, states - outputs, 0);
  }
}
