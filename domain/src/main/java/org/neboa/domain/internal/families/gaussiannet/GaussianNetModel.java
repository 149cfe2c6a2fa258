package org.neboa.domain.internal.families.gaussiannet;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.neboa.api.Snapshot;
import org.neboa.api.internal.graphs.Ancestry;
import org.neboa.api.network.Directed;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.domain.internal.frameworks.factorised.EdgeLists;
import org.neboa.domain.internal.frameworks.factorised.StructureSearch;
import org.neboa.domain.internal.frameworks.gaussian.GaussianModel;

/** A linear-Gaussian network is one Gaussian, whose marginals and conditionals are exact. */
final class GaussianNetModel extends GaussianModel implements Directed {
  GaussianNetModel(Snapshot snapshot) {
    super(snapshot, asMixture(snapshot));
  }

  @Override
  public List<Arc> arcs() {
    return StructureSearch.named(arcsOf(snapshot()), schema().names(), snapshot());
  }

  private static List<int[]> arcsOf(Snapshot snapshot) {
    int D = snapshot.schema().width();
    Array arcs = snapshot.array("arcs", Shape.of(D, D));
    return IntStream.range(0, D * D)
        .filter(cell -> arcs.get(cell) != 0)
        .mapToObj(cell -> new int[] {cell % D, cell / D})
        .toList();
  }

  /**
   * With parents first, {@code C_ik = sum_j coefficients_ij C_jk}, and {@code C_ii} also gets the
   * column's own variance.
   */
  private static Named<Array> asMixture(Snapshot snapshot) {
    int D = snapshot.schema().width();
    Array coefficients = snapshot.array("coefficients", Shape.of(D, D));
    Array variances = snapshot.array("variances", Shape.of(D));
    int[][] parents = EdgeLists.parents(arcsOf(snapshot), D);
    int[] order = Ancestry.order(snapshot.schema().names(), parents);
    double[] C = new double[D * D];
    for (int turn = 0; turn < D; turn++) {
      int i = order[turn];
      for (int k : Arrays.copyOf(order, turn + 1)) {
        double inherited =
            Arrays.stream(parents[i])
                .mapToDouble(j -> coefficients.get(i * D + j) * C[j * D + k])
                .sum();
        C[i * D + k] = inherited + (k == i ? variances.get(i) : 0);
        C[k * D + i] = C[i * D + k];
      }
    }
    return Named.of("weights", Array.vector(1))
        .with("means", snapshot.array("means", Shape.of(D)).reshape(Shape.of(1, D)))
        .with("covariances", Array.of(Shape.of(1, D, D), C));
  }
}
