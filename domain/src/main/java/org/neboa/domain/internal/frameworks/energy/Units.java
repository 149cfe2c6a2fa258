package org.neboa.domain.internal.frameworks.energy;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;
import org.neboa.domain.internal.codecs.RealCoding;
import org.neboa.domain.internal.rows.Batches;

/**
 * The units in one block of an energy model: an exponential family, {@code f(v | eta) = base(v)
 * exp(eta v - logPartition(eta))}, whose natural parameter eta the energy gives.
 */
public enum Units {
  BITS(Batches.BLANK),

  /** Reals of variance 1, with the standard normal as their base measure. */
  NORMALS(RealCoding.BLANK);

  /** What a blank cell is inside a tensor: a value that no cell can have. */
  final double blank;

  Units(double blank) {
    this.blank = blank;
  }

  Tensor logPartition(Tensor eta) {
    return this == BITS ? eta.softplus() : eta.times(eta).times(0.5);
  }

  Tensor mean(Tensor eta) {
    return this == BITS ? eta.sigmoid() : eta;
  }

  Tensor draw(Tensor eta, Draws draws) {
    return this == BITS ? draws.bits(eta) : eta.plus(draws.normal(eta.type(), eta.shape()));
  }

  /** Each unit's entropy, relative to its base measure. */
  Tensor entropies(Tensor eta) {
    return logPartition(eta).minus(eta.times(mean(eta)));
  }

  /** The log of the base measure, for each row. */
  Tensor logBaseMeasure(Tensor v) {
    return this == BITS ? v.scalar(0) : v.times(v).plus(Math.log(2 * Math.PI)).sum(1).times(-0.5);
  }

  /** A symmetric random change to the cells where {@code where} is 1. */
  Tensor perturb(Tensor v, Tensor where, Draws draws) {
    return this == BITS
        ? v.plus(where.times(v.times(2).complement()))
        : v.plus(where.times(draws.normal(v.type(), v.shape())).times(2));
  }

  /**
   * A random estimate of each row's negative log pseudo-likelihood, from so many changes of a cell.
   * It needs no normaliser.
   */
  Tensor pseudoLoss(UnaryOperator<Tensor> logDensities, Tensor v, int changes, Draws draws) {
    Tensor own = logDensities.apply(v);
    List<Tensor> surprises = new ArrayList<>();
    for (int i = 0; i < changes; i++) {
      Tensor other = perturb(v, draws.oneHot(v.type(), v.extent(0), v.extent(1)), draws);
      surprises.add(logDensities.apply(other).minus(own).softplus());
    }
    Tensor sum = surprises.stream().reduce(Tensor::plus).orElseThrow();
    return sum.times((double) v.extent(1) / changes);
  }

  /** Rows in which no unit is known. */
  Array blank(int rows, int units, DType type) {
    return Table.blank(Schema.binary(units), 1).toArray(new int[rows], type, blank);
  }

  Batches.Encoder encoder(DType type) {
    return (rows, indices) -> rows.toArray(indices, type, blank);
  }

  /** 1 where a cell is blank. */
  Tensor isBlank(Tensor rows) {
    return rows.equalTo(rows.scalar(blank));
  }

  /** The rows, with {@code fills} in their blank cells. */
  Tensor fill(Tensor rows, Tensor fills) {
    Tensor isBlank = isBlank(rows);
    return rows.times(isBlank.complement()).plus(fills.times(isBlank));
  }
}
