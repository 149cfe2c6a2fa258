package org.neboa.domain.internal.evaluation;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.neboa.api.Schema;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.domain.internal.math.Vectors;

/**
 * An RBM on which Gibbs chains mix poorly: {@code E = -(J / n) sum_ij (2 v_i - 1)(2 h_j - 1)}. By
 * symmetry, half of the mass has mostly ones.
 */
public record TwoModes(double coupling, int chains) {
  /** Odd, so that no row lies between the modes. */
  public static final int UNITS = 11;

  /** One chain's share of ones, after each sweep. */
  public record Trace(List<Double> ones) {
    public long crossings() {
      return IntStream.range(1, ones.size()).filter(t -> isUpper(t) != isUpper(t - 1)).count();
    }

    /** The share of its sweeps that end with mostly ones. */
    public double upperShare() {
      return IntStream.range(0, ones.size()).filter(this::isUpper).count() / (double) ones.size();
    }

    private boolean isUpper(int sweep) {
      return ones.get(sweep) > 0.5;
    }
  }

  /** The model, whose samples are every sweep of its chains in turn. */
  public Snapshot snapshot() {
    Array bias = Array.vector(Vectors.filled(UNITS, -2 * coupling));
    Array weights = Vectors.matrix(UNITS, UNITS, (i, j) -> 4 * coupling / UNITS);
    Settings settings =
        Settings.of("hidden", UNITS).with("chains", chains).with("burn-in", 0).with("thinning", 1);
    Named<Array> arrays = Named.of("W", weights).with("b", bias).with("c", bias);
    return new Snapshot("rbm", settings, Schema.binary(UNITS), arrays);
  }

  /** Takes one chain out of such a sample. */
  public Trace trace(Table sample, int chain) {
    IntFunction<Double> ones = t -> Arrays.stream(sample.row(t * chains + chain)).sum() / UNITS;
    return new Trace(Vectors.list(sample.rows() / chains, ones));
  }
}
