package org.neboa.domain.internal.conditioning;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.DoubleStream;
import org.neboa.api.CellDistribution;
import org.neboa.api.Kind;
import org.neboa.api.Model;
import org.neboa.api.Scores;
import org.neboa.api.Table;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.internal.math.CategoricalSampler;
import org.neboa.domain.internal.math.Vectors;

/**
 * Draws within a region one column at a time, by {@code P(A, B) = P(A) P(B | A)}. Each cell is
 * drawn within its ranges, and their probability joins the row's weight; so a rare range costs no
 * more than a common one. While the combinations of labels are few, all are listed and nothing is
 * random.
 *
 * <p>The given values are known cells from the start, so weights are relative to their probability.
 * A column whose distribution the model cannot tell is drawn last, and rows that miss weigh 0.
 */
final class ChainRuleSampler implements RegionSampler {
  private final Conditioning conditioning;
  private final Model model;
  private final Particles start;
  private final boolean sumsOutBlanks;

  ChainRuleSampler(Conditioning conditioning, Region given) {
    this.conditioning = conditioning;
    this.model = conditioning.model;
    double[] row = new double[model.schema().width()];
    Arrays.setAll(row, i -> conditioning.imputer.isPresent() ? given.onlyValue(i) : Double.NaN);
    Table known = Table.of(model.schema(), new double[][] {row});
    boolean fillsDirectly = conditioning.imputer.isPresent() && conditioning.weighted.isEmpty();
    this.sumsOutBlanks = fillsDirectly && model.canScore(known, conditioning.engine);
    Kind kind = fillsDirectly ? Kind.APPROXIMATE : Kind.EXACT;
    double logWeight = 0;
    if (sumsOutBlanks) {
      Scores marginal = model.score(known, conditioning.engine);
      kind = conditioning.kindOfRatio(marginal.kind());
      logWeight = Double.isInfinite(marginal.logDensity(0)) ? Double.NEGATIVE_INFINITY : 0;
    }
    this.start = new Particles(known, new double[] {logWeight}, kind, false);
  }

  @Override
  public Particles drawWithin(Region region, int count, long seed) {
    if (region.isEmpty() || !region.blanks().isEmpty() || Double.isInfinite(start.logTotal())) {
      return new Particles(start.rows, new double[] {Double.NEGATIVE_INFINITY}, start.kind, false);
    }
    Randomness randomness = Randomness.of(seed).branch("region");
    Particles rows = start;
    boolean drawn = false;
    boolean anyLeft = conditioning.weighted.isPresent();
    for (int column : region.ranges().keySet()) {
      int states = conditioning.states(column);
      if (!Double.isNaN(start.rows.get(0, column)) || Double.isInfinite(rows.logTotal())) {
        continue;
      }
      if (conditioning.conditioner.isEmpty() && !(sumsOutBlanks && states > 0)) {
        anyLeft = true;
      } else if (!drawn && states > 0 && (long) rows.rows.rows() * states <= count) {
        rows = listed(rows, column, region, seed);
      } else {
        rows = drawn(rows, drawn, column, region, count, randomness.branch(column));
        drawn = true;
      }
    }
    return anyLeft && !Double.isInfinite(rows.logTotal())
        ? filled(drawn ? rows : spread(rows, count, randomness), region, seed)
        : rows;
  }

  @Override
  public Table complete(Table partial, Region region, long seed) {
    return conditioning.imputer.isPresent() && partial.hasBlanks()
        ? conditioning.imputer.get().draw(partial, seed, conditioning.engine)
        : partial;
  }

  /** Each row once for each state that the region allows. */
  private Particles listed(Particles before, int column, Region region, long seed) {
    List<CellDistribution> each = conditioning.conditionals(before.rows, column, seed);
    Table.Builder rows = new Table.Builder(model.schema());
    DoubleStream.Builder logWeights = DoubleStream.builder();
    for (int r = 0; r < each.size(); r++) {
      double[] row = before.rows.row(r);
      double[] p = each.get(r).probabilities(conditioning.states(column));
      for (int state = 0; state < p.length; state++) {
        if (p[state] > 0 && region.allows(column, state)) {
          row[column] = state;
          rows.add(row);
          logWeights.add(before.logWeights[r] + Math.log(p[state]));
        }
      }
    }
    return new Particles(
        rows.build(), logWeights.build().toArray(), before.kind.and(each.get(0).kind()), false);
  }

  /** A row that cannot meet the ranges weighs 0, and keeps a blank there. */
  private Particles drawn(
      Particles given,
      boolean isSpread,
      int column,
      Region region,
      int count,
      Randomness randomness) {
    boolean allAlike = !isSpread && given.rows.rows() == 1;
    Particles before = isSpread ? given : spread(given, count, randomness.branch(0));
    List<CellDistribution> each =
        conditioning.conditionals(allAlike ? given.rows : before.rows, column, 0);
    List<Region.Range> ranges = Objects.requireNonNull(region.ranges().get(column));
    double[] u = randomness.uniforms(2 * count);
    Table.Builder rows = new Table.Builder(model.schema(), count);
    double[] logWeights = before.logWeights.clone();
    CategoricalSampler ofRange = new CategoricalSampler(new double[1]);
    for (int r = 0; r < count; r++) {
      CellDistribution p = each.get(allAlike ? 0 : r);
      if (r == 0 || !allAlike) {
        ofRange =
            new CategoricalSampler(
                ranges.stream().mapToDouble(own -> p.probability(own.low(), own.high())).toArray());
      }
      double[] row = before.rows.row(r);
      Region.Range range = ranges.get(ofRange.pick(u[2 * r]));
      row[column] =
          ofRange.total() > 0 ? p.draw(range.low(), range.high(), u[2 * r + 1]) : Double.NaN;
      logWeights[r] += Math.log(ofRange.total());
      rows.add(row);
    }
    return new Particles(
        rows.build(), logWeights, random(before.kind.and(each.get(0).kind())), !allAlike);
  }

  /** Fills the rows freely, and keeps the weights of those that land in the region. */
  private Particles filled(Particles before, Region region, long seed) {
    int count = before.rows.rows();
    Particles free = conditioning.draws(before.rows, seed);
    double[] logWeights = new double[count];
    Arrays.setAll(
        logWeights,
        r ->
            region.ranges().keySet().stream().allMatch(i -> region.allows(i, free.rows.get(r, i)))
                ? before.logWeights[r] + free.logWeights[r] + Math.log(count)
                : Double.NEGATIVE_INFINITY);
    return new Particles(free.rows, logWeights, random(before.kind), true);
  }

  /** Listed rows as {@code count} rows of equal weight. */
  private static Particles spread(Particles listed, int count, Randomness randomness) {
    return Particles.drawn(
        listed.resampled(count, randomness), Vectors.filled(count, listed.logTotal()), listed.kind);
  }

  private static Kind random(Kind kind) {
    return kind.and(Kind.ESTIMATE);
  }
}
