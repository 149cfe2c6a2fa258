package org.example;

import java.util.List;
import java.util.stream.IntStream;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.AutoregressiveFamily;
import org.neboa.domain.Conditionals;
import org.neboa.domain.Parameter;

/**
 * An autoregressive family in which each pair of columns is coupled through a few shared factors.
 *
 * <pre>
 * P(v_i = 1 | v_1..v_(i-1)) = sigmoid(b_i + sum_{k&lt;i} v_k (U_k . V_i))
 * </pre>
 */
public final class LowRank extends AutoregressiveFamily {
  private static final Setting<Integer> RANK =
      Setting.integer("rank", 1, 1000, "factors for each column").byDefault(8);

  @Override
  public String name() {
    return "low-rank";
  }

  @Override
  public String summary() {
    return "Logistic regressions on the earlier columns, with weights of low rank";
  }

  @Override
  protected List<Setting<?>> ownSettings() {
    return List.of(RANK);
  }

  @Override
  protected List<Parameter> parameters(Settings settings, int columns) {
    return List.of(
        Parameter.normal("U", 0.1, columns, settings.get(RANK)),
        Parameter.normal("V", 0.1, columns, settings.get(RANK)),
        Parameter.baseRateLogits("b", columns));
  }

  @Override
  protected Conditionals conditionals(Settings settings) {
    return (p, v) -> {
      Tensor couplings = p.get("U").matmul(p.get("V"), false, true);
      return v.matmul(couplings.times(earlier(v.extent(1), v.type()))).plus(p.get("b"));
    };
  }

  /** 1 at {@code [k, i]} where k comes before i. */
  private static Tensor earlier(int columns, DType type) {
    Tensor i = Tensor.constant(Array.indices(IntStream.range(0, columns).toArray()).cast(type));
    return i.greaterThan(i.reshape(columns, 1));
  }
}
