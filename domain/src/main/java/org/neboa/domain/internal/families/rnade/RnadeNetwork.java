package org.neboa.domain.internal.families.rnade;

import java.util.stream.IntStream;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;
import org.neboa.domain.Objective;
import org.neboa.domain.internal.frameworks.autoregressive.PrefixSums;
import org.neboa.domain.internal.frameworks.neural.ColumnEncoding;
import org.neboa.domain.nn.Cells;
import org.neboa.domain.nn.Group;
import org.neboa.domain.nn.RunningSum;

/**
 * RNADE (Uria, Murray and Larochelle 2013), over standardised cells z.
 *
 * <pre>
 * a_1 = c,  a_(i+1) = a_i + z_i W_i
 * h_i = relu(rho_i a_i)
 * f(z_i | z_1..z_(i-1)) = a mixture of normals, whose weights, means and scales are b_i + V_i h_i
 * </pre>
 *
 * <p>With a fixed variance the scales are the biases alone.
 */
record RnadeNetwork(ColumnEncoding layout, boolean fixedVariance) implements RunningSum, Objective {
  Group group() {
    return layout.groups().get(0);
  }

  @Override
  public Array encode(Table rows, int[] indices, DType type) {
    return layout.encode(rows, indices);
  }

  /** The negative log-likelihood, with every position at once. */
  @Override
  public Tensor loss(Named<Tensor> p, Tensor rows, Draws draws) {
    int n = rows.extent(0);
    int D = group().size();
    int P = group().head().outputs();
    Cells cells = group().cells(ColumnEncoding.values(rows));
    Tensor z =
        group().head().features(cells, start(p).type()).slice(0, 0, 1).reshape(D, n).transpose();
    Tensor V = outputWeights(p).reshape(P, D, start(p).extent(0)).permute(1, 0, 2);
    Tensor rho = p.get("rho").reshape(D, 1, 1);
    Tensor products =
        PrefixSums.map(
            z,
            p.get("W"),
            start(p),
            (a, from, to) ->
                V.slice(0, from, to).matmul(a.times(rho.slice(0, from, to)).relu(), false, true));
    Tensor out =
        products
            .permute(1, 0, 2)
            .reshape(P * D, n)
            .plus(p.get("b").reshape(P * D, 1))
            .reshape(P, D * n);
    return group().head().logMass(out, cells).reshape(D, n).sum(0).negate();
  }

  @Override
  public Tensor start(Named<Tensor> p) {
    return p.get("c");
  }

  @Override
  public Tensor inputWeights(Named<Tensor> p, Group group) {
    return p.get("W");
  }

  @Override
  public Tensor outputs(Named<Tensor> p, Tensor a, Group group, Tensor i) {
    Tensor h = a.times(p.get("rho").gather(i)).relu();
    Tensor b = group.rowsOf(p.get("b"), i);
    return group.rowsOf(outputWeights(p), i).matmul(h, false, true).plus(b.reshape(b.extent(0), 1));
  }

  /** The last third of V's rows give the scales. */
  private Tensor outputWeights(Named<Tensor> p) {
    Tensor V = p.get("V");
    int rows = V.extent(0);
    double[] used =
        IntStream.range(0, rows).mapToDouble(row -> row < 2 * rows / 3 ? 1 : 0).toArray();
    return fixedVariance
        ? V.times(Tensor.constant(Array.of(Shape.of(rows, 1), used).cast(V.type())))
        : V;
  }
}
