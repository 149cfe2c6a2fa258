package org.neboa.domain.internal.families.markovnet;

import com.google.common.primitives.Ints;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.Column;
import org.neboa.api.Figure;
import org.neboa.api.FitContext;
import org.neboa.api.InputException;
import org.neboa.api.Model;
import org.neboa.api.Schema;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.binding.Inputs;
import org.neboa.api.internal.binding.Tables;
import org.neboa.api.internal.families.Takes;
import org.neboa.api.network.Factor;
import org.neboa.api.network.Network;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Contrast;
import org.neboa.domain.Draws;
import org.neboa.domain.Objective;
import org.neboa.domain.Parameter;
import org.neboa.domain.Split;
import org.neboa.domain.TrainedFamily;
import org.neboa.domain.Trainer;
import org.neboa.domain.TrainingSettings;
import org.neboa.domain.internal.evaluation.InformationMeasures;
import org.neboa.domain.internal.frameworks.factorised.Counts;
import org.neboa.domain.internal.frameworks.factorised.NetworkModel;
import org.neboa.domain.internal.frameworks.factorised.StructureSearch;
import org.neboa.domain.internal.inference.chains.SavedLogZ;
import org.neboa.domain.internal.inference.networks.NetworkChains;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Refuse;

/** {@code f(x) = exp(-E(x)) / Z}, fitted as a {@link Pairwise} network on every row. */
public final class MarkovNet extends TrainedFamily implements Takes.States, Takes.BlanksOnceFitted {
  private enum Method {
    EXACT,
    PSEUDO_LIKELIHOOD,
    SML
  }

  private static final Setting<String> STRUCTURE =
      Setting.text(
              "structure",
              "full, chow-liu, grid, independent, or edges such as a--b,b--c",
              "the pairs of columns that are coupled; sparse learns them, and arcs such as a->b stand for their moral graph")
          .byDefault("full");
  private static final Setting<Method> METHOD =
      Setting.choice(
          "method",
          List.of(Method.values()),
          "the gradient; auto is exact if the rows can be enumerated, else pseudo-likelihood");

  /** The most states of all the columns together, since training holds a weight for every pair. */
  private static final int MOST_STATES = 4000;

  /** Past this, annealing for log Z would take hours. */
  private static final int MOST_EDGES = 50_000;

  private static final int UPDATES = 600;

  @Override
  public String name() {
    return "markov-net";
  }

  @Override
  public String summary() {
    return "Markov network over categories: exact if its junction tree fits, else estimated by annealing";
  }

  @Override
  public boolean takesInputs() {
    return true;
  }

  @Override
  protected List<Setting<?>> ownSettings() {
    List<Setting<?>> own = List.of(STRUCTURE, METHOD);
    return joined(own, Contrast.SETTINGS, NetworkModel.SETTINGS, NetworkChains.ANNEALING);
  }

  @Override
  public List<Setting<?>> settings() {
    return super.settings().stream().filter(own -> !own.equals(TrainingSettings.HOLDOUT)).toList();
  }

  @Override
  protected List<Parameter> parameters(Snapshot snapshot) {
    return Pairwise.of(snapshot).parameters();
  }

  @Override
  protected NetworkModel model(Snapshot snapshot) {
    return new NetworkModel(snapshot, Pairwise.restore(snapshot));
  }

  @Override
  protected Model fit(Settings given, Table rows, FitContext context) {
    Split.requireRows(rows, 1, name());
    String limit = " is fitted on at most " + MOST_STATES + " states, over all its columns";
    int states = rows.schema().columns().stream().mapToInt(Column::states).sum();
    Refuse.when(states > MOST_STATES, name() + limit);
    Optional<Network> start = context.start().map(Pairwise::restore);
    List<int[]> edges = start.map(Pairwise::edges).orElseGet(() -> edges(given, rows, context));
    String tooMany =
        "%s edges pass the limit of %s; set structure to grid or chow-liu, or list the edges";
    Refuse.when(edges.size() > MOST_EDGES, tooMany.formatted(edges.size(), MOST_EDGES));
    Pairwise pairwise = new Pairwise(rows.schema(), edges);
    // The penalty that chose a sparse structure would only bias the edges that it left.
    boolean isSparse = given.get(STRUCTURE).equals("sparse");
    Settings settings =
        withAutomaticSettings(isSparse ? given.with(TrainingSettings.L1.name(), 0) : given, rows);
    Table valid = context.validation().map(own -> own.alignedTo(rows.schema())).orElse(rows);
    Optional<Snapshot> weights =
        context.start().map(model -> model.withArrays(pairwise.arrays(start.orElseThrow())));
    FitContext started = weights.map(context::withStart).orElse(context);
    Snapshot uncoupled =
        new Snapshot(name(), settings, rows.schema(), NetworkModel.arrays(pairwise.uncoupled()));
    UnaryOperator<Snapshot> asNetwork =
        learned -> uncoupled.withArrays(NetworkModel.arrays(pairwise.network(learned.arrays())));
    Snapshot snapshot = train(uncoupled, new Split(rows, valid), started, asNetwork);
    if (rows.schema().inputs().length > 0) {
      return restore(snapshot);
    }
    Figure logZ = model(snapshot).findLogZ(context.seed(), context.engine(), context.progress());
    return restore(SavedLogZ.record(logZ, snapshot, context.progress()));
  }

