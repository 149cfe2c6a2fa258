package org.neboa.domain.internal.families.deepnade;

import java.util.ArrayList;
import java.util.List;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;
import org.neboa.domain.Objective;
import org.neboa.domain.Parameter;
import org.neboa.domain.internal.distributions.UnobservedWeights;
import org.neboa.domain.internal.frameworks.neural.ColumnEncoding;
import org.neboa.domain.internal.frameworks.neural.HiddenLayers;
import org.neboa.domain.nn.ColumnDistribution;
import org.neboa.domain.nn.Group;
import org.neboa.domain.nn.RunningSum;

/**
 * DeepNADE with a {@link ColumnDistribution} for each type of column. For a mask m of observed
 * cells,
 *
 * <pre>
 * a = c1 + sum_i m_i features(x_i) In_i
 * f(x_i | the cells in m) = head_i(b_i + V_i layers(a))
 * </pre>
 *
 * <p>Training observes a random part of a row's known cells and predicts the rest of them.
 */
record HeadedNetwork(ColumnEncoding layout, Settings settings) implements RunningSum, Objective {
  List<Parameter> parameters() {
    int hidden = settings.get(HiddenLayers.HIDDEN);
    int columns = layout.groups().stream().mapToInt(Group::size).sum();
    List<Parameter> parameters = new ArrayList<>(HiddenLayers.hiddenParameters(settings));
    for (Group group : layout.groups()) {
      parameters.add(
          Parameter.normal(
              "In_" + group.name(),
              Math.sqrt(1.0 / columns),
              group.head().features() * group.size(),
              hidden));
      parameters.add(
          Parameter.normal(
              "V_" + group.name(), 0.01, group.head().outputs() * group.size(), hidden));
      parameters.add(layout.biases("b_" + group.name(), group));
    }
    return parameters;
  }

  @Override
  public Array encode(Table rows, int[] indices, DType type) {
    return layout.encode(rows, indices);
  }

  @Override
  public boolean isRandom() {
    return true;
  }

  @Override
  public Tensor loss(Named<Tensor> p, Tensor rows, Draws draws) {
    return loss(p, rows, draws, UnobservedWeights.UNBIASED);
  }

  @Override
  public Loss trainingLoss(Named<Tensor> p, Batch batch) {
    return new Loss(
        loss(p, batch.rows(), batch.draws(), UnobservedWeights.inTraining(settings)), Named.none());
  }

  private Tensor loss(Named<Tensor> p, Tensor rows, Draws draws, UnobservedWeights unobserved) {
    int n = rows.extent(0);
    Tensor x = ColumnEncoding.values(rows);
    Tensor known = ColumnEncoding.known(rows).cast(start(p).type());
    Tensor m = draws.properSubset(known);
    Tensor weights = unobserved.weights(m, known).transpose();
    Tensor h = hidden(p, observe(p, layout, x, m.transpose()));
    return layout.groups().stream()
        .map(
            group -> {
              Tensor out =
                  outputs(p.get("V_" + group.name()), h, p.get("b_" + group.name()))
                      .reshape(group.head().outputs(), group.size() * n);
              return group
                  .head()
                  .logMass(out, group.cells(x))
                  .times(group.of(weights))
                  .reshape(group.size(), n)
                  .sum(0);
            })
        .reduce(Tensor::plus)
        .orElseThrow()
        .negate();
  }

  @Override
  public Tensor start(Named<Tensor> p) {
    return p.get("c1");
  }

  @Override
  public Tensor inputWeights(Named<Tensor> p, Group group) {
    return p.get("In_" + group.name());
  }

  @Override
  public Tensor outputs(Named<Tensor> p, Tensor a, Group group, Tensor member) {
    return outputs(
        group.rowsOf(p.get("V_" + group.name()), member),
        hidden(p, a),
        group.rowsOf(p.get("b_" + group.name()), member));
  }

  private static Tensor outputs(Tensor V, Tensor h, Tensor b) {
    return V.matmul(h, false, true).plus(b.reshape(b.extent(0), 1));
  }

  private Tensor hidden(Named<Tensor> p, Tensor a) {
    return new HiddenLayers(settings.get(HiddenLayers.LAYERS), Tensor::relu).hidden(p, a);
  }
}
