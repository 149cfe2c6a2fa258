package org.neboa.domain.internal.families.rnade;

import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.ColumnTypes;
import org.neboa.api.tensor.Kernel;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;
import org.neboa.domain.NeuralFamily;
import org.neboa.domain.Parameter;
import org.neboa.domain.TrainingSettings;
import org.neboa.domain.internal.frameworks.autoregressive.PrefixSums;
import org.neboa.domain.internal.frameworks.neural.HiddenLayers;
import org.neboa.domain.nn.ColumnGroup;
import org.neboa.domain.nn.Columns;
import org.neboa.domain.nn.Layer;
import org.neboa.domain.nn.RunningSum;

/** The family {@code rnade}. The equations are above its network. */
public final class Rnade extends NeuralFamily {
  private enum Variance {
    CONDITIONAL,
    FIXED
  }

  private static final Setting<Variance> VARIANCE =
      Setting.choice(
              "variance",
              List.of(Variance.values()),
              "whether a scale depends on the earlier columns, or is one learned number")
          .byDefault(Variance.CONDITIONAL);

  public Rnade() {
    super(Order.FIXED);
  }

  @Override
  public String name() {
    return "rnade";
  }

  @Override
  public String summary() {
    return "Real-valued NADE, with a mixture of normals for each column: exact log-density";
  }

  @Override
  protected List<Setting<?>> ownSettings() {
    return List.of(HiddenLayers.HIDDEN, COMPONENTS, VARIANCE, MIN_SCALE);
  }

  @Override
  public Table reads(Table rows, Settings settings) {
    return ColumnTypes.asReals(rows, name());
  }

  @Override
  protected Settings chooseSettings(Settings settings, Table train) {
    return settings
        .suggest(HiddenLayers.HIDDEN, Math.max(50, Math.min(500, 4 * train.width())))
        .suggest(TrainingSettings.LEARNING_RATE, 0.01)
        .suggest(TrainingSettings.WEIGHT_DECAY, TrainingSettings.usualDecay(0.02, 60, train));
  }

  @Override
  protected Layer network(Columns columns, Settings settings) {
    boolean fixed = settings.get(VARIANCE) == Variance.FIXED;
    return new RnadeNetwork(columns.groups().get(0), settings.get(HiddenLayers.HIDDEN), fixed);
  }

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
  private record RnadeNetwork(ColumnGroup reals, int hidden, boolean fixedVariance)
      implements RunningSum {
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
      return inputs -> {
        List<Tensor> in =
            List.of(z(inputs), p.get("W"), p.get("c"), p.get("rho"), outputWeights(p));
        Tensor products = Tensor.fused(Kernel.RNADE, in, this::products).get(0);
        return products.plus(p.get("b").reshape(reals.outputs(), 1)).transpose();
      };
    }

    /** Every {@code V_i h_i}, as {@code [outputs,n]}, from z, W, c, rho and V. */
    private List<Tensor> products(List<Tensor> in) {
      int D = reals.size();
      Tensor rho = in.get(3).reshape(D, 1, 1);
      Tensor V = in.get(4).reshape(reals.distribution().outputs(), D, hidden).permute(1, 0, 2);
      PrefixSums.Use use =
          (a, from, to) ->
              V.slice(0, from, to).matmul(a.times(rho.slice(0, from, to)).relu(), false, true);
      Tensor all = PrefixSums.map(in.get(0), in.get(1), in.get(2), use).permute(1, 0, 2);
      return List.of(all.reshape(reals.outputs(), in.get(0).extent(0)));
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
      Tensor V = group.rowsOf(outputWeights(p), i);
      return V.matmul(h, false, true).plus(b.reshape(b.extent(0), 1));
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
}