  /** Convex, so a few large batches do. The penalty is a standard normal prior on each weight. */
  private static Settings withAutomaticSettings(Settings settings, Table rows) {
    boolean isSmall = Exact.outputs(rows.schema()).isPresent();
    Method method = isSmall ? Method.EXACT : Method.PSEUDO_LIKELIHOOD;
    Settings chosen = settings.suggest(METHOD, method).suggest(TrainingSettings.BATCH, 500);
    int perEpoch = (rows.rows() - 1) / chosen.get(TrainingSettings.BATCH) + 1;
    return TrainingSettings.completeWithoutStopping(
        chosen
            .suggest(TrainingSettings.EPOCHS, Math.max(5, UPDATES / perEpoch))
            .suggest(TrainingSettings.LEARNING_RATE, rows.width() > 20 ? 0.02 : 0.05)
            .suggest(TrainingSettings.WEIGHT_DECAY, 0)
            .suggest(TrainingSettings.L2, 1.0 / rows.rows()),
        rows.rows());
  }

  @Override
  protected Objective loss(Snapshot snapshot, Split data) {
    Pairwise pairwise = Pairwise.of(snapshot);
    return switch (snapshot.settings().get(METHOD)) {
      case EXACT -> new Exact(pairwise);
      case PSEUDO_LIKELIHOOD -> pairwise;
      case SML -> {
        Refuse.when(
            snapshot.schema().inputs().length > 0,
            "the method sml takes no inputs; choose another");
        yield new Sampled(pairwise, snapshot.settings());
      }
    };
  }

  private static List<int[]> edges(Settings settings, Table rows, FitContext context) {
    int D = rows.width();
    int side = (int) Math.round(Math.sqrt(D));
    String structure = settings.get(STRUCTURE);
    int[] inputs = rows.schema().inputs();
    // A coupling of two inputs would cancel.
    Stream<int[]> pairs =
        allPairs(D).filter(p -> !Ints.contains(inputs, p[0]) || !Ints.contains(inputs, p[1]));
    boolean isRagged = structure.equals("grid") && side * side != D;
    Refuse.when(isRagged, D + " columns do not make a square grid; list the edges");
    return switch (structure) {
      case "independent" -> List.of();
      case "full" -> pairs.toList();
      case "sparse" -> selected(pairs.toList(), settings, rows, context);
      case "grid" ->
          pairs.filter(p -> p[1] - p[0] == side || (p[1] - p[0] == 1 && p[1] % side > 0)).toList();
      case "chow-liu" -> new Counts(rows).tree();
      default ->
          structure.contains("->") && !structure.contains("--")
              ? moralised(StructureSearch.parse(settings, STRUCTURE, rows.schema(), "->"))
              : StructureSearch.parse(settings, STRUCTURE, rows.schema(), "--");
    };
  }

  /** The edges of the moral graph: each column is linked to its parents, and they to each other. */
  private static List<int[]> moralised(List<int[]> arcs) {
    Set<List<Integer>> edges = new LinkedHashSet<>();
    for (int child : arcs.stream().mapToInt(arc -> arc[1]).distinct().toArray()) {
      IntStream parents = arcs.stream().filter(arc -> arc[1] == child).mapToInt(arc -> arc[0]);
      int[] clique = IntStream.concat(parents, IntStream.of(child)).toArray();
      allPairs(clique.length)
          .map(pair -> IntStream.of(pair).map(i -> clique[i]).sorted().boxed().toList())
          .forEach(edges::add);
    }
    return edges.stream().map(Ints::toArray).toList();
  }

  /** Every {@code i < j} below a count, with i changing fastest. */
  private static Stream<int[]> allPairs(int count) {
    Stream<Integer> later = IntStream.range(0, count).boxed();
    return later.flatMap(j -> IntStream.range(0, j).mapToObj(i -> new int[] {i, j}));
  }

