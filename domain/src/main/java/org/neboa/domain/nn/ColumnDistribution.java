package org.neboa.domain.nn;

import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;

/**
 * The distribution of a cell, given P outputs of a network. For N cells those are {@code out[P,N]},
 * and every result is N long. Values are float64, in the terms of {@link Cells#x}.
 */
public interface ColumnDistribution {
  /** P. */
  int outputs();

  /** F, the number of a network's inputs that stand for one cell. */
  int features();

  /** Those inputs, as {@code [F,N]}. They are never all 0, so a known cell differs from a blank. */
  Tensor features(Cells cells, DType type);

  /** The outputs that roughly give a column's own distribution, from its values in spreads. */
  double[] start(double[] sorted);

  /** The log-probability or, in the column's own units, the log-density. */
  Tensor logMass(Tensor out, Cells cells);

  /** About the greatest that {@link #logMass} is for any value. */
  Tensor logPeak(Tensor out, Cells cells);

  Tensor draw(Tensor out, Cells cells, Draws draws);

  /** The most likely label, or the mean of a number. */
  Tensor best(Tensor out, Cells cells);
}
