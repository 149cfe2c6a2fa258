package org.neboa.domain.internal.frameworks.factorised;

import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.neboa.api.CellException;
import org.neboa.api.Figure;
import org.neboa.api.InputException;
import org.neboa.api.Interval;
import org.neboa.api.Progress;
import org.neboa.api.Scores;
import org.neboa.api.Setting;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.network.Factor;
import org.neboa.api.network.Factorised;
import org.neboa.api.network.Network;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.internal.conditioning.Guesses;
import org.neboa.domain.internal.conditioning.TakesAnyBlanks;
import org.neboa.domain.internal.inference.chains.ChainStatistics;
import org.neboa.domain.internal.inference.chains.SavedLogZ;
import org.neboa.domain.internal.inference.elimination.ExactInference;
import org.neboa.domain.internal.inference.elimination.JunctionTree;
import org.neboa.domain.internal.inference.elimination.Propagation;
import org.neboa.domain.internal.inference.networks.AnnealedInference;
import org.neboa.domain.internal.inference.networks.FactorTensors;
import org.neboa.domain.internal.inference.networks.Inference;
import org.neboa.domain.internal.inference.networks.NetworkChains;
import org.neboa.domain.internal.math.CategoricalSampler;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Batches;
import org.neboa.domain.internal.rows.RowGroups;

/**
 * {@code log f(x) = sum_c log factor_c(x_c) - log Z}. Blanks are summed out by a junction tree over
 * them alone. Where that would be too large, log Z is annealed and fills come from Gibbs chains.
 */
public final class NetworkModel implements Factorised, TakesAnyBlanks {

  private static final Setting<Integer> BURN_IN = ChainStatistics.BURN_IN.adjustable();
  public static final List<Setting<?>> SETTINGS = List.of(JunctionTree.MEMORY, BURN_IN);
  public static final List<Setting<?>> ANNEALING = AnnealedInference.SETTINGS;

  private static final int DRAWS_PER_GUESS = 15;
  private static final int CHAINS_AT_ONCE = 256;

  private final Snapshot snapshot;
  private final Network network;
  private final FactorTensors tensors;
  private final int[] order;
  private final Step product;

  /**
   * Empty, but its identity keys the engine's cache. The tables are constants of the step instead,
   * so that the engine's precision cannot round their indices.
   */
  private final Named<Array> noWeights = Named.none();

  /** Null for a network that was given and not fitted, until its first use. */
  private @Nullable Figure logZ;

  /** On log Z, once it has been asked for. */
  private @Nullable Double upperBound;

  public NetworkModel(Snapshot snapshot, boolean directed) {
    this.network = NetworkArrays.restore(snapshot, directed);
    this.snapshot = snapshot;
    this.tensors = new FactorTensors(network);
    this.order = network.topologicalOrder();
    this.product =
        (none, in) ->
            tensors.product(tensors.tables.map(Tensor::constant), in.get("rows").transpose());
    this.logZ =
        directed ? Figure.exact(0) : SavedLogZ.restore(snapshot, error -> error == 0).orElse(null);
  }

  @Override
  public Snapshot snapshot() {
    return snapshot;
  }

  @Override
  public Network network() {
    return network;
  }

  public Figure findLogZ(long seed, Engine engine, Progress progress) {
    Figure found;
    try {
      found = Figure.exact(exact().sum(network, Table.blank(schema(), 1).row(0)).logTotal());
    } catch (JunctionTree.TooLargeException tooLarge) {
      Table blank = Table.blank(schema(), snapshot.settings().get(AnnealedInference.CHAINS));
      try (NetworkChains chains =
          new NetworkChains(
              tensors, blank, false, Randomness.of(seed).branch("annealing"), engine)) {
        found = chains.annealed(snapshot.settings().get(AnnealedInference.LEVELS), progress).logZ();
      }
    }
    if (Double.isInfinite(found.value())) {
      throw new InputException("no state of the network was found to have positive probability");
    }
    return found;
  }

  @Override
  public synchronized double maxOverestimate() {
    upperBound = upperBound == null ? Inference.upperBound(network) : upperBound;
    return logZ == null ? Double.POSITIVE_INFINITY : upperBound - logZ.value();
  }

  @Override
  public Scores score(Table given, Engine engine) {
    Table rows = given.alignedTo(schema());
    Figure normaliser = logZ(engine);
    double[] logs =
        Batches.collect(
            rows,
            (table, indices) -> table.toArray(indices, FLOAT64, 0),
            batch ->
                Array.vector(
                    FactorTensors.logs(
                        engine.run(noWeights, product, Named.of("rows", batch.rows())))));
    ExactInference exact = exact();
    for (int r : rows.rowsWithBlanks().toArray()) {
      engine.checkCancelled();
      boolean nothingKnown = Arrays.stream(rows.row(r)).allMatch(Double::isNaN);
      try {
        logs[r] =
            nothingKnown ? normaliser.value() : exact.sumRelevant(network, rows.row(r)).logTotal();
      } catch (JunctionTree.TooLargeException tooLarge) {
        throw fault(rows, r, "the row's blanks cannot be summed out: " + tooLarge.getMessage());
      }
    }
    return new Scores(
        Arrays.stream(logs).map(log -> log - normaliser.value()).toArray(),
        row -> normaliser.kind(),
        Interval.around(0, normaliser.stdError().orElse(0)));
  }

