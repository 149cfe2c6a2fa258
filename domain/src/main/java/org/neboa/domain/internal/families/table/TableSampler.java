package org.neboa.domain.internal.families.table;

import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.DoubleSupplier;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.neboa.api.Kind;
import org.neboa.api.Region;
import org.neboa.api.Table;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Philox;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.internal.codecs.Offset;
import org.neboa.domain.internal.conditioning.Particles;
import org.neboa.domain.internal.conditioning.RegionSampler;
import org.neboa.domain.internal.families.table.columns.Allowed;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.RowGroups;

/** Draws the unknown cells of a table model's rows, freely or within a region. */
record TableSampler(TableCodec codec, Predictor predictor, List<int[]> orders, Engine engine) {
  /**
   * A row that fails this often keeps its last draw. Only known cells that contradict the rules
   * bring that about.
   */
  private static final int MOST_ROUNDS = 25;

  /** Extended rows as one pass left them. */
  record Drawn(double[][] rows, double[] logWeights) {}

  /** New rows, with their blanks. */
  double[][] sample(int count, long seed) {
    return fill(Collections.nCopies(count, unknown()), UnaryOperator.identity(), seed);
  }

  /** Fills the table's own columns, and leaves the unknown indicators so. */
  double[][] impute(List<double[]> rows, long seed) {
    return fill(rows, order -> ownColumns(termsFirst(order)), seed);
  }

  /**
   * The columns that are terms or totals, with each total's widest term last, and then the rest.
   */
  int[] termsFirst(int[] order) {
    return IntStream.concat(
            Arrays.stream(order)
                .filter(column -> !codec.columns.get(column).offset.equals(Offset.NONE))
                .flatMap(codec::withTerms),
            Arrays.stream(order))
        .distinct()
        .toArray();
  }

  /** One pass over a batch, which is changed in place. Each row has its own random numbers. */
  Drawn pass(double[][] rows, int[] order, Filler.Wanted wanted, IntFunction<Randomness> ofRow) {
    List<DoubleSupplier> uniforms =
        IntStream.range(0, rows.length).mapToObj(ofRow).map(TableSampler::uniforms).toList();
    Filler filler = new Filler(codec, rows, predictor.start(rows.length, engine), uniforms, wanted);
    Arrays.stream(order).forEach(filler::fill);
    return new Drawn(
        rows, IntStream.range(0, rows.length).mapToDouble(filler::logWeight).toArray());
  }

  /**
   * Weighs rows drawn in the model's own orders, so they stand for the very density that it scores
   * with. The weights are uneven when a rare condition comes late in the order.
   */
  RegionSampler inOwnOrder() {
    return new InRegion(this, false);
  }

  /**
   * Draws the restricted columns first, so a rare condition costs no more than a common one. The
   * network's conditionals in that order only approximate those of its density.
   */
  RegionSampler conditionsFirst() {
    return new InRegion(this, true);
  }

  private record InRegion(TableSampler sampler, boolean conditionsFirst) implements RegionSampler {
    @Override
    public Particles meet(Region region, int count, long seed) {
      TableCodec codec = sampler.codec;
      Map<Integer, List<Allowed>> ranges = sampler.extendedRanges(region);
      Filler.Wanted wanted = new Filler.Wanted(ranges, conditionsFirst);
      boolean possible = region.blanks().stream().allMatch(column -> codec.indicator(column) >= 0);
      Randomness randomness = Randomness.of(seed).branch("region");
      double[][] rows = new double[count][];
      Arrays.setAll(rows, r -> sampler.unknown());
      double[] logWeights = Vectors.filled(count, Double.NEGATIVE_INFINITY);
      int members = !possible ? 0 : conditionsFirst ? 1 : sampler.orders.size();
      int[] memberOfRow = sampler.members(randomness, count, members);
      for (int member = 0; member < members; member++) {
        int[] order =
            conditionsFirst
                ? ranges.keySet().stream().flatMapToInt(codec::withTerms).distinct().toArray()
                : upToLast(sampler.orders.get(member), ranges.keySet());
        for (int[] batch : Predictor.batches(RowGroups.members(memberOfRow, member)).toList()) {
          double[][] own = Arrays.stream(batch).mapToObj(r -> rows[r]).toArray(double[][]::new);
          Drawn drawn = sampler.pass(own, order, wanted, i -> randomness.branch(batch[i]));
          IntStream.range(0, batch.length).forEach(i -> logWeights[batch[i]] = drawn.logWeights[i]);
        }
      }
      return Particles.drawn(
          sampler.toTable(rows), logWeights, conditionsFirst ? Kind.APPROXIMATE : Kind.ESTIMATE);
    }

