package org.neboa.architecture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.hipparchus.stat.StatUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.neboa.api.Annealed;
import org.neboa.api.Family;
import org.neboa.api.FitContext;
import org.neboa.api.Interval;
import org.neboa.api.Kind;
import org.neboa.api.Model;
import org.neboa.api.Progress;
import org.neboa.api.Schema;
import org.neboa.api.Scores;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.LayeredEnergy;
import org.neboa.domain.LayeredEnergyFamily;
import org.neboa.domain.Parameter;
import org.neboa.domain.testing.BitTables;
import org.neboa.internal.config.Families;

/** Energies of several blocks, against enumeration and a Gaussian's closed form. */
class LayeredEnergyTest {
  private static final Settings SMALL =
      Settings.of("ais-levels", 500).with("burn-in", 100).with("samples", 2000);

  private final Engine engine = Engines.ND4J_FUSED.open(DType.FLOAT64);

  @AfterEach
  void close() {
    engine.close();
  }

  @Test
  void aFittedDbmMatchesEnumeration() {
    Table train = BitTables.chain(400, 5, 0.9, 1);
    Settings settings = SMALL.with("hidden", 3).with("epochs", 150).with("learning-rate", 0.05);
    Model model =
        Families.installed().named("dbm").estimator(settings).fit(train, new FitContext(engine, 1));
    Named<Array> p = model.snapshot().arrays();
    double[] masses = new double[32];
    for (int state = 0; state < 1 << 11; state++) {
      int[] starts = {0, 5, 8, 11};
      double[][] x = new double[3][];
      double logMass = 0;
      for (int l = 0; l < 3; l++) {
        x[l] = new double[starts[l + 1] - starts[l]];
        for (int j = 0; j < x[l].length; j++) {
          x[l][j] = (state >> (starts[l] + j) & 1) - p.get("fixed_m" + l).get(j);
          logMass += x[l][j] * p.get("b" + l).get(j);
          for (int i = 0; l > 0 && i < x[l - 1].length; i++) {
            logMass += x[l - 1][i] * p.get("W" + l).get(i * 3 + j) * x[l][j];
          }
        }
      }
      masses[state & 31] += Math.exp(logMass);
    }
    assertMatches(model, masses);
    assertThat(model.score(train, engine).evaluation().meanLogDensity())
        .as("far above independent bits")
        .isGreaterThan(-5 * Math.log(2) + 1);
  }

  /** The hidden bits are coupled to each other, so the energy has no conditionals to give. */
  @Test
  void withoutConditionalsMetropolisMatchesEnumeration() {
    Family family =
        new Given(
            List.of(LayeredEnergy.Block.bits(2)),
            (p, x) -> {
              Tensor h = x.get(1);
              Tensor both = h.slice(1, 0, 1).times(h.slice(1, 1, 2)).sum(1);
              return x.get(0).sum(1).times(p.get("w")).times(h.sum(1).plus(-1)).plus(both);
            },
            (p, x) -> Optional.empty());
    double[] masses = new double[8];
    for (int state = 0; state < 32; state++) {
      int on = Integer.bitCount(state >> 3);
      masses[state & 7] +=
          Math.exp(-(Integer.bitCount(state & 7) * 0.8 * (on - 1) + (on == 2 ? 1 : 0)));
    }
    assertMatches(restore(family, Schema.binary(3), Named.none()), masses);
  }

