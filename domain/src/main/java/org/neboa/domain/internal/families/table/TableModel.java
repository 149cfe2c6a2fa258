package org.neboa.domain.internal.families.table;

import static java.util.Comparator.comparing;

import com.google.common.collect.Sets;
import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.neboa.api.CellDistribution;
import org.neboa.api.Column;
import org.neboa.api.Conditioner;
import org.neboa.api.Ensemble;
import org.neboa.api.Explainer;
import org.neboa.api.Findings;
import org.neboa.api.Kind;
import org.neboa.api.Model;
import org.neboa.api.Progress;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Binding;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.domain.Objective;
import org.neboa.domain.Split;
import org.neboa.domain.TrainedModel;
import org.neboa.domain.internal.conditioning.Conditioning;
import org.neboa.domain.internal.conditioning.RegionSampler;
import org.neboa.domain.internal.conditioning.TakesAnyBlanks;
import org.neboa.domain.internal.conditioning.WeightedValues;
import org.neboa.domain.internal.families.table.columns.ColumnCodec;
import org.neboa.domain.internal.frameworks.orderless.OrderingEnsemble;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.RowGroups;

/**
 * A fitted {@code table}: the equal mixture of its densities under some orderings, of which the
 * first is the one that training favoured.
 */
final class TableModel extends TrainedModel
    implements Ensemble, TakesAnyBlanks, Explainer, Conditioner, Conditioning.Chooser, Findings {

  private final TableCodec codec;
  private final TableNetwork network;
  private final OrderingEnsemble orderings;
  private final Predictor predictor;
  private final HugeTerms huge;
  private final List<int[]> orders;

  /** The columns whose blanks are not to be taken as evidence. */
  private final Set<String> unknown;

  TableModel(Snapshot snapshot, TableCodec codec, TableNetwork network) {
    super(snapshot, network.parameters(), snapshot.arrays());
    this.codec = codec;
    this.network = network;
    this.orderings = OrderingEnsemble.restore(snapshot);
    this.predictor = new Predictor(network, parameters());
    this.huge = new HugeTerms(codec);
    this.unknown = Set.of();
    this.orders =
        IntStream.range(0, orderings.count())
            .mapToObj(i -> i == 0 ? Vectors.range(schema().width()) : orderings.order(i))
            .map(codec::order)
            .toList();
  }

  /** Shares the other's predictor, and so its compiled programs. */
  private TableModel(TableModel other, Set<String> unknown) {
    super(other);
    this.codec = other.codec;
    this.network = other.network;
    this.orderings = other.orderings;
    this.predictor = other.predictor;
    this.orders = other.orders;
    this.huge = other.huge;
    this.unknown = unknown;
  }

  @Override
  public Objective objective() {
    return new TableLoss(codec, network, orders.get(0));
  }

  @Override
  public boolean scoresUnseenLabels() {
    return true;
  }

  private boolean expectsBlanks(int column) {
    return codec.indicator(column) >= 0 && !unknown.contains(schema().columns().get(column).name());
  }

  @Override
  public Set<String> informativeBlanks() {
    return IntStream.range(0, schema().width())
        .filter(this::expectsBlanks)
        .mapToObj(i -> schema().columns().get(i).name())
        .collect(Collectors.toSet());
  }

  @Override
  public Model withUnknown(Set<String> columns) {
    return new TableModel(this, Sets.union(unknown, columns).immutableCopy());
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
    double[][] rows = extended(aligned(given), column -> true);
    Scorer scorer = new Scorer(codec, predictor, engine);
    IntFunction<Kind> kind = r -> isExact(rows[r]) ? Kind.EXACT : Kind.APPROXIMATE;
    BiFunction<int[], Progress.Task, double[]> under =
        (order, task) ->
            unknown.isEmpty()
                ? Predictor.byBatch(rows, engine, task, batch -> scorer.logDensities(batch, order))
                : withUnknownSummed(rows, order, engine);
    return orderings.mix(
        rows.length, kind, progress, (k, task) -> under.apply(orders.get(k), task));
  }

  @Override
  public Array surprises(Table given, Engine engine) {
    Split.requireRows(given, 1, "explaining");
    double[][] rows = extended(aligned(given), column -> true);
    Scorer scorer = new Scorer(codec, predictor, engine);

    List<double[]> columns = new ArrayList<>();
    for (int column : Vectors.range(schema().width())) {
      columns.add(Predictor.byBatch(rows, engine, batch -> scorer.surprises(batch, column)));
    }
    return Vectors.matrix(rows.length, columns.size(), (r, i) -> columns.get(i)[r]);
  }

  @Override
  public Table sample(int count, long seed, Engine engine) {
    TableSampler sampler = sampler(engine);
    return sampler.toTable(sampler.sample(count, seed));
  }

  @Override
  public Conditioning conditioning(Engine engine) {
    RegionSampler own = new TableRegions(sampler(engine), TableRegions.Order.OWN);
    RegionSampler first = new TableRegions(sampler(engine), TableRegions.Order.CONDITIONS_FIRST);
    return Conditioning.bySamplers(this, List.of(own, first), engine);
  }

  /** The other blanks stay blanks, and so are evidence, unless they must be drawn with this one. */
  @Override
  public List<CellDistribution> conditionals(Table given, int column, long seed, Engine engine) {
    CellPredictor cells = new CellPredictor(sampler(engine), column);
    Table rows = RowGroups.withColumnSet(aligned(given), column, Double.NaN);
    IntPredicate isFree = i -> Arrays.stream(cells.tied).noneMatch(own -> own == i);
    double[][] extended = huge.solvable(extended(rows, isFree));
    if (unknown.isEmpty()) {
      return List.copyOf(cells.of(extended, seed));
    }
    BlankPatterns patterns = patterns(extended, isFree);
    return patterns.mixed(
        cells.of(patterns.variants, seed), logJoints(patterns, orders.get(0), engine));
  }

  /** A blank's indicator is left unknown, so it is filled as if it had only been hidden. */
  @Override
  public Table draw(Table given, long seed, Engine engine) {
    Table rows = aligned(given);
    double[][] open = huge.solvable(extended(rows, column -> false));
    return withFills(rows, sampler(engine).impute(open, seed));
  }

  /** Means are rounded as their columns are. */
  @Override
  public Table guess(Table given, long seed, Engine engine) {
    Table aligned = aligned(given);
    double[][] rows = huge.solvable(extended(aligned, column -> false));
    double[][] guesses = new double[rows.length][schema().width()];
    for (ColumnCodec column : codec.columns.subList(0, schema().width())) {
      int i = column.column();
      CellPredictor cells = new CellPredictor(sampler(engine), i);
      for (int[] batch :
          Predictor.batches(Vectors.where(rows.length, r -> Double.isNaN(rows[r][i])))) {
        List<WeightedValues> each = cells.of(Predictor.select(rows, batch), seed);
        for (int k = 0; k < batch.length; k++) {
          double best = each.get(k).bestGuess(schema().columns().get(i));
          guesses[batch[k]][i] = column.rounding().nearest(best);
        }
      }
    }
    return withFills(aligned, guesses);
  }

  /** Log-densities given the known indicators alone. */
  private double[] withUnknownSummed(double[][] rows, int[] order, Engine engine) {
    BlankPatterns patterns = patterns(rows, column -> true);
    int[] indicators = Arrays.copyOf(order, order.length - schema().width());
    double[] joint = patterns.logSums(logJoints(patterns, order, engine));
    double[] given = patterns.logSums(logJoints(patterns, indicators, engine));
    return IntStream.range(0, rows.length).mapToDouble(r -> joint[r] - given[r]).toArray();
  }

  /** The indicators that rules tie to other columns matter most. */
  private BlankPatterns patterns(double[][] rows, IntPredicate columns) {
    Predicate<Integer> isFree = i -> codec.rules.stream().noneMatch(r -> r.columns().contains(i));
    IntStream all = IntStream.range(0, schema().width()).filter(columns).map(codec::indicator);
    List<Integer> sorted = all.filter(i -> i >= 0).boxed().sorted(comparing(isFree::test)).toList();
    return new BlankPatterns(rows, Ints.toArray(sorted));
  }

  private double[] logJoints(BlankPatterns patterns, int[] order, Engine engine) {
    Scorer scorer = new Scorer(codec, predictor, engine);
    return Predictor.byBatch(patterns.variants, engine, batch -> scorer.logJoints(batch, order));
  }

  private TableSampler sampler(Engine engine) {
    return new TableSampler(codec, predictor, orders, engine);
  }

  private static Table withFills(Table rows, double[][] fills) {
    return RowGroups.edited(
        rows, (row, r) -> Arrays.setAll(row, i -> Double.isNaN(row[i]) ? fills[r][i] : row[i]));
  }

  /** A score is exact unless a blank had to be summed out. */
  private boolean isExact(double[] row) {
    IntPredicate isEncoded = i -> !Double.isNaN(codec.columns.get(i).encode(row));
    return IntStream.range(0, schema().width())
        .allMatch(i -> Double.isNaN(row[i]) ? expectsBlanks(i) : isEncoded.test(i));
  }

  /** The rows under this model's columns, with any unseen labels after its own. */
  private Table aligned(Table rows) {
    return Binding.of(schema(), rows).requireValid().all();
  }

  /** Every unseen label of a column becomes the index after its last label. */
  private double[][] extended(Table rows, IntPredicate staysBlank) {
    double[][] extended = new double[rows.rows()][];
    for (int r = 0; r < extended.length; r++) {
      double[] row = rows.row(r);
      for (int i = 0; i < row.length; i++) {
        Column column = schema().columns().get(i);
        row[i] = column.hasStates() ? Math.min(row[i], column.states()) : huge.clamped(i, row[i]);
      }
      extended[r] = codec.extended(row, staysBlank.and(this::expectsBlanks));
    }
    return extended;
  }
}
