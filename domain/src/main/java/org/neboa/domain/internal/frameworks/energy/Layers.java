package org.neboa.domain.internal.frameworks.energy;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;
import org.neboa.domain.Gradients;
import org.neboa.domain.LayeredEnergy;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.ShapeCheck;

/** A family's energy over its blocks, with the mean field and the sweep that follow from it. */
public final class Layers {
  public static final Setting<Integer> ITERATIONS =
      Setting.integer("mean-field", 1, 1000, "passes of mean field over the hidden blocks")
          .byDefault(8)
          .adjustable();

  /** A block that has no conditional gets at most so many Metropolis moves in a sweep. */
  private static final int MOST_MOVES = 8;

  final LayeredEnergy energy;
  final Settings settings;
  private final List<LayeredEnergy.Block> blocks;

  public Layers(LayeredEnergy energy, LayeredEnergy.Block visible, Settings settings) {
    this.energy = energy;
    this.settings = settings;
    this.blocks = Stream.concat(Stream.of(visible), energy.hidden().stream()).toList();
  }

  int count() {
    return blocks.size();
  }

  int size(int block) {
    return blocks.get(block).size();
  }

  Units units(int block) {
    return blocks.get(block).isReal() ? Units.NORMALS : Units.BITS;
  }

  /** Each block's tensor or array, under a prefix and its number. */
  <T> Named<T> named(String prefix, IntFunction<T> each) {
    Named<T> all = Named.none();
    for (int l = 0; l < count(); l++) {
      all = all.with(prefix + l, each.apply(l));
    }
    return all;
  }

  /** Chains at these visible rows, with every hidden unit at 0. */
  Named<Array> chainsAt(String prefix, Array v) {
    return named(prefix, l -> l == 0 ? v : Array.zeros(v.type(), v.shape().with(1, size(l))));
  }

  List<Tensor> listed(String prefix, Named<Tensor> all) {
    return Vectors.list(count(), l -> all.get(prefix + l));
  }

  Tensor energy(Named<Tensor> p, List<Tensor> x) {
    return ShapeCheck.require(
        "LayeredEnergy.energy", energy.energy(p, x), Shape.of(x.get(0).extent(0)), x);
  }

  /** Visible rows, with every hidden unit at 0. */
  List<Tensor> from(Tensor v) {
    return Vectors.list(
        count(), l -> l == 0 ? v : Tensor.filled(v.type(), v.shape().with(1, size(l)), 0));
  }

  /**
   * The factorised q that is nearest to the hidden units' posterior.
   *
   * @param fields each block's natural parameters; the first is no more than a placeholder
   * @param means the visible rows, and then q's means
   */
  record Posterior(List<Tensor> fields, List<Tensor> means) {}

  /** No gradient passes through it, since the bound is flat in q at a fixed point. */
  Posterior meanField(Named<Tensor> p, Tensor v) {
    List<Tensor> means = new ArrayList<>(from(v));
    List<Tensor> fields = new ArrayList<>(means);
    for (int pass = 0; pass < settings.get(ITERATIONS); pass++) {
      for (int l = 1; l < count(); l++) {
        Optional<Tensor> exact = conditional(p, means, l);
        // Units that are coupled within a block would swing if all took a full step at once.
        Tensor field =
            exact.isPresent() ? exact.get() : slope(p, means, l).plus(fields.get(l)).times(0.5);
        fields.set(l, field.stopGradient());
        means.set(l, units(l).mean(fields.get(l)));
      }
    }
    return new Posterior(fields, means);
  }

  /** {@code -E(means) + H(q)}, which is at most the log of the rows' unnormalised density. */
  Tensor bound(Named<Tensor> p, Tensor v) {
    Posterior q = meanField(p, v);
    Tensor bound = units(0).logBaseMeasure(v).minus(energy(p, q.means));
    for (int l = 1; l < count(); l++) {
      bound = bound.plus(units(l).entropies(q.fields.get(l)).sum(1));
    }
    return bound;
  }

  /**
   * Moves each block in turn, the visible one last, under {@code exp(-beta E + (1 - beta) bases .
   * x)}.
   *
   * @param free 1 where a visible unit may move
   */
  List<Tensor> sweep(Named<Tensor> p, List<Tensor> start, Path path, Tensor free, Draws draws) {
    List<Tensor> x = new ArrayList<>(start);
    for (int l = count() - 1; l >= 0; l--) {
      Tensor moving = l == 0 ? free : free.scalar(1);
      Tensor pull = path.bases.get(l).times(path.beta.complement());
      Optional<Tensor> exact = conditional(p, x, l);
      if (exact.isPresent()) {
        x.set(
            l,
            moving.select(units(l).draw(exact.get().times(path.beta).plus(pull), draws), x.get(l)));
      }
      for (int move = 0; exact.isEmpty() && move < Math.min(MOST_MOVES, size(l)); move++) {
        Tensor now = x.get(l);
        Tensor where = draws.oneHot(now.type(), now.extent(0), size(l)).times(moving);
        Tensor before = logMass(p, x, l, path.beta, pull);
        // Flips that were all taken would keep the parity of the bits, so half are not offered.
        Tensor isOffered = draws.bits(Tensor.filled(now.type(), now.shape().with(1, 1), 0));
        x.set(l, units(l).perturb(now, where.times(isOffered), draws));
        Tensor takes = draws.accepts(logMass(p, x, l, path.beta, pull).minus(before));
        x.set(l, takes.reshape(now.extent(0), 1).select(x.get(l), now));
      }
    }
    return x;
  }

  /** A point between independent units with these natural parameters, at 0, and the model at 1. */
  record Path(Tensor beta, List<Tensor> bases) {}

  private Tensor logMass(Named<Tensor> p, List<Tensor> x, int l, Tensor beta, Tensor pull) {
    Tensor own = x.get(l).times(pull).sum(1).plus(units(l).logBaseMeasure(x.get(l)));
    return own.minus(energy(p, x).times(beta));
  }

  /** {@code -dE / dx_l}, which is the conditional's parameter wherever there is one. */
  Tensor slope(Named<Tensor> p, List<Tensor> x, int l) {
    List<Tensor> at = new ArrayList<>(x);
    at.set(l, x.get(l).stopGradient());
    return Gradients.of(energy(p, at).sum(), Named.of("x", at.get(l))).get("x").negate();
  }

  private Optional<Tensor> conditional(Named<Tensor> p, List<Tensor> x, int l) {
    return energy
        .conditional(p, List.copyOf(x), l)
        .map(own -> ShapeCheck.require("LayeredEnergy.conditional", own, x.get(l).shape(), x));
  }
}
