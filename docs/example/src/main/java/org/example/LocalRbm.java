package org.example;

import java.util.List;
import java.util.stream.IntStream;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Energy;
import org.neboa.domain.EnergyFamily;
import org.neboa.domain.Parameter;

/**
 * An energy family in which each hidden unit sees only a window of neighbouring columns.
 *
 * <pre>
 * E(v, h) = -b . v - c . h - v (W * M) h,    M_ij = 1 if column i is in unit j's window
 * </pre>
 */
public final class LocalRbm extends EnergyFamily {
  private static final Setting<Integer> HIDDEN =
      Setting.integer("hidden", 1, 10_000, "hidden units").byDefault(20);
  private static final Setting<Integer> WINDOW =
      Setting.integer("window", 1, 100_000, "columns that a hidden unit sees").byDefault(3);

  @Override
  public String name() {
    return "local-rbm";
  }

  @Override
  public String summary() {
    return "A restricted Boltzmann machine whose hidden units see windows of columns";
  }

  @Override
  protected List<Setting<?>> ownSettings() {
    return List.of(HIDDEN, WINDOW);
  }

  @Override
  protected int hiddenUnits(Settings settings) {
    return settings.get(HIDDEN);
  }

  @Override
  protected List<Parameter> parameters(Settings settings, int columns) {
    return List.of(
        Parameter.normal("W", 0.1, columns, settings.get(HIDDEN)),
        Parameter.baseRateLogits("b", columns),
        Parameter.zeros("c", settings.get(HIDDEN)));
  }

  @Override
  protected Energy energy(Settings settings) {
    return new Windows(settings.get(WINDOW));
  }

  private record Windows(int window) implements Energy {
    @Override
    public Tensor visibleEnergy(Named<Tensor> p, Tensor v) {
      return v.times(p.get("b")).sum(1).negate();
    }

    @Override
    public Tensor hiddenEnergy(Named<Tensor> p, Tensor h) {
      return h.times(p.get("c")).sum(1).negate();
    }

    @Override
    public Tensor hiddenLogits(Named<Tensor> p, Tensor v) {
      return v.matmul(masked(p.get("W"))).plus(p.get("c"));
    }

    @Override
    public Tensor visibleLogits(Named<Tensor> p, Tensor h) {
      return h.matmul(masked(p.get("W")), false, true).plus(p.get("b"));
    }

    /** The windows start evenly along the row, and wrap round its end. */
    private Tensor masked(Tensor W) {
      int D = W.extent(0);
      int H = W.extent(1);
      double[] M =
          IntStream.range(0, D * H)
              .mapToDouble(cell -> Math.floorMod(cell / H - cell % H * D / H, D) < window ? 1 : 0)
              .toArray();
      return W.times(Tensor.constant(Array.of(W.shape(), M).cast(W.type())));
    }
  }
}
