package org.neboa.domain.nn;

import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;

/**
 * The distribution of a cell, whose P parameters a network computes. For N cells the parameters are
 * {@code out[P,N]}, and each result has N entries. Values are float64 and centred, like {@link
 * Cells#x}.
 */
public interface ColumnDistribution {
  /** P, the number of a network's outputs for one cell. */
  int outputs();

  /** F, the number of a network's inputs that stand for one cell. */
  int features();

  /** Those inputs, as {@code [F,N]}. They must never all be 0, which stands for an unknown cell. */
  Tensor features(Cells cells, DType type);

  /** Parameters that roughly fit a column by itself, given its standardised values in order. */
  double[] start(double[] sorted);

  /** The log-probability or, in the column's own units, the log-density. */
  Tensor logMass(Tensor out, Cells cells);

  /** The {@link #logMass} at the mode, or near it, which a cell's surprise is measured from. */
  Tensor logPeak(Tensor out, Cells cells);

  Tensor draw(Tensor out, Cells cells, Draws draws);

  /** The most likely label, or the mean of a number. */
  Tensor best(Tensor out, Cells cells);
}
