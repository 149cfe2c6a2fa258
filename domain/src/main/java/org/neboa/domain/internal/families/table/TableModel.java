package org.neboa.domain.internal.families.table;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.Column;
import org.neboa.api.Ensemble;
import org.neboa.api.Explainer;
import org.neboa.api.Findings;
import org.neboa.api.Imputer;
import org.neboa.api.InformativeBlanks;
import org.neboa.api.Kind;
import org.neboa.api.OpenLabels;
import org.neboa.api.Progress;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Philox;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Shape;
import org.neboa.domain.Differentiable;
import org.neboa.domain.Objective;
import org.neboa.domain.Split;
import org.neboa.domain.internal.frameworks.orderless.OrderingEnsemble;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.MonteCarloGuesses;

/**
 * A fitted {@code table}: the equal mixture of its densities under some orderings, of which the
 * first is the one that training favoured.
 */
final class TableModel
    implements Ensemble,
        Imputer,
        Explainer,
        Differentiable,
        OpenLabels,
        InformativeBlanks,
        Findings {
  private static final int DRAWS_PER_GUESS = 127;

  /**
   * A row that fails this often keeps its last draw. Only known cells that contradict the rules
   * bring that about.
   */
  private static final int MOST_ROUNDS = 25;

  private static final int BATCH = Predictor.LARGE_BATCH;

  private final Snapshot snapshot;
  private final TableCodec codec;
  private final TableNetwork network;
  private final Named<Array> parameters;
  private final OrderingEnsemble orderings;
  private final Predictor predictor;

  TableModel(Snapshot snapshot, TableCodec codec, TableNetwork network, Named<Array> parameters) {
    this.snapshot = snapshot;
    this.codec = codec;
    this.network = network;
    this.parameters = parameters;
    this.orderings = OrderingEnsemble.restore(snapshot);
    this.predictor = new Predictor(network, parameters);
  }

  @Override
  public Snapshot snapshot() {
    return snapshot;
  }

  @Override
  public Named<Array> parameters() {
    return parameters;
  }

  @Override
  public Objective objective() {
    return new TableLoss(codec, network, order(0));
  }

  @Override
  public boolean expectsBlanks(int column) {
    return codec.indicator(column) >= 0;
  }

  @Override
  public List<String> findings() {
    return codec.findings();
  }

  @Override
  public List<String> rules() {
    return codec.spelledRules();
  }

  @Override
  public Breakdown scoreMembers(Table given, Engine engine, Progress progress) {
    double[][] rows = extended(given);
    Scorer scorer = new Scorer(codec, predictor, engine);
    IntFunction<Kind> kind = r -> isExact(rows[r]) ? Kind.EXACT : Kind.APPROXIMATE;
    return orderings.mix(
        rows.length,
        kind,
        progress,
        (member, task) -> {
          int[] order = order(member);
          return byBatch(
              rows,
              batch -> {
                task.advance(batch.length);
                return scorer.logDensities(batch, order);
              });
        });
  }

  @Override
  public Array surprises(Table given, Engine engine) {
    Split.requireRows(given, 1, "explaining");
    double[][] rows = extended(given);
    Scorer scorer = new Scorer(codec, predictor, engine);
    int width = schema().width();
    List<double[]> columns =
        IntStream.range(0, width)
            .mapToObj(column -> byBatch(rows, batch -> scorer.surprises(batch, column)))
            .toList();
    return Array.of(
        Shape.of(rows.length, width),
        IntStream.range(0, rows.length * width)
            .mapToDouble(cell -> columns.get(cell % width)[cell / width])
            .toArray());
  }

  @Override
  public Table sample(int count, long seed, Engine engine) {
    Table.Builder samples = new Table.Builder(schema(), count);
    double[] unknown = Vectors.filled(codec.columns.size(), Double.NaN);
    fill(Collections.nCopies(count, unknown), true, seed, engine)
        .forEach(row -> samples.add(Arrays.copyOf(row, schema().width())));
    return samples.build();
  }

  /** A blank's indicator is left unknown, so it is filled as if it had only been hidden. */
  @Override
  public Table draw(Table given, long seed, Engine engine) {
    Table aligned = aligned(given);
    int width = aligned.width();
    double[][] rows = extended(aligned);
    Arrays.stream(rows)
        .forEach(
            row ->
                IntStream.range(width, row.length)
                    .filter(i -> row[i] == 1)
                    .forEach(i -> row[i] = Double.NaN));
    List<double[]> filled = fill(Arrays.asList(rows), false, seed, engine);
    Table.Builder result = new Table.Builder(aligned.schema(), rows.length);
    for (int r = 0; r < rows.length; r++) {
      double[] row = aligned.row(r);
      double[] drawn = filled.get(r);
      Arrays.setAll(row, i -> Double.isNaN(row[i]) ? drawn[i] : row[i]);
      result.add(row);
    }
    return result.build();
  }

  /** Means are rounded as their columns are. */
  @Override
  public Table guess(Table given, long seed, Engine engine) {
    Table aligned = aligned(given);
    Table means = MonteCarloGuesses.byDrawing(this, aligned, DRAWS_PER_GUESS, seed, engine);
    Table.Builder result = new Table.Builder(aligned.schema(), aligned.rows());
    for (int r = 0; r < aligned.rows(); r++) {
      double[] row = aligned.row(r);
      double[] mean = means.row(r);
      Arrays.setAll(
          row, i -> Double.isNaN(row[i]) ? codec.columns.get(i).rounding.nearest(mean[i]) : row[i]);
      result.add(row);
    }
    return result.build();
  }

  /** Each row takes one ordering at random, and has random numbers of its own. */
  private List<double[]> fill(
      List<double[]> given, boolean withIndicators, long seed, Engine engine) {
    Randomness randomness = Randomness.of(seed).branch("sample");
    double[] u = randomness.uniforms(given.size());
    double[][] filled = new double[given.size()][];
    for (int member = 0; member < orderings.count(); member++) {
      int own = member;
      int[] order =
          Arrays.stream(order(member))
              .filter(column -> withIndicators || column < schema().width())
              .toArray();
      int[] open =
          IntStream.range(0, u.length)
              .filter(r -> (int) (u[r] * orderings.count()) == own)
              .toArray();
      for (int round = 0; round < MOST_ROUNDS && open.length > 0; round++) {
        Randomness ofRound = randomness.branch(round);
        open =
            batches(open)
                .flatMapToInt(
                    batch -> {
                      double[][] rows =
                          Arrays.stream(batch)
                              .mapToObj(r -> given.get(r).clone())
                              .toArray(double[][]::new);
                      List<DoubleSupplier> uniforms =
                          Arrays.stream(batch).mapToObj(r -> uniforms(ofRound.branch(r))).toList();
                      Filler filler =
                          new Filler(codec, rows, predictor.start(rows.length, engine), uniforms);
                      Arrays.stream(order).forEach(filler::fill);
                      IntStream.range(0, batch.length).forEach(i -> filled[batch[i]] = rows[i]);
                      return IntStream.range(0, batch.length)
                          .filter(filler::hasFailed)
                          .map(i -> batch[i]);
                    })
                .toArray();
      }
    }
    return Arrays.asList(filled);
  }

  private static DoubleSupplier uniforms(Randomness randomness) {
    long[] key = randomness.seed().toLongs();
    Philox philox = new Philox(key[0], key[1]);
    int[] drawn = {0};
    return () -> ((philox.bits(drawn[0]++) >>> 12) + 0.5) * 0x1p-52;
  }

  private static Stream<int[]> batches(int[] rows) {
    return IntStream.iterate(0, first -> first < rows.length, first -> first + BATCH)
        .mapToObj(first -> Arrays.copyOfRange(rows, first, Math.min(rows.length, first + BATCH)));
  }

  private static double[] byBatch(double[][] rows, Function<double[][], double[]> work) {
    return batches(Vectors.range(rows.length))
        .flatMapToDouble(
            batch ->
                Arrays.stream(
                    work.apply(
                        Arrays.stream(batch).mapToObj(r -> rows[r]).toArray(double[][]::new))))
        .toArray();
  }

  private int[] order(int member) {
    return codec.order(member == 0 ? Vectors.range(schema().width()) : orderings.order(member));
  }

  /** A score is exact unless a blank had to be summed out. */
  private boolean isExact(double[] row) {
    return IntStream.range(0, schema().width())
        .allMatch(
            i ->
                Double.isNaN(row[i])
                    ? expectsBlanks(i)
                    : !Double.isNaN(codec.columns.get(i).encode(row)));
  }

  /** The rows under this model's columns, with any unseen labels after its own. */
  private Table aligned(Table rows) {
    int[] sources = schema().locateIn(rows.schema());
    List<Column> columns = new ArrayList<>(schema().columns());
    for (int i = 0; i < sources.length; i++) {
      Column own = columns.get(i);
      Column theirs = rows.schema().columns().get(sources[i]);
      if (!own.isNumeric() && theirs.hasStates() && !theirs.labels().equals(own.labels())) {
        Set<String> labels = new LinkedHashSet<>(own.labels());
        if (labels.addAll(theirs.stateNames())) {
          columns.set(i, Column.categorical(own.name(), List.copyOf(labels)));
        }
      }
    }
    return rows.alignedTo(schema().withColumns(columns));
  }

  /** Every unseen label of a column becomes the index after its last label. */
  private double[][] extended(Table given) {
    Table rows = aligned(given);
    double[][] extended = new double[rows.rows()][];
    for (int r = 0; r < extended.length; r++) {
      double[] row = rows.row(r);
      Arrays.setAll(
          row,
          i ->
              schema().columns().get(i).hasStates()
                  ? Math.min(row[i], schema().columns().get(i).states())
                  : row[i]);
      extended[r] = codec.extended(row);
    }
    return extended;
  }
}
