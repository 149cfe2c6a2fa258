package org.neboa.domain.nn;

import java.util.List;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Parameter;

/**
 * The gated recurrent unit (Cho et al. 2014), with its reset gate after the product.
 *
 * <pre>
 * [r, z] = sigmoid(x W + b + h U)
 * h' = z h + (1 - z) tanh(x W + b + r (h U))
 * </pre>
 *
 * <p>It learns {@code NAME_W}, {@code NAME_b} and {@code NAME_U}, each with three blocks of
 * columns.
 */
public record Gru(String name, int inputs, int units) {
  public List<Parameter> parameters() {
    double scale = 1 / Math.sqrt(3.0 * units);
    return List.of(
        Parameter.normal(name + "_W", scale, inputs, 3 * units),
        Parameter.zeros(name + "_b", 3 * units),
        Parameter.normal(name + "_U", scale, units, 3 * units));
  }

  /** The units after the rows {@code x[n,inputs]}, from those before, {@code h[n,units]}. */
  public Tensor next(Named<Tensor> p, Tensor h, Tensor x) {
    Tensor read = x.matmul(p.get(name + "_W")).plus(p.get(name + "_b"));
    Tensor kept = h.matmul(p.get(name + "_U"));
    Tensor r = block(read, 0).plus(block(kept, 0)).sigmoid();
    Tensor z = block(read, 1).plus(block(kept, 1)).sigmoid();
    Tensor proposed = block(read, 2).plus(r.times(block(kept, 2))).tanh();
    return proposed.plus(z.times(h.minus(proposed)));
  }

  private Tensor block(Tensor all, int index) {
    return all.slice(1, index * units, (index + 1) * units);
  }
}