    /** A cell that is still open may turn out blank, so its indicator is unknown too. */
    @Override
    public Table complete(Table partial, Region region, long seed) {
      List<double[]> rows =
          IntStream.range(0, partial.rows())
              .mapToObj(r -> sampler.codec.extended(partial.row(r), region.blanks()::contains))
              .toList();
      return sampler.toTable(sampler.fill(rows, UnaryOperator.identity(), seed));
    }

    private static int[] upToLast(int[] order, Set<Integer> columns) {
      int last =
          IntStream.range(0, order.length).filter(i -> columns.contains(order[i])).max().orElse(-1);
      return Arrays.copyOf(order, last + 1);
    }
  }

  Table toTable(double[][] rows) {
    Table.Builder table = new Table.Builder(codec.schema, rows.length);
    Arrays.stream(rows).forEach(row -> table.add(Arrays.copyOf(row, codec.schema.width())));
    return table.build();
  }

  /** A region's ranges, after those of the indicators that say its cells are there, or blank. */
  private Map<Integer, List<Allowed>> extendedRanges(Region region) {
    Map<Integer, List<Allowed>> ranges = new LinkedHashMap<>();
    region.blanks().stream()
        .map(codec::indicator)
        .filter(indicator -> indicator >= 0)
        .forEach(indicator -> ranges.put(indicator, List.of(Allowed.only(1))));
    region
        .ranges()
        .forEach(
            (column, own) -> {
              codec
                  .withTerms(column)
                  .map(codec::indicator)
                  .filter(indicator -> indicator >= 0)
                  .forEach(indicator -> ranges.putIfAbsent(indicator, List.of(Allowed.only(0))));
              ranges.put(
                  column,
                  own.stream().map(each -> Allowed.between(each.low(), each.high())).toList());
            });
    return ranges;
  }

  /** Each row takes one ordering at random, and is drawn again for as long as it fails. */
  private double[][] fill(List<double[]> given, UnaryOperator<int[]> reordered, long seed) {
    Randomness randomness = Randomness.of(seed).branch("sample");
    int[] memberOfRow = members(randomness, given.size(), orders.size());
    double[][] filled = new double[given.size()][];
    for (int member : Arrays.stream(memberOfRow).distinct().toArray()) {
      int[] order = reordered.apply(orders.get(member));
      int[] open = RowGroups.members(memberOfRow, member);
      for (int round = 0; round < MOST_ROUNDS && open.length > 0; round++) {
        Randomness ofRound = randomness.branch(round);
        IntStream.Builder failed = IntStream.builder();
        for (int[] batch : Predictor.batches(open).toList()) {
          double[][] rows =
              Arrays.stream(batch).mapToObj(r -> given.get(r).clone()).toArray(double[][]::new);
          Drawn drawn = pass(rows, order, Filler.Wanted.NOTHING, i -> ofRound.branch(batch[i]));
          for (int i = 0; i < batch.length; i++) {
            filled[batch[i]] = rows[i];
            if (drawn.logWeights[i] == Double.NEGATIVE_INFINITY) {
              failed.add(batch[i]);
            }
          }
        }
        open = failed.build().toArray();
      }
    }
    return filled;
  }

  private int[] members(Randomness randomness, int rows, int members) {
    return Arrays.stream(randomness.uniforms(rows)).mapToInt(u -> (int) (u * members)).toArray();
  }

  private int[] ownColumns(int[] order) {
    return Arrays.stream(order).filter(column -> column < codec.schema.width()).toArray();
  }

  private double[] unknown() {
    return Vectors.filled(codec.columns.size(), Double.NaN);
  }

  private static DoubleSupplier uniforms(Randomness randomness) {
    long[] key = randomness.seed().toLongs();
    Philox philox = new Philox(key[0], key[1]);
    int[] drawn = {0};
    return () -> ((philox.bits(drawn[0]++) >>> 12) + 0.5) * 0x1p-52;
  }
}
