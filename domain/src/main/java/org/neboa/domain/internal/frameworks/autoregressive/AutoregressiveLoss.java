package org.neboa.domain.internal.frameworks.autoregressive;

import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.UnaryOperator;
import org.neboa.api.NeboaException;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;
import org.neboa.domain.Objective;
import org.neboa.domain.internal.frameworks.neural.CellNetwork;
import org.neboa.domain.internal.rows.RowStep;

/** The negative log-likelihood of the positions after the inputs, all computed at once. */
public record AutoregressiveLoss(String family, CellNetwork.FixedOrder network, int inputs)
    implements Objective {
  @Override
  public Array encode(Table rows, int[] indices, DType type) {
    return network.encode(rows, indices, type);
  }

  @Override
  public Tensor loss(Named<Tensor> p, Tensor rows, Draws draws) {
    return ofOutputs(network.logMasses(p, rows, Optional.empty()));
  }

  @Override
  public Loss trainingLoss(Named<Tensor> p, Batch batch) {
    Tensor logMasses = network.logMasses(p, batch.rows(), Optional.of(batch));
    return new Loss(ofOutputs(logMasses), Named.none());
  }

  private Tensor ofOutputs(Tensor logMasses) {
    return logMasses.slice(1, inputs, logMasses.extent(1)).sum(1).negate();
  }

  @Override
  public void check(
      Named<Array> start, UnaryOperator<Named<Tensor>> toModel, Table train, Engine engine) {
    RowStep predict = RowStep.of((p, rows) -> network.predictions(toModel.apply(p), rows));
    OptionalInt leak = Causality.firstLeak(network, predict, start, train, engine);
    if (leak.isPresent()) {
      int at = leak.getAsInt();
      throw new NeboaException(
          "%s is not autoregressive: its prediction for the column %s, at position %s of the order, depends on that column or a later one; check the family's masks"
              .formatted(family, Messages.quoted(train.schema().names().get(at)), at + 1));
    }
  }
}