  /**
   * With {@code E = -w v h} and a standard normal factor for each, v has the variance 1 / (1 -
   * w^2).
   */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void realBlocksMakeAGaussian(boolean hasConditionals) {
    Family family =
        new Given(
            List.of(LayeredEnergy.Block.reals(1)),
            (p, x) -> x.get(0).times(x.get(1)).times(p.get("w")).sum(1).negate(),
            (p, other) -> Optional.of(other.times(p.get("w"))).filter(any -> hasConditionals));
    Model model =
        restore(
            family,
            Schema.real(1),
            Named.of("centre", Array.vector(10)).with("scale", Array.vector(2)));
    double variance = 4 / (1 - 0.8 * 0.8);
    Scores scores = model.score(Table.of(model.schema(), new double[][] {{10}, {15}}), engine);
    for (int r = 0; r < 2; r++) {
      double truth = -Math.log(2 * Math.PI * variance) / 2 - r * 25 / variance / 2;
      assertThat(truth).isBetween(scores.interval(r).low(), scores.interval(r).high());
      assertThat(scores.logDensity(r)).isCloseTo(truth, within(0.1));
    }
    double[] drawn = model.sample(4000, 1, engine).column(0);
    assertThat(StatUtils.variance(drawn)).isCloseTo(variance, within(0.1 * variance));
  }

  private Model restore(Family family, Schema schema, Named<Array> more) {
    return family.restore(
        new Snapshot(family.name(), SMALL, schema, more.with("w", Array.vector(0.8))));
  }

  /** The masses are unnormalised, and bit i of an index is column i. */
  private void assertMatches(Model model, double[] masses) {
    double total = Arrays.stream(masses).sum();
    Interval logZ = ((Annealed) model).logZ(engine).interval().orElseThrow();
    assertThat(Math.log(total)).isBetween(logZ.low(), logZ.high());
    assertThat(logZ.high() - logZ.low()).isLessThan(0.2);
    Table all = BitTables.all(model.schema());
    ToIntFunction<double[]> index =
        row -> IntStream.range(0, row.length).map(i -> (int) row[i] << i).sum();
    Scores scores = model.score(all, engine);
    assertThat(scores.kind()).isEqualTo(Kind.LOWER_BOUND);
    Scores reverse = ((Annealed) model).reverseAnneal(all.head(1), 100, 1, engine, Progress.SILENT);
    assertThat(reverse.logDensity(0)).isCloseTo(scores.logDensity(0), within(0.2));
    Table drawn = model.sample(8000, 1, engine);
    double[] counts = new double[masses.length];
    IntStream.range(0, drawn.rows()).forEach(r -> counts[index.applyAsInt(drawn.row(r))]++);
    for (int r = 0; r < all.rows(); r++) {
      double p = masses[index.applyAsInt(all.row(r))] / total;
      assertThat(scores.logDensity(r)).isCloseTo(Math.log(p), within(0.15));
      assertThat(counts[index.applyAsInt(all.row(r))])
          .isCloseTo(8000 * p, within(4 * Math.sqrt(8000 * p) + 2));
    }
  }

  /** One weight w, and one hidden block. A conditional is a function of the other block. */
  private static final class Given extends LayeredEnergyFamily implements LayeredEnergy {
    private final List<Block> hidden;
    private final BiFunction<Named<Tensor>, List<Tensor>, Tensor> energy;
    private final BiFunction<Named<Tensor>, Tensor, Optional<Tensor>> conditional;

    Given(
        List<Block> hidden,
        BiFunction<Named<Tensor>, List<Tensor>, Tensor> energy,
        BiFunction<Named<Tensor>, Tensor, Optional<Tensor>> conditional) {
      this.hidden = hidden;
      this.energy = energy;
      this.conditional = conditional;
    }

    @Override
    public String name() {
      return "given";
    }

    @Override
    public String summary() {
      return "A given energy";
    }

    @Override
    protected boolean takesReals() {
      return true;
    }

    @Override
    protected List<Setting<?>> ownSettings() {
      return List.of();
    }

    @Override
    protected LayeredEnergy energy(Settings settings, Schema columns) {
      return this;
    }

    @Override
    public Tensor energy(Named<Tensor> p, List<Tensor> x) {
      return energy.apply(p, x);
    }

    @Override
    public List<Parameter> parameters() {
      return List.of(Parameter.zeros("w", 1));
    }

    @Override
    public List<Block> hidden() {
      return hidden;
    }

    @Override
    public Optional<Tensor> conditional(Named<Tensor> p, List<Tensor> x, int block) {
      return conditional.apply(p, x.get(1 - block));
    }
  }
}
