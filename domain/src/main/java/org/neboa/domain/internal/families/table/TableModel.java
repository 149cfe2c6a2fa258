package org.neboa.domain.internal.families.table;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.neboa.api.CellDistribution;
import org.neboa.api.Ensemble;
import org.neboa.api.Model;
import org.neboa.api.Progress;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.domain.Objective;
import org.neboa.domain.TrainedModel;
import org.neboa.domain.internal.conditioning.Conditioning;
import org.neboa.domain.internal.frameworks.orderless.OrderingEnsemble;
import org.neboa.domain.internal.frameworks.tabular.Chain;
import org.neboa.domain.internal.frameworks.tabular.Predictor;
import org.neboa.domain.internal.frameworks.tabular.RowBatches;
import org.neboa.domain.internal.frameworks.tabular.Scorer;
import org.neboa.domain.internal.frameworks.tabular.TableCodec;
import org.neboa.domain.internal.frameworks.tabular.TableRegions;
import org.neboa.domain.internal.frameworks.tabular.TableRows;
import org.neboa.domain.internal.frameworks.tabular.TableSampler;
import org.neboa.domain.internal.frameworks.tabular.TabularModel;
import org.neboa.domain.internal.frameworks.tabular.WithEquations;

/**
 * A fitted {@code table}: the equal mixture of its densities under some orderings. The first is its
 * own, in which each variable is a {@link Blend} of the network and a forest. The network alone
 * takes any other order.
 */
final class TableModel extends TrainedModel implements Ensemble, TabularModel {
  final Predictor network;
  private final TableNetwork layers;
  private final TableRows rows;
  private final OrderingEnsemble orderings;
  private final Optional<TableTrees> trees;

  /** For each ordering: what the density is of, and what draws any cells given any others. */
  private final List<Chain> chains;

  private final List<Chain> freeChains;

  TableModel(Snapshot snapshot, TableNetwork layers) {
    super(snapshot, layers.parameters(), snapshot.arrays());
    TableCodec codec = layers.codec;
    this.layers = layers;
    this.network = new WithEquations(codec, new NetworkPredictor(layers, parameters()));
    this.rows = new TableRows(codec);
    this.orderings = OrderingEnsemble.restore(snapshot);
    this.trees = TableTrees.restore(network, codec, snapshot);

    this.freeChains =
        IntStream.range(0, orderings.count())
            .mapToObj(
                i -> new Chain(network, i == 0 ? codec.ownOrder : codec.order(orderings.order(i))))
            .toList();
    this.chains = new ArrayList<>(freeChains);
    trees.ifPresent(own -> chains.set(0, new Chain(own.blend(), codec.ownOrder)));
  }

  /** Shares the other's network, and so its compiled programs. */
  private TableModel(TableModel other, TableRows rows) {
    super(other);
    this.layers = other.layers;
    this.network = other.network;
    this.rows = rows;
    this.orderings = other.orderings;
    this.trees = other.trees;
    this.chains = other.chains;
    this.freeChains = other.freeChains;
  }

  @Override
  public TableRows rows() {
    return rows;
  }

  @Override
  public Objective objective() {
    return new TableLoss(layers);
  }

  @Override
  public Model withUnknown(Set<String> columns) {
    return new TableModel(this, rows.withUnknown(columns));
  }

  @Override
  public Breakdown scoreMembers(Table given, Engine engine, Progress progress) {
    double[][] extended = rows.extended(given);
    return orderings.mix(
        extended.length,
        r -> rows.kindOfScore(extended[r]),
        progress,
        (member, task) -> rows.logDensities(extended, chains.get(member), engine, task));
  }

  @Override
  public Array surprises(Table given, Engine engine) {
    Scorer scorer = new Scorer(rows.codec(), freeChains.get(0), engine);
    return surprisesByBatch(given, engine, scorer::surprises);
  }

  @Override
  public TableSampler sampler(Engine engine) {
    return new TableSampler(rows.codec(), chains, engine);
  }

  @Override
  public Conditioning conditioning(Engine engine) {
    return Conditioning.bySamplers(
        this,
        List.of(
            new TableRegions(sampler(engine), TableRegions.Order.OWN),
            new TableRegions(freeSampler(engine), TableRegions.Order.CONDITIONS_FIRST)),
        engine);
  }

  @Override
  public List<CellDistribution> conditionals(Table given, int column, long seed, Engine engine) {
    CellPredictor cells = cells(TableSampler.DRAWS, engine);
    return rows.summed(
        rows.toPredict(given, column, cells.tied(column)),
        all -> RowBatches.results(all, engine, some -> cells.of(some, column, seed)),
        freeChains.get(0),
        engine);
  }

  @Override
  public Table draw(Table given, long seed, Engine engine) {
    return rows.filled(given, open -> freeSampler(engine).impute(open, seed));
  }

  @Override
  public Table guess(Table given, long seed, Engine engine) {
    CellPredictor cells = cells(TableSampler.DRAWS_FOR_GUESS, engine);
    Function<double[][], List<double[]>> guesses = batch -> cells.guesses(batch, seed);
    return rows.filled(
        given, open -> RowBatches.results(open, engine, guesses).toArray(double[][]::new));
  }

  CellPredictor cells(int draws, Engine engine) {
    return new CellPredictor(rows.codec(), freeSampler(engine), trees, draws);
  }

  private TableSampler freeSampler(Engine engine) {
    return new TableSampler(rows.codec(), freeChains, engine);
  }
}
