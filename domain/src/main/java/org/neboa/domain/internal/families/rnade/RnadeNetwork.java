package org.neboa.domain.internal.families.rnade;

import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;
import org.neboa.domain.Parameter;
import org.neboa.domain.internal.frameworks.autoregressive.PrefixSums;
import org.neboa.domain.nn.ColumnGroup;
import org.neboa.domain.nn.RunningSum;

/**
 * RNADE (Uria, Murray and Larochelle 2013), over standardised cells z.
 *
 * <pre>
 * a_1 = c,  a_(i+1) = a_i + z_i W_i
 * h_i = relu(rho_i a_i)
 * f(z_i | z_1..z_(i-1)) = a mixture of normals, whose weights, means and scales are b_i + V_i h_i
 * </pre>
 *
 * <p>With a fixed variance the scales are the biases alone.
 */
record RnadeNetwork(ColumnGroup reals, int hidden, boolean fixedVariance) implements RunningSum {
  @Override
  public List<Parameter> parameters() {
    int D = reals.size();
    return List.of(
        Parameter.normal("W", Math.sqrt(1.0 / D), D, hidden),
        Parameter.normal("c", 0.5, hidden),
        Parameter.filled("rho", 1, D),
        Parameter.normal("V", 0.01, reals.outputs(), hidden),
        reals.biases("b"));
  }

  /** Every position at once, for training. */
  @Override
  public UnaryOperator<Tensor> bind(Named<Tensor> p, Optional<Draws> training) {
    int D = reals.size();
    Tensor V = outputWeights(p).reshape(reals.distribution().outputs(), D, hidden).permute(1, 0, 2);
    Tensor rho = p.get("rho").reshape(D, 1, 1);
    PrefixSums.Use products =
        (a, from, to) ->
            V.slice(0, from, to).matmul(a.times(rho.slice(0, from, to)).relu(), false, true);
    return inputs ->
        PrefixSums.map(z(inputs), p.get("W"), p.get("c"), products)
            .permute(1, 0, 2)
            .reshape(reals.outputs(), inputs.extent(0))
            .plus(p.get("b").reshape(reals.outputs(), 1))
            .transpose();
  }

  @Override
  public Tensor sum(Named<Tensor> p, Tensor inputs) {
    return z(inputs).matmul(p.get("W")).plus(p.get("c"));
  }

  @Override
  public Tensor inputWeights(Named<Tensor> p, ColumnGroup group, Tensor i) {
    return p.get("W").gather(i);
  }

  @Override
  public Tensor outputs(Named<Tensor> p, Tensor a, ColumnGroup group, Tensor i) {
    Tensor h = a.times(p.get("rho").gather(i)).relu();
    Tensor b = group.rowsOf(p.get("b"), i);
    return group.rowsOf(outputWeights(p), i).matmul(h, false, true).plus(b.reshape(b.extent(0), 1));
  }

  /** A real's first feature is its standardised value. The second only says that it is known. */
  private Tensor z(Tensor inputs) {
    return inputs.slice(1, 0, reals.size());
  }

  /** The last third of V's rows give the scales. */
  private Tensor outputWeights(Named<Tensor> p) {
    Tensor V = p.get("V");
    int third = V.extent(0) / 3;
    return fixedVariance ? V.slice(0, 0, 2 * third).pad(0, 0, third) : V;
  }
}
