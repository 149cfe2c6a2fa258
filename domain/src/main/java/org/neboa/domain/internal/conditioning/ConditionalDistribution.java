package org.neboa.domain.internal.conditioning;

import com.google.common.primitives.Doubles;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import org.neboa.api.CellDistribution;
import org.neboa.api.Conditioner;
import org.neboa.api.Figure;
import org.neboa.api.InputException;
import org.neboa.api.Interval;
import org.neboa.api.Kind;
import org.neboa.api.Progress;
import org.neboa.api.Table;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.internal.math.Vectors;

/** A model's distribution within a region: its rows, an event's probability, and a column. */
public record ConditionalDistribution(
    Conditioning conditioning, List<RegionSampler> samplers, Region given, long seed) {
  /** Draws for one probability or one column. */
  private static final int DRAWS = 10_000;

  /** A sampler whose draws are worth fewer rows than this gives way to the next. */
  private static final int ENOUGH = 100;

  /** Below this, there is no answer. */
  private static final int LEAST = 10;

  /** Resampling from fewer candidates would be biased. */
  private static final int LEAST_CANDIDATES = 1024;

  private static final int MOST_CANDIDATES = 200_000;

  /** Candidates for each row, after which repeats are accepted. */
  private static final int AMPLE = 8;

  /** Candidates for each row that a more exact sampler may cost, judged from a short trial. */
  private static final int AFFORDABLE = 4;

  private static final int TRIAL = 256;
  private static final int ROWS_AT_ONCE = 4096;

  /** {@code P(event, given) / P(given)}, from the same random numbers, so most noise cancels. */
  public Figure probability(Region event) {
    Region both = given.and(event);
    for (int i = 0; ; i++) {
      boolean isLast = i == samplers.size() - 1;
      Particles all = samplers.get(i).drawWithin(given, DRAWS, seed);
      if (isLast || suffices(all, ENOUGH)) {
        require(all, LEAST);
        if (both.isEmpty()) {
          return Figure.exact(0);
        }
        Particles some = samplers.get(i).drawWithin(both, DRAWS, seed);
        if (isLast || suffices(some, ENOUGH)) {
          return ratio(some, all);
        }
      }
    }
  }

  /** A column's distribution among the rows in which it is not blank. */
  public CellDistribution column(int column) {
    Region known = given.and(Region.within(column, Region.Range.ANY));
    if (conditioning.model() instanceof Conditioner
        && conditioning.samplers().isEmpty()
        && given.blanks().isEmpty()
        && given.ranges().keySet().stream()
            .allMatch(i -> i != column && !Double.isNaN(given.onlyValue(i)))) {
      Table row = samplers.get(0).drawWithin(given, 1, seed).rows();
      return conditioning.conditionals(row, column, seed).get(0);
    }
    for (int i = 0; ; i++) {
      Particles rows = samplers.get(i).drawWithin(known, DRAWS, seed);
      if (i == samplers.size() - 1 || suffices(rows, DRAWS / 10)) {
        return require(rows, LEAST).column(column, rows.kind());
      }
    }
  }

  /** Draws the restricted cells with weights, resamples those, and then draws the other cells. */
  public Table sample(int count, Progress progress) {
    List<RegionSampler> others = samplers.subList(0, samplers.size() - 1);
    RegionSampler surest = samplers.get(samplers.size() - 1);
    RegionSampler sampler =
        others.stream().filter(this::isCheap).findFirst().orElse(surest).ofRows();
    Table.Builder all = new Table.Builder(conditioning.model().schema(), count);
    for (int first = 0; first < count; first += ROWS_AT_ONCE) {
      int size = Math.min(ROWS_AT_ONCE, count - first);
      Randomness randomness = Randomness.of(seed).branch("given").branch(first);
      Particles candidates = candidates(sampler, size, randomness.branch("candidates"));
      progress.note(described(candidates, size));
      Table partial = candidates.resampled(size, randomness);
      Table rows = sampler.complete(partial, given, randomness.branch("rest").asLong());
      IntStream.range(0, size).mapToObj(rows::row).forEach(all::add);
    }
    return all.build();
  }

  /** Whether a trial shows that a few candidates for each row will do. */
  private boolean isCheap(RegionSampler sampler) {
    double[] shares = Particles.shares(sampler.drawWithin(given, TRIAL, seed).logWeights());
    double largest = Arrays.stream(shares).max().orElseThrow();
    return largest > 0 && largest * TRIAL < AFFORDABLE;
  }

  /** Draws until resampling would repeat no row, or until that has cost too much. */
  private Particles candidates(RegionSampler sampler, int count, Randomness randomness) {
    int step = Math.max(LEAST_CANDIDATES, count);
    Table.Builder kept = new Table.Builder(conditioning.model().schema());
    double[] logWeights = {};
    for (int tried = step; ; tried += step) {
      conditioning.engine().checkCancelled();
      Particles more = sampler.drawWithin(given, step, randomness.branch(tried).asLong());
      if (!more.hasRandomTotal()) {
        return require(more, 0);
      }
      double[] own = more.logWeights();
      int[] met = Vectors.where(step, r -> Double.isFinite(own[r]));
      Arrays.stream(met).mapToObj(more.rows()::row).forEach(kept::add);
      logWeights = Doubles.concat(logWeights, Vectors.at(own, met));
      double[] shares = Particles.shares(logWeights);
      int wanted = Math.max(ENOUGH, count);
      boolean repeatsNone = Arrays.stream(shares).max().orElse(1) * wanted < 1.001;
      boolean isAmple = tried >= AMPLE * step && Particles.effectiveSize(shares) >= wanted;
      if (repeatsNone || tried >= MOST_CANDIDATES || isAmple) {
        return require(new Particles(kept.build(), logWeights, more.kind(), true), LEAST);
      }
    }
  }

  private static String described(Particles candidates, int count) {
    if (candidates.hasRandomTotal() && candidates.effectiveSize() < 0.99 * count) {
      return "The conditions are hard to meet together, so rows repeat in the columns that they"
          + " name, or in all; the sample is approximate.";
    }
    String estimate = "they were chosen from weighted draws, so their distribution is an estimate.";
    String how = candidates.hasRandomTotal() ? estimate : "their distribution is exact.";
    boolean isRough = candidates.kind() == Kind.APPROXIMATE;
    return "The rows meet the conditions; "
        + (isRough ? "their distribution is approximate." : how);
  }

  /** The error is the delta method's, with the draws of the same random numbers paired. */
  private static Figure ratio(Particles some, Particles all) {
    double p = Math.min(1, Math.exp(some.logTotal() - all.logTotal()));
    Kind kind = some.kind().and(all.kind()) == Kind.APPROXIMATE ? Kind.APPROXIMATE : Kind.EXACT;
    if (!some.hasRandomTotal() && !all.hasRandomTotal()) {
      return Figure.of(p, kind);
    }
    double[] above = sharesOfDraws(some);
    double[] below = sharesOfDraws(all);
    double error = p * Math.sqrt(Vectors.sum(DRAWS, r -> Math.pow(above[r] - below[r], 2)));
    // Where draws only hit or miss, no hit or no miss shows no error, so Wilson's margin is added.
    boolean counted =
        IntStream.range(0, DRAWS)
            .allMatch(r -> above[r] == 0 || Math.abs(p * above[r] / below[r] - 1) < 1e-9);
    double margin = counted ? 9 / (Particles.effectiveSize(below) + 9) : 0;
    Interval around = Interval.around(p, error);
    Interval wider =
        new Interval(Math.max(0, around.low() - margin), Math.min(1, around.high() + margin));
    return new Figure(p, kind.and(Kind.ESTIMATE), OptionalDouble.of(error), Optional.of(wider));
  }

  private static double[] sharesOfDraws(Particles rows) {
    boolean isRandom = rows.hasRandomTotal();
    return isRandom ? Particles.shares(rows.logWeights()) : Vectors.filled(DRAWS, 1.0 / DRAWS);
  }

  private static boolean suffices(Particles rows, int least) {
    return Double.isFinite(rows.logTotal())
        && (!rows.hasRandomTotal() || rows.effectiveSize() >= least);
  }

  private Particles require(Particles rows, int least) {
    if (suffices(rows, least)) {
      return rows;
    }
    boolean byChance = rows.hasRandomTotal() && !(conditioning.model() instanceof Conditioner);
    throw new InputException(
        byChance
            ? "too few of the rows that %s draws meet these conditions; table and gmm can meet rare conditions"
                .formatted(conditioning.model().snapshot().family())
            : Double.isFinite(rows.logTotal())
                ? "under the model these conditions almost never hold together"
                : "these conditions are impossible under the model, or outside its training rows' range");
  }
}
