package org.neboa.domain.internal.frameworks.orderless;

import java.util.Optional;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;
import org.neboa.domain.Objective;
import org.neboa.domain.internal.frameworks.neural.CellNetwork;
import org.neboa.domain.internal.math.UnobservedWeights;

/**
 * An unbiased estimate of the negative log-likelihood's mean over all orderings: observe n cells,
 * with n uniform on 0..D-1, and weigh the loss on the others by {@code D / (D - n)}. A row with
 * blanks is taken as its known cells alone. Training may weigh the cells otherwise.
 *
 * @param hasBlanks false promises complete rows, whose masks are cheaper to draw
 */
public record OrderlessLoss(CellNetwork network, boolean hasBlanks, UnobservedWeights inTraining)
    implements Objective {
  @Override
  public Array encode(Table rows, int[] indices, DType type) {
    return network.encode(rows, indices, type);
  }

  @Override
  public boolean isRandom() {
    return true;
  }

  @Override
  public Tensor loss(Named<Tensor> p, Tensor rows, Draws draws) {
    return loss(p, rows, draws, Optional.empty());
  }

  @Override
  public Loss trainingLoss(Named<Tensor> p, Batch batch) {
    return new Loss(loss(p, batch.rows(), batch.draws(), Optional.of(batch)), Named.none());
  }

  /** The cells whose uniform is below that of a random cell: its rank, and so n, is uniform. */
  public static Tensor mask(Tensor cells, Draws draws) {
    Tensor u = draws.uniform(cells.type(), cells.shape());
    Tensor pivot = u.times(draws.oneHot(u.type(), u.extent(0), u.extent(1))).sum(1);
    return pivot.reshape(u.extent(0), 1).greaterThan(u);
  }

  private Tensor loss(Named<Tensor> p, Tensor rows, Draws draws, Optional<Batch> training) {
    UnobservedWeights unobserved = training.isPresent() ? inTraining : UnobservedWeights.UNBIASED;
    Tensor known = network.known(rows, p.values().get(0).type());
    Tensor m = hasBlanks ? draws.properSubset(known) : mask(known, draws);
    Tensor logMasses = network.logMasses(p, rows, m, training);
    if (hasBlanks) {
      return logMasses.times(unobserved.weights(m, known)).sum(1).negate();
    }
    Tensor rest = m.complement();
    Tensor weight = unobserved.weight(rest.sum(1), m.scalar(m.extent(1)));
    return logMasses.times(rest).sum(1).times(weight).negate();
  }
}