  /**
   * The pairs that stay coupled under pseudo-likelihood with an L1 penalty (Ravikumar et al. 2010).
   * By default the penalty is about half the largest gradient that noise gives an uncoupled pair.
   * Gradient steps leave no exact zeros, so a coupling must also stand out from noise.
   */
  private static List<int[]> selected(
      List<int[]> pairs, Settings given, Table rows, FitContext context) {
    double noise = 2 * Math.log(pairs.size() + 2);
    double penalty = Math.sqrt(noise / rows.rows()) / 4;
    Settings settings = withAutomaticSettings(given.suggest(TrainingSettings.L1, penalty), rows);
    Pairwise all = new Pairwise(rows.schema(), pairs);
    FitContext own = context.withCheckpoints(context.checkpoints().within("structure"));
    Trainer trainer = new Trainer(all, settings, new Split(rows, rows), own);
    double[][] totals = Pairwise.totals(rows);
    List<Factor> factors = all.network(trainer.fit(all.parameters())).factors();
    Stream<Factor> coupled =
        factors.stream().filter(f -> f.arity() == 2 && Pairwise.chiSquare(f, totals) > noise);
    List<int[]> kept = coupled.map(Factor::scope).toList();
    String edges = Messages.count(kept.size(), "edge");
    context.progress().note("Kept " + edges + " of " + pairs.size() + ".");
    return kept;
  }

  /** The likelihood, normalised over all the possible outputs. */
  private static final class Exact extends Pairwise {
    /** Given inputs, each row has a sum of its own, so fewer outputs can be afforded. */
    private static final int MOST_WITH_INPUTS = 1024;

    private final Table all;

    Exact(Pairwise pairwise) {
      super(pairwise.schema, pairwise.edges);
      String limit =
          "the exact gradient sums over at most %s possible rows; choose another method"
              .formatted(
                  schema.inputs().length > 0
                      ? MOST_WITH_INPUTS
                      : InformationMeasures.MOST_ENUMERATED);
      this.all = outputs(schema).orElseThrow(() -> new InputException(limit));
    }

    /** Every row of outputs, with the inputs blank. */
    static Optional<Table> outputs(Schema schema) {
      int[] outputs = Inputs.outputs(schema);
      int[] at = Vectors.ints(schema.width(), i -> Ints.indexOf(outputs, i));
      return InformationMeasures.everyRow(Table.blank(schema, 0).selectColumns(outputs).schema())
          .filter(own -> outputs.length == schema.width() || own.rows() <= MOST_WITH_INPUTS)
          .map(
              own -> Tables.map(own, schema, (r, i) -> at[i] < 0 ? Double.NaN : own.get(r, at[i])));
    }

    @Override
    public Tensor loss(Named<Tensor> learned, Tensor x, Draws draws) {
      Named<Tensor> p = coupled(learned);
      Tensor states = Tensor.constant(encode(all, Vectors.range(all.rows()), x.type()));
      if (schema.inputs().length == 0) {
        return logMasses(p, x).minus(logMasses(p, states).logSumExp(0)).negate();
      }
      Tensor given = x.times(states.max(0).complement());
      Tensor each = given.matmul(p.get("J")).matmul(states, false, true).plus(logMasses(p, states));
      return each.logSumExp(1).plus(logMasses(p, given)).minus(logMasses(p, x));
    }
  }

  /** Trains by stochastic maximum likelihood, and validates by the pseudo-likelihood. */
  private static final class Sampled extends Contrast {
    private final Pairwise pairwise;

    Sampled(Pairwise pairwise, Settings settings) {
      super(settings);
      this.pairwise = pairwise;
    }

    @Override
    public Array encode(Table rows, int[] indices, DType type) {
      return pairwise.encode(rows, indices, type);
    }

    @Override
    public Tensor loss(Named<Tensor> learned, Tensor x, Draws draws) {
      return pairwise.loss(learned, x, draws);
    }

    @Override
    protected Named<Tensor> parameters(Named<Tensor> learned) {
      return pairwise.coupled(learned);
    }

    @Override
    protected Tensor logMasses(Named<Tensor> p, Tensor x) {
      return Pairwise.logMasses(p, x);
    }

    @Override
    protected Swept sweep(Named<Tensor> p, Tensor chains, Draws draws) {
      Tensor swept = pairwise.sweep(p, chains, draws);
      return new Swept(swept, logMasses(p, swept));
    }
  }
}
