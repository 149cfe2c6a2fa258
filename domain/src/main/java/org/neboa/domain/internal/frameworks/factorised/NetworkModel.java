package org.neboa.domain.internal.frameworks.factorised;

import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.neboa.api.BlanksException;
import org.neboa.api.Figure;
import org.neboa.api.InputException;
import org.neboa.api.Interval;
import org.neboa.api.Kind;
import org.neboa.api.Progress;
import org.neboa.api.Schema;
import org.neboa.api.Scores;
import org.neboa.api.Setting;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.CellException;
import org.neboa.api.internal.binding.Inputs;
import org.neboa.api.network.Factor;
import org.neboa.api.network.Factorised;
import org.neboa.api.network.Network;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.internal.conditioning.Guesses;
import org.neboa.domain.internal.conditioning.TakesAnyBlanks;
import org.neboa.domain.internal.inference.chains.ChainStatistics;
import org.neboa.domain.internal.inference.chains.SavedLogZ;
import org.neboa.domain.internal.inference.networks.ExactInference;
import org.neboa.domain.internal.inference.networks.FactorGraph;
import org.neboa.domain.internal.inference.networks.FactorTensors;
import org.neboa.domain.internal.inference.networks.Inference;
import org.neboa.domain.internal.inference.networks.JunctionTree;
import org.neboa.domain.internal.inference.networks.JunctionTree.Propagation;
import org.neboa.domain.internal.inference.networks.NetworkChains;
import org.neboa.domain.internal.inference.networks.Potential;
import org.neboa.domain.internal.math.CategoricalSampler;
import org.neboa.domain.internal.math.Lazy;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Batches;
import org.neboa.domain.internal.rows.Refuse;
import org.neboa.domain.internal.rows.RowGroups;

/**
 * {@code log f(x) = sum_c log factor_c(x_c) - log Z}. Blanks are summed out by a junction tree over
 * them alone. Where that would be too large, log Z is annealed and fills come from Gibbs chains.
 * Any variables after the columns are hidden, and so are blank in every row.
 */
public class NetworkModel implements Factorised, TakesAnyBlanks {
  private static final Setting<Integer> BURN_IN = ChainStatistics.BURN_IN.adjustable();
  public static final List<Setting<?>> SETTINGS = List.of(JunctionTree.MEMORY, BURN_IN);

  private static final int DRAWS_PER_GUESS = 15;
  private static final int CHAINS_AT_ONCE = 256;

  /** Stands for the log of 0, since a saved array is finite. */
  private static final double ZERO = -Double.MAX_VALUE;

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

  /** On log Z. */
  private final Lazy<Double> upperBound;

