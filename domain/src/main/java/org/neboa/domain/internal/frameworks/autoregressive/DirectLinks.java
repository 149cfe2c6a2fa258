package org.neboa.domain.internal.frameworks.autoregressive;

import org.neboa.api.Setting;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Parameter;
import org.neboa.domain.internal.math.Vectors;

/**
 * Links from the inputs straight to the outputs: {@code sum_{k<i} v_k A_ki}, with or without {@code
 * b_i}. Drawing carries every position's sum, to which each bit adds its row of the matrix.
 */
public record DirectLinks(String matrix, boolean biased) implements LogitTerm {
  public static final Setting<Boolean> DIRECT =
      Setting.flag("direct", "add links from the inputs straight to the outputs");

  /** Links that skip a hidden layer. They have no biases, since that layer's outputs do. */
  public static final DirectLinks AROUND = new DirectLinks("A", false);

  private static final String SUMS = "links";

  public Parameter parameter(int columns) {
    return Parameter.zeros(matrix, columns, columns);
  }

  /** The matrix, with zeros where a link would run backwards. */
  public Tensor weights(Named<Tensor> p) {
    Tensor A = p.get(matrix);
    Tensor position = Tensor.constant(Array.indices(Vectors.range(A.extent(0))).cast(A.type()));
    return A.times(position.greaterThan(position.reshape(A.extent(0), 1)));
  }

  @Override
  public Tensor logits(Named<Tensor> p, Tensor v) {
    Tensor sums = v.matmul(weights(p));
    return biased ? sums.plus(p.get("b")) : sums;
  }

  @Override
  public Named<Tensor> start(Named<Tensor> p, int rows, int columns) {
    return Named.of(
        SUMS, (biased ? p.get("b") : p.get("b").scalar(0)).broadcastTo(Shape.of(rows, columns)));
  }

  @Override
  public Recurrence block(Named<Tensor> p, Tensor positions) {
    Tensor A = p.get(matrix).gather(positions);
    Tensor places = Tensor.oneHot(positions, A.extent(1), A.type());
    return LogitTerm.summing(
        SUMS, A, (sums, k) -> sums.matmul(places.slice(0, k, k + 1), false, true));
  }
}
