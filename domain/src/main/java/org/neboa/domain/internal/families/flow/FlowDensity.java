package org.neboa.domain.internal.families.flow;

import java.util.List;
import java.util.Optional;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;
import org.neboa.domain.Objective;
import org.neboa.domain.Parameter;
import org.neboa.domain.internal.codecs.Scales;
import org.neboa.domain.internal.math.MatrixEntries;
import org.neboa.domain.internal.math.Vectors;

/**
 * {@code log f(x) = log N(u; 0, I) + log |det du/dx|}, where u is the standardised row after every
 * transform.
 *
 * @param noise the deviation of normal noise on the standardised training rows. The flow then fits
 *     a blurred density, and gains nothing by shrinking onto repeated values
 */
record FlowDensity(Scales scales, List<Transform> transforms, double noise) implements Objective {
  List<Parameter> parameters() {
    return transforms.stream().flatMap(Transform::parameters).toList();
  }

  @Override
  public Array encode(Table rows, int[] indices, DType type) {
    MatrixEntries z = (r, i) -> scales.centred(rows.get(indices[r], i), i, type) / scales.scale(i);
    return Vectors.matrix(indices.length, rows.width(), z).cast(type);
  }

  @Override
  public Tensor loss(Named<Tensor> p, Tensor rows, Draws draws) {
    return logDensity(p, rows, Optional.empty()).negate();
  }

  @Override
  public Loss trainingLoss(Named<Tensor> p, Batch batch) {
    Tensor z = batch.rows();
    Tensor blurred =
        noise == 0 ? z : z.plus(batch.draws().normal(z.type(), z.shape()).times(noise));
    return new Loss(logDensity(p, blurred, Optional.of(batch.draws())).negate(), Named.none());
  }

  /** Of standardised rows, in the columns' own units. */
  Tensor logDensity(Named<Tensor> p, Tensor z, Optional<Draws> training) {
    Spline.Image u = forward(p, z, training);
    double logConstant = z.extent(1) * Math.log(2 * Math.PI) / 2 + scales.logVolume();
    Tensor halfSquares = u.values().times(u.values()).times(0.5);
    return u.logDerivatives().minus(halfSquares).sum(1).plus(-logConstant);
  }

  /** A row of the log-derivatives sums to the log-determinant. */
  Spline.Image forward(Named<Tensor> p, Tensor z, Optional<Draws> training) {
    Spline.Image u = transforms.get(0).forward(p, z, training);
    for (Transform transform : transforms.subList(1, transforms.size())) {
      Spline.Image next = transform.forward(p, u.values(), training);
      u = new Spline.Image(next.values(), next.logDerivatives().plus(u.logDerivatives()));
    }
    return u;
  }
}
