package org.neboa.domain.internal.frameworks.tabular;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.neboa.api.Kind;
import org.neboa.api.Table;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Philox;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.internal.conditioning.Particles;
import org.neboa.domain.internal.conditioning.WeightedValues;
import org.neboa.domain.internal.frameworks.orderless.OrderingEnsemble;
import org.neboa.domain.internal.frameworks.tabular.columns.Offset;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.RowGroups;

/** Draws the unknown cells of a table model's rows. */
public record TableSampler(TableCodec codec, List<Chain> chains, Engine engine) {
  /**
   * A row that fails this often keeps its last draw. Only known cells that contradict the rules
   * bring that about.
   */
  private static final int MOST_ROUNDS = 25;

  /** So many weighted draws stand for a distribution. */
  public static final int DRAWS = 128;

  /** So many give a best guess that is as good, since it needs no tails. */
  public static final int DRAWS_FOR_GUESS = 32;

  /** Weighted draws of one extended row. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
  public record Drawn(double[][] rows, double[] logWeights) {
    /** If the known cells contradict the rules, every draw fails, and all then count alike. */
    public double[] shares() {
      double[] shares = Particles.shares(logWeights);
      return Arrays.stream(shares).sum() > 0 ? shares : Vectors.filled(rows.length, 1);
    }

    public WeightedValues column(int column) {
      return new WeightedValues(
          Vectors.of(rows.length, r -> rows[r][column]), shares(), Kind.APPROXIMATE);
    }
  }

  /** New rows, with their blanks. */
  public Table sample(int count, long seed) {
    return toTable(complete(Collections.nCopies(count, unknown()).toArray(double[][]::new), seed));
  }

  /** Draws the unknown cells and indicators of some extended rows. */
  double[][] complete(double[][] rows, long seed) {
    return fill(rows, UnaryOperator.identity(), row -> 0, seed);
  }

  /**
   * Fills the table's own columns. A row's cells key its draws, or every file and request would
   * have the same luck at the same row.
   */
  public double[][] impute(double[][] rows, long seed) {
    return fill(rows, this::termsFirst, Arrays::hashCode, seed);
  }

  /** The table's own columns: terms and totals, each total's widest term last, then the rest. */
  private int[] termsFirst(int[] order) {
    IntStream totals =
        Arrays.stream(order).filter(i -> !codec.columns.get(i).offset().equals(Offset.NONE));
    IntStream all = IntStream.concat(totals.flatMap(codec::withTerms), Arrays.stream(order));
    return all.distinct().filter(column -> column < codec.schema.width()).toArray();
  }

  /** Fills a batch in place, each row by its own random numbers, and gives their log-weights. */
  double[] pass(double[][] rows, Chain chain, Filler.Wanted wanted, IntFunction<Randomness> ofRow) {
    List<DoubleSupplier> uniforms = Vectors.list(rows.length, r -> uniforms(ofRow.apply(r)));
    Filler filler =
        new Filler(codec, rows, chain.predictor().start(rows, engine), uniforms, wanted);
    Arrays.stream(chain.order()).forEach(filler::fill);
    return Vectors.of(rows.length, filler::logWeight);
  }

  /**
   * A summary of many draws of each row's unknown cells among some columns. Every row takes the
   * same random numbers, so its answer does not depend on its place.
   */
  public <T> List<T> particles(
      double[][] rows,
      int[] columns,
      int draws,
      long seed,
      BiFunction<double[], Drawn, T> summary) {
    List<Randomness> ofDraw = Vectors.list(draws, Randomness.of(seed).branch("predict")::branch);
    Chain chain = new Chain(chains.get(0).predictor(), columns);
    Function<int[], List<T>> ofBatch =
        batch -> {
          double[][] drawn = RowBatches.copies(RowBatches.select(rows, batch));
          double[] logs = pass(drawn, chain, Filler.Wanted.AMONG_MANY, i -> ofDraw.get(i % draws));
          IntFunction<Drawn> own =
              i ->
                  new Drawn(
                      Arrays.copyOfRange(drawn, i, i + draws),
                      Arrays.copyOfRange(logs, i, i + draws));
          return Vectors.list(
              batch.length / draws,
              i -> summary.apply(rows[batch[i * draws]], own.apply(i * draws)));
        };
    return RowBatches.map(Vectors.ints(rows.length * draws, i -> i / draws), engine, ofBatch)
        .flatMap(List::stream)
        .toList();
  }

  Table toTable(double[][] rows) {
    Table.Builder table = new Table.Builder(codec.schema, rows.length);
    Arrays.stream(rows).forEach(row -> table.add(Arrays.copyOf(row, codec.schema.width())));
    return table.build();
  }

  /** Each row takes one ordering at random, and is drawn again for as long as it fails. */
  private double[][] fill(
      double[][] given, UnaryOperator<int[]> reordered, ToLongFunction<double[]> key, long seed) {
    Randomness randomness = Randomness.of(seed).branch("sample");
    int[] memberOfRow = OrderingEnsemble.members(randomness, given.length, chains.size());
    double[][] filled = new double[given.length][];
    for (int member : Arrays.stream(memberOfRow).distinct().toArray()) {
      Chain chain =
          new Chain(chains.get(member).predictor(), reordered.apply(chains.get(member).order()));
      int[] open = RowGroups.members(memberOfRow, member);
      for (int round = 0; round < MOST_ROUNDS && open.length > 0; round++) {
        Randomness ofRound = randomness.branch(round);
        IntFunction<Randomness> ofRow = r -> ofRound.branch(r + (key.applyAsLong(given[r]) << 32));
        Function<int[], IntStream> failures =
            batch -> {
              double[][] rows = RowBatches.copies(RowBatches.select(given, batch));
              double[] logs = pass(rows, chain, Filler.Wanted.NOTHING, i -> ofRow.apply(batch[i]));
              IntStream.range(0, batch.length).forEach(i -> filled[batch[i]] = rows[i]);
              return IntStream.range(0, batch.length)
                  .filter(i -> logs[i] == Double.NEGATIVE_INFINITY)
                  .map(i -> batch[i]);
            };
        open = RowBatches.map(open, engine, failures).flatMapToInt(own -> own).toArray();
      }
    }
    return filled;
  }

  double[] unknown() {
    return Vectors.filled(codec.columns.size(), Double.NaN);
  }

  private static DoubleSupplier uniforms(Randomness randomness) {
    long[] key = randomness.seed().toLongs();
    Philox philox = new Philox(key[0], key[1]);
    int[] drawn = {0};
    return () -> ((philox.bits(drawn[0]++) >>> 12) + 0.5) * 0x1p-52;
  }
}
