package org.neboa.domain.internal.evaluation;

import java.util.List;
import java.util.function.IntToDoubleFunction;
import org.neboa.api.Model;
import org.neboa.api.Scores;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.domain.internal.math.Vectors;

/** For rows of bits, {@code P(x_i = 1 | x_<i)} of each cell, row after row. */
public record BitConditionals(Table rows, Array ones) {
  /**
   * By scoring every possible row. In a binary tree of prefixes, node k has the children 2k and 2k
   * + 1, and the leaves are whole rows.
   */
  public static BitConditionals exact(Model model, Table rows, Engine engine) {
    int width = rows.width();
    int leaves = 1 << width;
    Table.Cells bits = (leaf, i) -> (leaf >> (width - 1 - i)) & 1;
    Scores scores = model.score(Table.computed(model.schema(), leaves, bits), engine);
    double[] mass =
        Vectors.of(2 * leaves, k -> k < leaves ? 0 : Math.exp(scores.logDensity(k - leaves)));
    for (int node = leaves - 1; node > 0; node--) {
      mass[node] = mass[2 * node] + mass[2 * node + 1];
    }
    double[] conditionals = new double[rows.rows() * width];
    for (int row = 0; row < rows.rows(); row++) {
      int node = 1;
      for (int i = 0; i < width; i++) {
        conditionals[row * width + i] = mass[2 * node + 1] / mass[node];
        node = 2 * node + (int) rows.get(row, i);
      }
    }
    return new BitConditionals(rows, Array.vector(conditionals));
  }

  public List<Double> ofFirstRow() {
    return Vectors.list(rows.width(), ones::get);
  }

  public double meanAbsoluteError(BitConditionals truth) {
    int cells = rows.rows() * rows.width();
    return Vectors.sum(cells, i -> Math.abs(ones.get(i) - truth.ones.get(i))) / cells;
  }

  /** The rows' mean log-density under the product of these conditionals. */
  public double meanLogDensity() {
    double[] bits = rows.toArray().toDoubles();
    IntToDoubleFunction logMass = i -> Math.log(bits[i] == 1 ? ones.get(i) : 1 - ones.get(i));
    return Vectors.sum(bits.length, logMass) / rows.rows();
  }
}
