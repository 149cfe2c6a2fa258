package org.neboa.domain.internal.families.deepnade;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.neboa.api.Column;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;
import org.neboa.domain.NeuralFamily;
import org.neboa.domain.Parameter;
import org.neboa.domain.TrainingSettings;
import org.neboa.domain.internal.frameworks.neural.HiddenLayers;
import org.neboa.domain.nn.ColumnDistribution;
import org.neboa.domain.nn.ColumnDistributions;
import org.neboa.domain.nn.ColumnGroup;
import org.neboa.domain.nn.Columns;
import org.neboa.domain.nn.Layer;
import org.neboa.domain.nn.RunningSum;

/**
 * DeepNADE over columns of any types. For a mask m of observed cells,
 *
 * <pre>
 * a = c1 + sum_i m_i features(x_i) In_i
 * f(x_i | the cells in m) = distribution_i(b_i + V_i layers(a))
 * </pre>
 */
final class MixedDeepNade extends NeuralFamily {
  private final DeepNade bits;

  MixedDeepNade(DeepNade bits) {
    super(Order.ANY);
    this.bits = bits;
  }

  @Override
  public String name() {
    return bits.name();
  }

  @Override
  public String summary() {
    return bits.summary();
  }

  @Override
  protected List<Setting<?>> ownSettings() {
    return bits.ownSettings();
  }

  @Override
  protected Settings chooseSettings(Settings settings, Table train) {
    return settings
        .suggest(HiddenLayers.HIDDEN, Math.max(128, Math.min(500, 4 * train.width())))
        .suggest(TrainingSettings.LEARNING_RATE, 0.006)
        .suggest(TrainingSettings.WEIGHT_DECAY, TrainingSettings.usualDecay(0.02, 15, train));
  }

  /** Saved models have a logit for each state, even when there are only two. */
  @Override
  protected ColumnDistribution distribution(Column column, Settings settings) {
    return column.hasStates()
        ? ColumnDistributions.categorical(column.states())
        : super.distribution(column, settings);
  }

  @Override
  protected Layer network(Columns columns, Settings settings) {
    return new Network(
        columns,
        settings.get(HiddenLayers.HIDDEN),
        HiddenLayers.stack(settings, Layer.of(Tensor::relu), UnaryOperator.identity()));
  }

  /** Each group of columns has its own arrays In, V and b, whose names end with the group's. */
  private record Network(Columns columns, int hidden, Layer layers) implements RunningSum {
    @Override
    public List<Parameter> parameters() {
      List<Parameter> all = new ArrayList<>(List.of(Parameter.zeros("c1", hidden)));
      all.addAll(layers.parameters());
      for (ColumnGroup group : columns.groups()) {
        all.add(
            Parameter.normal(
                "In_" + group.name(), Math.sqrt(1.0 / columns.count()), group.inputs(), hidden));
        all.add(Parameter.normal("V_" + group.name(), 0.01, group.outputs(), hidden));
        all.add(group.biases("b_" + group.name()));
      }
      return all;
    }

    @Override
    public UnaryOperator<Tensor> bind(Named<Tensor> p, Optional<Draws> training) {
      return inputs -> outputs(p, sum(p, inputs), name -> ofAllGroups(p, name)).transpose();
    }

    @Override
    public Tensor sum(Named<Tensor> p, Tensor inputs) {
      return inputs.transpose().matmul(ofAllGroups(p, "In_"), true, false).plus(p.get("c1"));
    }

    @Override
    public Tensor inputWeights(Named<Tensor> p, ColumnGroup group, Tensor member) {
      return group.rowsOf(p.get("In_" + group.name()), member);
    }

    @Override
    public Tensor outputs(Named<Tensor> p, Tensor a, ColumnGroup group, Tensor member) {
      return outputs(p, a, name -> group.rowsOf(p.get(name + group.name()), member));
    }

    /** {@code b + V layers(a)}, with a row for each of the chosen outputs. */
    private Tensor outputs(Named<Tensor> p, Tensor a, Function<String, Tensor> chosen) {
      Tensor b = chosen.apply("b_");
      return chosen
          .apply("V_")
          .matmul(layers.apply(p, a), false, true)
          .plus(b.reshape(b.extent(0), 1));
    }

    private Tensor ofAllGroups(Named<Tensor> p, String name) {
      return Tensor.concat(
          0, columns.groups().stream().map(group -> p.get(name + group.name())).toList());
    }
  }
}