  /**
   * In a Bayesian network, blanks with no known descendant are drawn last, by ancestral sampling.
   */
  @Override
  public Table draw(Table given, long seed, Engine engine) {
    Table rows = given.alignedTo(schema());
    Randomness randomness = Randomness.of(seed).branch("sample");
    try {
      return fill(
          rows,
          engine,
          ExactInference::sumRelevant,
          (found, r) -> {
            double[] u = randomness.branch(r).uniforms(network.size());
            return ancestrally(found.draw(u), ExactInference.relevant(network, rows.row(r)), u);
          });
    } catch (JunctionTree.TooLargeException tooLarge) {
      int[] chunkOfRow = IntStream.range(0, rows.rows()).map(r -> r / CHAINS_AT_ONCE).toArray();
      return RowGroups.map(
          rows, chunkOfRow, (chunk, own) -> byChains(own, randomness.branch(chunk), engine));
    }
  }

  @Override
  public Table guess(Table given, long seed, Engine engine) {
    try {
      return fill(
          given.alignedTo(schema()),
          engine,
          ExactInference::sum,
          (found, r) -> Arrays.stream(found.marginals()).mapToInt(Vectors::argmax).toArray());
    } catch (JunctionTree.TooLargeException tooLarge) {
      return Guesses.byDrawing(this, given, DRAWS_PER_GUESS, seed, engine);
    }
  }

  private interface Pass {
    Propagation make(ExactInference exact, Network network, double[] row);
  }

  private Table fill(
      Table rows, Engine engine, Pass pass, BiFunction<Propagation, Integer, int[]> states) {
    ExactInference exact = exact();
    Table.Builder filled = new Table.Builder(schema(), rows.rows());
    // Equal rows often come together, as when sampling, and then share one pass.
    double[] last = {};
    Propagation found = null;
    for (int r = 0; r < rows.rows(); r++) {
      double[] row = rows.row(r);
      if (rows.firstBlank(r).isPresent()) {
        engine.checkCancelled();
        found = found != null && Arrays.equals(row, last) ? found : pass.make(exact, network, row);
        last = row.clone();
        if (Double.isInfinite(found.logTotal())) {
          throw fault(
              rows,
              r,
              "the row's known cells have probability zero, so its blanks cannot be filled");
        }
        int[] chosen = states.apply(found, r);
        Arrays.setAll(row, i -> Double.isNaN(row[i]) ? chosen[i] : row[i]);
      }
      filled.add(row);
    }
    return filled.build();
  }

  private int[] ancestrally(int[] states, BitSet done, double[] uniforms) {
    for (int variable : order) {
      if (!done.get(variable)) {
        Factor table = network.factors().get(variable);
        int[] strides = network.strides(table);
        int first =
            IntStream.range(0, table.arity() - 1)
                .map(position -> strides[position] * states[table.variable(position)])
                .sum();
        states[variable] =
            new CategoricalSampler(
                    IntStream.range(first, first + network.states(variable))
                        .mapToDouble(entry -> Math.exp(table.logValue(entry)))
                        .toArray())
                .pick(uniforms[variable]);
      }
    }
    return states;
  }

  private Table byChains(Table rows, Randomness randomness, Engine engine) {
    try (NetworkChains chains = new NetworkChains(tensors, rows, false, randomness, engine)) {
      chains.burnIn(snapshot.settings().get(BURN_IN), new Progress.Task() {});
      double[] logPotentials = chains.logPotentials();
      double[] x = chains.states().toDoubles();
      Table.Builder filled = new Table.Builder(schema(), rows.rows());
      for (int r = 0; r < rows.rows(); r++) {
        if (Double.isInfinite(logPotentials[r]) && rows.firstBlank(r).isPresent()) {
          throw fault(
              rows,
              r,
              "a chain found no fill of positive probability; its known cells may be impossible");
        }
        filled.add(Arrays.copyOfRange(x, r * rows.width(), (r + 1) * rows.width()));
      }
      return filled.build();
    }
  }

  private synchronized Figure logZ(Engine engine) {
    if (logZ == null) {
      logZ = findLogZ(0, engine, Progress.SILENT);
    }
    return logZ;
  }

  private ExactInference exact() {
    return new ExactInference(snapshot.settings().get(JunctionTree.MEMORY));
  }

  private static CellException fault(Table rows, int row, String problem) {
    return new CellException(
        row, rows.schema().names().get(rows.firstBlank(row).orElseThrow()), problem);
  }
}