  public NetworkModel(Snapshot snapshot, Network network) {
    this.network = network;
    this.snapshot = snapshot;
    this.tensors = new FactorTensors(network);
    this.order = network.topologicalOrder();
    this.upperBound = new Lazy<>(() -> Inference.upperBound(network));
    this.product =
        (none, in) ->
            tensors.product(tensors.tables.map(Tensor::constant), in.get("rows").transpose());
    Optional<Figure> saved = SavedLogZ.restore(snapshot, error -> error == 0);
    this.logZ =
        network.directed() || snapshot.schema().inputs().length > 0
            ? Figure.exact(0)
            : saved.orElse(null);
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
      found = Figure.exact(exact().sum(Vectors.filled(network.size(), Double.NaN)).logTotal());
    } catch (JunctionTree.TooLargeException tooLarge) {
      Table blank = Table.blank(schema(), snapshot.settings().get(NetworkChains.CHAINS));
      Randomness randomness = Randomness.of(seed).branch("annealing");
      try (NetworkChains chains = new NetworkChains(tensors, blank, false, randomness, engine)) {
        found = chains.annealed(snapshot.settings().get(NetworkChains.LEVELS), progress).logZ();
      }
    }
    boolean isEmpty = Double.isInfinite(found.value());
    Refuse.when(isEmpty, "no state of the network was found to have positive probability");
    return found;
  }

  @Override
  public synchronized double maxOverestimate() {
    return logZ == null ? Double.POSITIVE_INFINITY : upperBound.get() - logZ.value();
  }

  @Override
  public Scores score(Table given, Engine engine) {
    Table rows = widened(given);
    if (schema().inputs().length == 0) {
      return jointly(rows, engine);
    }
    Inputs.requireKnown(rows, BlanksException.Task.SCORE);
    Scores masses = jointly(rows, engine);
    Scores logZs = jointly(Inputs.alone(rows, schema()), engine);
    return new Scores(
        Vectors.of(rows.rows(), r -> masses.logDensity(r) - logZs.logDensity(r)), Kind.EXACT);
  }

  @Override
  public boolean canScore(Table rows, Engine engine) {
    return schema().inputs().length == 0 || Inputs.areKnown(widened(rows));
  }

  @Override
  public boolean canFill(Table rows, Engine engine) {
    return canScore(rows, engine);
  }

  @Override
  public Table sample(int count, long seed, Engine engine) {
    Inputs.refuseSample(schema());
    return draw(Table.blank(schema(), count), seed, engine);
  }

  /** For a conditional network, whose Z is taken as 1, these are not normalised. */
  private Scores jointly(Table rows, Engine engine) {
    Figure normaliser = logZ(engine);
    Function<Array, Named<Array>> run = x -> engine.run(noWeights, product, Named.of("rows", x));
    Function<Batches.Batch, Array> ofBatch =
        batch -> Array.vector(FactorTensors.logs(run.apply(batch.rows())));
    double[] logs = Batches.of(rows, (table, at) -> table.toArray(at, FLOAT64, 0)).collect(ofBatch);
    Lazy<ExactInference> exact = new Lazy<>(this::exact);
    for (int r : rows.rowsWithBlanks().toArray()) {
      engine.checkCancelled();
      double[] row = rows.row(r);
      boolean nothingKnown = Arrays.stream(row).allMatch(Double::isNaN);
      try {
        logs[r] = nothingKnown ? normaliser.value() : exact.get().sumRelevant(row).logTotal();
      } catch (JunctionTree.TooLargeException tooLarge) {
        throw fault(rows, r, "the row's blanks cannot be summed out: " + tooLarge.getMessage());
      }
    }
    Arrays.setAll(logs, r -> logs[r] - normaliser.value());
    Interval error = Interval.around(0, normaliser.stdError().orElse(0));
    return new Scores(logs, row -> normaliser.kind(), error);
  }

  @Override
  public Table draw(Table given, long seed, Engine engine) {
    Table rows = widened(given);
    Randomness randomness = Randomness.of(seed).branch("sample");
    try {
      return fill(rows, Optional.of(randomness), engine);
    } catch (JunctionTree.TooLargeException tooLarge) {
      int[] chunkOfRow = Vectors.ints(rows.rows(), r -> r / CHAINS_AT_ONCE);
      return RowGroups.map(
              rows, chunkOfRow, (chunk, own) -> byChains(own, randomness.branch(chunk), engine))
          .alignedTo(schema());
    }
  }

  @Override
  public Table guess(Table given, long seed, Engine engine) {
    try {
      return fill(widened(given), Optional.empty(), engine);
    } catch (JunctionTree.TooLargeException tooLarge) {
      return Guesses.byDrawing(this, given, DRAWS_PER_GUESS, seed, engine);
    }
  }

  /** The rows with a blank column for each of the variables that come after their own. */
  public static Table withHidden(Table rows, Schema variables) {
    Table.Cells cells = (row, column) -> column < rows.width() ? rows.get(row, column) : Double.NaN;
    return rows.width() == variables.width() ? rows : Table.computed(variables, rows.rows(), cells);
  }

  private Table widened(Table rows) {
    return withHidden(rows.alignedTo(schema()), network.variables());
  }

  /** With joint draws if there is randomness, and otherwise with each blank's likeliest state. */
  private Table fill(Table rows, Optional<Randomness> draws, Engine engine) {
    Inputs.requireKnown(rows, BlanksException.Task.FILL);
    ExactInference exact = exact();
    Function<double[], Propagation> pass = draws.isPresent() ? exact::sumRelevant : exact::sum;
    Table.Builder filled = new Table.Builder(rows.schema(), rows.rows());
    // Equal rows often come together, as when sampling, and then share one pass.
    double[] last = {};
    Propagation found = null;
    for (int r = 0; r < rows.rows(); r++) {
      double[] row = rows.row(r);
      if (rows.firstBlank(r).isPresent()) {
        engine.checkCancelled();
        found = found != null && Arrays.equals(row, last) ? found : pass.apply(row);
        last = row.clone();
        if (Double.isInfinite(found.logTotal())) {
          String why =
              "the row's known cells have probability zero, so its blanks cannot be filled";
          throw fault(rows, r, why);
        }
        int[] chosen =
            draws.isPresent()
                ? drawn(found, exact.graph, row, draws.get().branch(r))
                : Arrays.stream(found.marginals()).mapToInt(Vectors::argmax).toArray();
        Arrays.setAll(row, i -> Double.isNaN(row[i]) ? chosen[i] : row[i]);
      }
      filled.add(row);
    }
    return filled.build().alignedTo(schema());
  }

  /** In a Bayesian network, blanks with no known descendant are drawn last, after their parents. */
  private int[] drawn(Propagation found, FactorGraph graph, double[] row, Randomness randomness) {
    double[] u = randomness.uniforms(row.length);
    int[] states = found.draw(u);
    BitSet done = ExactInference.relevant(network, row);
    for (int variable : order) {
      if (!done.get(variable)) {
        Potential own = graph.potentials().get(variable);
        int first = own.index(states);
        double[] p = Vectors.of(network.states(variable), s -> Math.exp(own.table()[first + s]));
        states[variable] = new CategoricalSampler(p).pick(u[variable]);
      }
    }
    return states;
  }

  private Table byChains(Table rows, Randomness randomness, Engine engine) {
    try (NetworkChains chains = new NetworkChains(tensors, rows, false, randomness, engine)) {
      chains.burnIn(snapshot.settings().get(BURN_IN), new Progress.Task() {});
      double[] logPotentials = chains.logPotentials();
      for (int r : rows.rowsWithBlanks().toArray()) {
        if (Double.isInfinite(logPotentials[r])) {
          String problem =
              "a chain found no fill of positive probability; its known cells may be impossible";
          throw fault(rows, r, problem);
        }
      }
      Array x = chains.states();
      return RowGroups.generated(rows.schema(), rows.rows(), r -> Vectors.row(x, r));
    }
  }

  private synchronized Figure logZ(Engine engine) {
    logZ = logZ == null ? findLogZ(0, engine, Progress.SILENT) : logZ;
    return logZ;
  }

  private ExactInference exact() {
    return new ExactInference(network, snapshot.settings().get(JunctionTree.MEMORY));
  }

  private static CellException fault(Table rows, int row, String problem) {
    return new CellException(
        row, rows.schema().names().get(rows.firstBlank(row).orElseThrow()), problem);
  }

  /** A network as a snapshot's arrays: each factor's arity, all their scopes, all their logs. */
  public static Named<Array> arrays(Network network) {
    List<Factor> factors = new ArrayList<>(network.factors());
    // An array cannot be empty, so a network with no factors gets a uniform one.
    if (factors.stream().allMatch(factor -> factor.arity() == 0)) {
      factors.add(Factor.ofLogs(new int[] {0}, new double[network.states(0)]));
    }
    DoubleStream logs = factors.stream().map(Factor::logValues).flatMapToDouble(Arrays::stream);
    IntStream scopes = factors.stream().map(Factor::scope).flatMapToInt(Arrays::stream);
    return Named.of("log_values", Array.vector(logs.map(log -> Math.max(ZERO, log)).toArray()))
        .with("arities", Array.indices(factors.stream().mapToInt(Factor::arity).toArray()))
        .with("scopes", Array.indices(scopes.toArray()));
  }

  /** The inverse, over the snapshot's columns and then any hidden variables. */
  public static Network restore(Snapshot snapshot, Schema variables, boolean directed) {
    Function<String, double[]> vector =
        name -> snapshot.array(name, Shape.of(snapshot.length(name))).toDoubles();
    int[] scopes = Arrays.stream(vector.apply("scopes")).mapToInt(v -> (int) v).toArray();
    double[] logs = vector.apply("log_values");
    Arrays.setAll(logs, i -> logs[i] == ZERO ? Double.NEGATIVE_INFINITY : logs[i]);
    List<Factor> factors = new ArrayList<>();
    int scopeAt = 0;
    int logAt = 0;
    try {
      for (double arity : vector.apply("arities")) {
        int[] scope = Arrays.stream(scopes, scopeAt, scopeAt + (int) arity).toArray();
        int size = Network.sizeOver(variables.columns(), scope);
        factors.add(Factor.ofLogs(scope, Arrays.stream(logs, logAt, logAt + size).toArray()));
        scopeAt += scope.length;
        logAt += size;
      }
    } catch (IndexOutOfBoundsException mismatch) {
      throw new InputException(
          "the arrays 'arities', 'scopes' and 'log_values' do not make a network", mismatch);
    }
    return new Network(variables, factors, directed);
  }
}
