package org.neboa.domain.internal.privacy;

import com.google.common.primitives.Ints;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.apache.commons.numbers.gamma.InverseErfc;
import org.neboa.api.Table;
import org.neboa.domain.internal.math.CategoricalSampler;
import org.neboa.domain.internal.math.Tally;

/**
 * Holds a private fit's rows and its budget, and answers only with noise. Adding or removing a
 * subject changes counts by at most its rows, m. So noise of the variance {@code m^2 / (2 rho)}
 * costs rho.
 */
public final class Vault implements Curator {
  private final Table rows;
  private final int m;
  private final ExactNoise noise;
  private final Map<List<Integer>, long[]> marginals = new HashMap<>();
  private Budget left;
  private int[] sizes = {};
  private int[][] states = {};

  /**
   * Takes over some rows.
   *
   * @param rowsPerSubject empty if each row is a subject. Otherwise a subject gives at most so
   *     many, and a row without one is left out
   * @param secrets 64 unpredictable bits at each call
   */
  public Vault(Table all, OptionalInt rowsPerSubject, Budget budget, LongSupplier secrets) {
    this.noise = new ExactNoise(secrets);
    this.m = rowsPerSubject.orElse(1);
    this.rows = rowsPerSubject.isEmpty() ? all : all.selectRows(limited(all));
    this.left = budget;
  }

  @Override
  public Budget left() {
    return left;
  }

  @Override
  public double deviation(double rho) {
    return Math.sqrt((double) variance(rho));
  }

  @Override
  public long rows(double rho) {
    return noisy(new long[] {rows.rows()}, rho)[0];
  }

  /**
   * A subject brings up to m new labels, each up to m times. The noise passes z + 1 no more often
   * than a normal passes z.
   */
  @Override
  public NavigableMap<String, Long> labels(
      int column, Set<String> known, double rho, double delta) {
    pay(rho, delta);
    double threshold = m + 1 + deviation(rho) * Math.sqrt(2) * InverseErfc.value(2 * delta / m);
    List<String> all = rows.schema().columns().get(column).labels();
    NavigableMap<String, Long> counts = new TreeMap<>();
    rows.known(column).forEach(label -> counts.merge(all.get((int) label), 1L, Long::sum));
    counts.keySet().removeAll(known);
    counts.replaceAll((label, count) -> count + noise.gaussian(variance(rho)));
    counts.values().removeIf(count -> count < threshold);
    return new TreeMap<>(counts);
  }

  @Override
  public long[] decimals(int column, double rho) {
    IntStream each =
        rows.known(column).mapToInt(x -> BigDecimal.valueOf(x).stripTrailingZeros().scale());
    return noisy(
        counted(each.map(scale -> Math.max(0, Math.min(MOST_DECIMALS, scale))), MOST_DECIMALS + 1),
        rho);
  }

  @Override
  public long[] histogram(Cut cut, double rho) {
    return noisy(counted(Arrays.stream(cut.cells(rows)), cut.size() + 2), rho);
  }

  @Override
  public void encode(List<Cut.Variable> variables) {
    marginals.clear();
    sizes = variables.stream().mapToInt(Cut.Variable::states).toArray();
    states = variables.stream().map(this::states).toArray(int[][]::new);
  }

  @Override
  public long[] marginal(int[] variables, double rho) {
    return noisy(exact(variables), rho);
  }

  /** At epsilon it costs {@code epsilon^2 / 8} (Cesar and Rogers 2021). */
  @Override
  public int worst(List<Guess> guesses, double rho) {
    pay(rho, 0);
    long sensitivity =
        (long) m * guesses.stream().mapToInt(own -> Math.abs(own.weight())).max().orElseThrow();
    long[] errors = guesses.stream().mapToLong(this::error).toArray();
    return noise.choice(errors, (long) Math.ceil(2.0 * (double) sensitivity / Math.sqrt(8 * rho)));
  }

  private long error(Guess guess) {
    long[] counts = exact(guess.variables());
    long distance = 0;
    for (int i = 0; i < counts.length; i++) {
      distance += Math.abs(counts[i] - guess.counts()[i]);
    }
    return guess.weight() * (distance - guess.allowance());
  }

  /** Each subject's rows, or m of them at random. */
  private int[] limited(Table all) {
    Map<Double, List<Integer>> bySubject = new LinkedHashMap<>();
    for (int r = 0; r < all.rows(); r++) {
      bySubject
          .computeIfAbsent(all.fingerprints().knownSubject(r), first -> new ArrayList<>())
          .add(r);
    }
    bySubject.remove(Double.NaN);
    return bySubject.values().stream()
        .flatMapToInt(
            own -> {
              int kept = Math.min(m, own.size());
              for (int i = 0; i < kept; i++) {
                Collections.swap(own, i, i + noise.below(own.size() - i));
              }
              return own.stream().limit(kept).mapToInt(r -> r);
            })
        .toArray();
  }

  private int[] states(Cut.Variable variable) {
    int size = variable.cut().size();
    CategoricalSampler any = new CategoricalSampler(variable.shares());
    IntUnaryOperator state =
        cell ->
            cell < size
                ? cell
                : variable.hasBlanks() && (cell > size || variable.othersAreBlank())
                    ? size
                    : any.pick(noise.uniform());
    return Arrays.stream(variable.cut().cells(rows)).map(state).toArray();
  }

  private long[] exact(int[] variables) {
    return marginals.computeIfAbsent(
        Ints.asList(variables.clone()), key -> Tally.of(states, sizes, variables));
  }

  private long[] noisy(long[] counts, double rho) {
    pay(rho, 0);
    return Arrays.stream(counts).map(count -> count + noise.gaussian(variance(rho))).toArray();
  }

  private long variance(double rho) {
    return Math.addExact((long) ((double) m * m / (2 * rho)), 1);
  }

  private void pay(double rho, double delta) {
    if (!(rho > 0 && rho <= left.rho() && delta >= 0 && delta <= left.delta())) {
      throw new IllegalStateException("a measurement would pass the privacy budget");
    }
    left = new Budget(left.rho() - rho, left.delta() - delta);
  }

  private static long[] counted(IntStream cells, int size) {
    long[] counts = new long[size];
    cells.forEach(cell -> counts[cell]++);
    return counts;
  }
}
