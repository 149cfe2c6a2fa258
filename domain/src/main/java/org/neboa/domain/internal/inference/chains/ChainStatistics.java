package org.neboa.domain.internal.inference.chains;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.hipparchus.stat.StatUtils;
import org.neboa.api.Setting;
import org.neboa.api.tensor.Shape;
import org.neboa.domain.internal.math.Vectors;

/**
 * Means of some quantities over independent chains, each cut in two halves. Errors come from the
 * spread between chains, so they need no model of the correlation within one.
 */
public final class ChainStatistics {
  public static final Setting<Integer> CHAINS =
      Setting.integer("chains", 2, 100_000, "independent chains");
  public static final Setting<Integer> BURN_IN =
      Setting.integer("burn-in", 0, 100_000_000, "sweeps before a chain's first sample")
          .byDefault(500);
  public static final Setting<Integer> SAMPLES =
      Setting.integer("samples", 4, 100_000_000, "samples kept from each chain").byDefault(1000);
  public static final Setting<Integer> THINNING =
      Setting.integer("thinning", 1, 100_000_000, "sweeps between a chain's samples").byDefault(1);
  public static final List<Setting<?>> SETTINGS = List.of(CHAINS, BURN_IN, SAMPLES, THINNING);

  /** Above this R-hat, the chains are taken to disagree. */
  private static final double LARGEST_R_HAT = 1.05;

  private final int chains;
  private final int half;
  private final double[] sums;
  private final double[] squares;

  /** Of an odd number of samples, the last is not counted. */
  public ChainStatistics(int quantities, int chains, int samples) {
    this.chains = chains;
    this.half = samples / 2;
    this.sums = new double[Shape.of(quantities, 2, chains).size()];
    this.squares = new double[sums.length];
  }

  /** Records one sample's value of a quantity. A value that is never recorded counts as 0. */
  public void add(int quantity, int chain, int sample, double value) {
    if (sample < 2 * half) {
      int at = (quantity * chains + chain) * 2 + sample / half;
      sums[at] += value;
      squares[at] += value * value;
    }
  }

  public double count() {
    return 2.0 * half * chains;
  }

  public double mean(int quantity) {
    return halves(quantity).mapToDouble(at -> sums[at]).sum() / count();
  }

  public double stdError(int quantity) {
    int first = 2 * chains * quantity;
    double[] ofChains =
        Vectors.of(chains, c -> (sums[first + 2 * c] + sums[first + 2 * c + 1]) / (2 * half));
    return Math.sqrt(StatUtils.variance(ofChains) / chains);
  }

  /** The largest split R-hat (Gelman et al. 2013); infinite if chains rest at different values. */
  public double rHat() {
    return varying().mapToDouble(i -> Math.sqrt(variance(i) / within(i))).max().orElse(1);
  }

  /** The effective sample size of the quantity for which it is smallest. */
  public double effectiveSize() {
    IntToDoubleFunction size = i -> variance(i) / Math.pow(stdError(i), 2);
    return varying().mapToDouble(size).reduce(count(), Math::min);
  }

  public Optional<String> disagreement() {
    double rHat = rHat();
    String shown = Double.isInfinite(rHat) ? "infinite" : String.format(Locale.ROOT, "%.2f", rHat);
    String warning =
        "The chains disagree (R-hat is %s, above %s), so the answer may be far off; raise burn-in and samples, or try another method.";
    return Optional.of(warning.formatted(shown, LARGEST_R_HAT)).filter(own -> rHat > LARGEST_R_HAT);
  }

  private IntStream varying() {
    return IntStream.range(0, sums.length / (2 * chains)).filter(i -> variance(i) > 0);
  }

  private double within(int quantity) {
    IntToDoubleFunction ofHalf = at -> (squares[at] - sums[at] * sums[at] / half) / (half - 1);
    return Math.max(0, halves(quantity).mapToDouble(ofHalf).average().orElseThrow());
  }

  private double variance(int quantity) {
    return within(quantity) * (half - 1) / half
        + StatUtils.variance(halves(quantity).mapToDouble(at -> sums[at] / half).toArray());
  }

  private IntStream halves(int quantity) {
    return IntStream.range(2 * chains * quantity, 2 * chains * (quantity + 1));
  }
}
