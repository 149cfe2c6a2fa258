package org.neboa.domain.internal.training;

import java.util.function.UnaryOperator;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;
import org.neboa.domain.Objective;

/** An objective over other arrays than the model's, which {@code toModel} turns into those. */
public record Reparameterised(Objective objective, UnaryOperator<Named<Tensor>> toModel)
    implements Objective {
  /**
   * A change of coordinates, shifted so that it takes a model's arrays to themselves. Training can
   * then start from that model, although the change has no inverse at hand.
   */
  public static UnaryOperator<Named<Tensor>> fixing(
      Named<Array> model, UnaryOperator<Named<Tensor>> toModel) {
    return learned -> {
      Named<Tensor> start =
          learned.mapNamed((name, like) -> Tensor.constant(model.get(name).cast(like.type())));
      Named<Tensor> moved = toModel.apply(start);
      Named<Tensor> now = toModel.apply(learned);
      Named<Tensor> changed = now.only(name -> !now.get(name).equals(learned.get(name)));
      return now.with(
          changed.mapNamed((name, own) -> own.plus(start.get(name).minus(moved.get(name)))));
    };
  }

  @Override
  public Tensor loss(Named<Tensor> learned, Tensor rows, Draws draws) {
    return objective.loss(toModel.apply(learned), rows, draws);
  }

  @Override
  public Loss trainingLoss(Named<Tensor> learned, Batch batch) {
    return objective.trainingLoss(toModel.apply(learned), batch);
  }

  @Override
  public Array encode(Table rows, int[] indices, DType type) {
    return objective.encode(rows, indices, type);
  }

  @Override
  public boolean isRandom() {
    return objective.isRandom();
  }

  @Override
  public Named<Array> firstMemory(Array rows) {
    return objective.firstMemory(rows);
  }

  @Override
  public void check(
      Named<Array> start, UnaryOperator<Named<Tensor>> toLearned, Table train, Engine engine) {
    objective.check(start, p -> toModel.apply(toLearned.apply(p)), train, engine);
  }
}
