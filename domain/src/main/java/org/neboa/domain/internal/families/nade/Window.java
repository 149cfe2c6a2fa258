package org.neboa.domain.internal.families.nade;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Parameter;
import org.neboa.domain.internal.frameworks.autoregressive.LogitTerm;

/**
 * A network that reads only the K bits before a position, through the same weights U at every one.
 *
 * <pre>
 * g_i    = relu(e + F_i + (v_(i-K)..v_(i-1)) U)
 * term_i = (r + S_i) . g_i
 * </pre>
 *
 * <p>Bits before the first position are 0. Decay and penalties shrink F and S but not e and r, so
 * positions differ only where the data ask for it.
 */
public record Window(int length, int units) implements LogitTerm {
  private static final String BITS = "window";

  /** Positions taken at once, few enough for their hidden layers to stay in a cache. */
  private static final int BLOCK = 16;

  public List<Parameter> parameters(int columns) {
    return List.of(
        Parameter.normal("U", Math.sqrt(1.0 / length), length, units),
        Parameter.zeros("e", units),
        Parameter.zeros("F", columns, units),
        Parameter.normal("r", Math.sqrt(1.0 / units) / 4, units),
        Parameter.zeros("S", columns, units));
  }

  @Override
  public Tensor logits(Named<Tensor> p, Tensor v) {
    int n = v.extent(0);
    int D = v.extent(1);
    Tensor padded = v.pad(1, length, 0);
    Tensor biases = biases(p).reshape(D, 1, units);
    Tensor outputs = outputs(p).reshape(D, units, 1);
    List<Tensor> blocks = new ArrayList<>();
    for (int from = 0; from < D; from += BLOCK) {
      int to = Math.min(D, from + BLOCK);
      List<Tensor> windows =
          IntStream.range(from, to).mapToObj(i -> padded.slice(1, i, i + length)).toList();
      Tensor sums = Tensor.concat(0, windows).matmul(p.get("U")).reshape(to - from, n, units);
      blocks.add(sums.plus(biases.slice(0, from, to)).relu().matmul(outputs.slice(0, from, to)));
    }
    return Tensor.concat(0, blocks).reshape(D, n).transpose();
  }

  @Override
  public Named<Tensor> start(Named<Tensor> p, int rows, int columns) {
    return Named.of(BITS, Tensor.filled(p.get("U").type(), Shape.of(rows, length), 0));
  }

  @Override
  public Recurrence block(Named<Tensor> p, Tensor positions) {
    Tensor biases = biases(p).gather(positions);
    Tensor outputs = outputs(p).gather(positions);
    return new Recurrence() {
      @Override
      public Tensor logit(Named<Tensor> carried, int k) {
        Tensor g = carried.get(BITS).matmul(p.get("U")).plus(biases.slice(0, k, k + 1)).relu();
        return g.matmul(outputs.slice(0, k, k + 1), false, true);
      }

      @Override
      public Named<Tensor> advance(Named<Tensor> carried, int k, Tensor bit) {
        return carried.with(
            BITS, Tensor.concat(1, List.of(carried.get(BITS), bit)).slice(1, 1, length + 1));
      }
    };
  }

  private static Tensor biases(Named<Tensor> p) {
    return p.get("F").plus(p.get("e"));
  }

  private static Tensor outputs(Named<Tensor> p) {
    return p.get("S").plus(p.get("r"));
  }
}
