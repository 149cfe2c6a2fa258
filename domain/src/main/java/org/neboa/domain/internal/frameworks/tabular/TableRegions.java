package org.neboa.domain.internal.frameworks.tabular;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.Kind;
import org.neboa.api.Table;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.internal.conditioning.Particles;
import org.neboa.domain.internal.conditioning.Region;
import org.neboa.domain.internal.conditioning.RegionSampler;
import org.neboa.domain.internal.frameworks.orderless.OrderingEnsemble;
import org.neboa.domain.internal.frameworks.tabular.columns.Allowed;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.RowGroups;

/** Weighted draws of a table model's rows within a region. */
public record TableRegions(TableSampler sampler, Order order) implements RegionSampler {
  /** The order in which columns are drawn. */
  public enum Order {
    /**
     * The model's own, as far as the last restricted column. The rows then stand for the very
     * density that it scores with, but their weights are uneven if a rare condition comes late.
     */
    OWN,
    /** The same to the end of the row. */
    OWN_AND_WHOLE,
    /**
     * The restricted columns alone, so a rare condition costs no more than a common one. The
     * network's conditionals in that order only approximate those of its density.
     */
    CONDITIONS_FIRST
  }

  @Override
  public Particles drawWithin(Region region, int count, long seed) {
    boolean isFirst = order == Order.CONDITIONS_FIRST;
    Filler.Wanted wanted =
        new Filler.Wanted(extendedRanges(region), isFirst, Filler.Wanted.CANDIDATES);
    Randomness randomness = Randomness.of(seed).branch("region");
    double[][] rows = Stream.generate(sampler::unknown).limit(count).toArray(double[][]::new);
    double[] logWeights = Vectors.filled(count, Double.NEGATIVE_INFINITY);
    int members = isFirst ? 1 : sampler.chains().size();
    int[] memberOfRow = OrderingEnsemble.members(randomness, count, members);
    boolean possible =
        region.blanks().stream().allMatch(column -> sampler.codec().indicator(column) >= 0);
    for (int member = 0; possible && member < members; member++) {
      Chain whole = sampler.chains().get(member);
      Chain columns =
          new Chain(whole.predictor(), columns(whole.order(), wanted.ranges().keySet()));
      for (int[] batch : RowBatches.of(RowGroups.members(memberOfRow, member))) {
        double[][] own = RowBatches.select(rows, batch);
        double[] logs = sampler.pass(own, columns, wanted, i -> randomness.branch(batch[i]));
        IntStream.range(0, batch.length).forEach(i -> logWeights[batch[i]] = logs[i]);
      }
    }
    return Particles.drawn(
        sampler.toTable(rows), logWeights, isFirst ? Kind.APPROXIMATE : Kind.ESTIMATE);
  }

  /** The own order draws every indicator first, and a partial row would lose them. */
  @Override
  public RegionSampler ofRows() {
    return order == Order.OWN ? new TableRegions(sampler, Order.OWN_AND_WHOLE) : this;
  }

  /** A cell that is still open may turn out blank, so its indicator is unknown too. */
  @Override
  public Table complete(Table partial, Region region, long seed) {
    if (order == Order.OWN_AND_WHOLE) {
      return partial;
    }
    double[][] rows = new double[partial.rows()][];
    Arrays.setAll(rows, r -> sampler.codec().extended(partial.row(r), region.blanks()::contains));
    return sampler.toTable(sampler.complete(rows, seed));
  }

  private int[] columns(int[] own, Set<Integer> restricted) {
    return switch (order) {
      case OWN_AND_WHOLE -> own;
      case OWN -> {
        int[] places = Vectors.where(own.length, i -> restricted.contains(own[i]));
        yield Arrays.copyOf(own, 1 + Arrays.stream(places).max().orElse(-1));
      }
      case CONDITIONS_FIRST ->
          restricted.stream().flatMapToInt(sampler.codec()::withTerms).distinct().toArray();
    };
  }

  /** A region's ranges, each after those of the indicators that say if its cells are blank. */
  private Map<Integer, List<Allowed>> extendedRanges(Region region) {
    TableCodec codec = sampler.codec();
    Map<Integer, List<Allowed>> ranges = new LinkedHashMap<>();
    region.blanks().stream()
        .map(codec::indicator)
        .filter(indicator -> indicator >= 0)
        .forEach(indicator -> ranges.put(indicator, List.of(Allowed.only(1))));
    for (Map.Entry<Integer, List<Region.Range>> entry : region.ranges().entrySet()) {
      IntStream indicators = codec.withTerms(entry.getKey()).map(codec::indicator);
      indicators.filter(i -> i >= 0).forEach(i -> ranges.putIfAbsent(i, List.of(Allowed.only(0))));
      Stream<Allowed> own = entry.getValue().stream().map(r -> Allowed.between(r.low(), r.high()));
      ranges.put(entry.getKey(), own.toList());
    }
    return ranges;
  }
}
