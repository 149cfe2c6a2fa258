package org.neboa.domain.internal.evaluation;

import java.util.List;
import java.util.stream.IntStream;
import org.neboa.api.Model;
import org.neboa.api.Scores;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;

/** For rows of bits, {@code P(x_i = 1 | x_<i)} of each cell, row after row. */
public record BitConditionals(Table rows, Array ones) {
  /**
   * By scoring every possible row. In a binary tree of prefixes, node k has the children 2k and 2k
   * + 1, and the leaves are whole rows.
   */
  public static BitConditionals exact(Model model, Table rows, Engine engine) {
    int width = rows.width();
    int leaves = 1 << width;
    Table every =
        Table.computed(model.schema(), leaves, (leaf, i) -> (leaf >> (width - 1 - i)) & 1);
    Scores scores = model.score(every, engine);
    double[] mass = new double[2 * leaves];
    for (int node = mass.length - 1; node > 0; node--) {
      mass[node] =
          node >= leaves
              ? Math.exp(scores.logDensity(node - leaves))
              : mass[2 * node] + mass[2 * node + 1];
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
    return IntStream.range(0, rows.width()).mapToObj(ones::get).toList();
  }

  public double meanAbsoluteError(BitConditionals truth) {
    return cells()
        .mapToDouble(i -> Math.abs(ones.get(i) - truth.ones.get(i)))
        .average()
        .orElseThrow();
  }

  /** The rows' mean log-density under the product of these conditionals. */
  public double meanLogDensity() {
    Array bits = rows.toArray();
    return cells()
            .mapToDouble(i -> Math.log(bits.get(i) == 1 ? ones.get(i) : 1 - ones.get(i)))
            .sum()
        / rows.rows();
  }

  private IntStream cells() {
    return IntStream.range(0, rows.rows() * rows.width());
  }
}
