package org.neboa.domain.internal.families.markovnet;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.BlanksException;
import org.neboa.api.Column;
import org.neboa.api.Figure;
import org.neboa.api.FitContext;
import org.neboa.api.InputException;
import org.neboa.api.Model;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.binding.ColumnTypes;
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
import org.neboa.domain.internal.frameworks.factorised.EdgeLists;
import org.neboa.domain.internal.frameworks.factorised.NetworkArrays;
import org.neboa.domain.internal.frameworks.factorised.NetworkModel;
import org.neboa.domain.internal.inference.chains.SavedLogZ;

/** {@code f(x) = exp(-E(x)) / Z}, fitted as a {@link Pairwise} network on every row. */
public final class MarkovNet extends TrainedFamily {
  private enum Method {
    EXACT,
    PSEUDO_LIKELIHOOD,
    SML
  }

  private static final Setting<String> STRUCTURE =
      Setting.text(
              "structure",
              "full, chow-liu, grid, independent, or edges such as a--b,b--c",
              "the pairs of columns that are coupled; sparse learns them, and arcs such as a->b"
                  + " stand for their moral graph")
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
    return "Markov network over categories: exact if its junction tree fits, else estimated by"
        + " annealing";
  }

  @Override
  protected List<Setting<?>> ownSettings() {
    return joined(
        List.of(STRUCTURE, METHOD),
        Contrast.SETTINGS,
        NetworkModel.SETTINGS,
        NetworkModel.ANNEALING);
  }

  @Override
  public List<Setting<?>> settings() {
    return super.settings().stream()
        .filter(setting -> setting != TrainingSettings.HOLDOUT)
        .toList();
  }

  @Override
  public Set<BlanksException.Task> withAnyBlanks() {
    return Set.of(BlanksException.Task.SCORE, BlanksException.Task.FILL);
  }

  @Override
  public Table reads(Table rows, Settings settings) {
    return ColumnTypes.asStates(rows, name());
  }

  @Override
  protected List<Parameter> parameters(Snapshot snapshot) {
    return Pairwise.of(snapshot).parameters();
  }

  @Override
  protected NetworkModel model(Snapshot snapshot) {
    return new NetworkModel(snapshot, false);
  }

  @Override
  protected Model fit(Settings given, Table rows, FitContext context) {
    Split.requireRows(rows, 1, name());

    if (rows.schema().columns().stream().mapToInt(Column::states).sum() > MOST_STATES) {
      throw new InputException(
          name() + " is fitted on at most " + MOST_STATES + " states, over all its columns");
    }
    Optional<Network> start = context.start().map(model -> NetworkArrays.restore(model, false));
    List<int[]> edges = start.map(Pairwise::edges).orElseGet(() -> edges(given, rows, context));
    if (edges.size() > MOST_EDGES) {
      throw new InputException(
          edges.size()
              + " edges pass the limit of "
              + MOST_EDGES
              + "; set structure to grid or chow-liu, or list the edges");
    }
    Pairwise pairwise = new Pairwise(rows.schema(), edges);
    // The penalty that chose a sparse structure would only bias the edges that it left.
    boolean isSparse = given.get(STRUCTURE).equals("sparse");
    Settings settings =
        withAutomaticSettings(isSparse ? given.with(TrainingSettings.L1.name(), 0) : given, rows);
    Split split =
        new Split(rows, context.validation().map(own -> own.alignedTo(rows.schema())).orElse(rows));
    FitContext started =
        context
            .start()
            .map(model -> context.withStart(model.withArrays(pairwise.arrays(start.orElseThrow()))))
            .orElse(context);
    Snapshot uncoupled =
        new Snapshot(name(), settings, rows.schema(), NetworkArrays.of(pairwise.uncoupled()));
    Named<Array> learned = train(uncoupled, split, started).arrays();
    Snapshot snapshot = uncoupled.withArrays(NetworkArrays.of(pairwise.network(learned)));
    Figure logZ = model(snapshot).findLogZ(context.seed(), context.engine(), context.progress());
    return restore(SavedLogZ.record(logZ, snapshot, context.progress()));
  }

  /**
   * The problem is convex, so a few large batches are enough. The penalty is a standard normal
   * prior on each weight.
   */
  private static Settings withAutomaticSettings(Settings settings, Table rows) {
    Settings chosen =
        settings
            .suggest(
                METHOD,
                InformationMeasures.everyRow(rows.schema()).isPresent()
                    ? Method.EXACT
                    : Method.PSEUDO_LIKELIHOOD)
            .suggest(TrainingSettings.BATCH, 500);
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
    Settings settings = snapshot.settings();
    return switch (settings.get(METHOD)) {
      case EXACT -> {
        Table all =
            InformationMeasures.everyRow(snapshot.schema())
                .orElseThrow(
                    () ->
                        new InputException(
                            "the exact gradient sums over at most "
                                + InformationMeasures.MOST_ENUMERATED
                                + " possible rows; choose another method"));
        yield new Tractable(
            pairwise,
            (p, x) -> {
              Tensor states =
                  Tensor.constant(
                      pairwise.encode(all, IntStream.range(0, all.rows()).toArray(), x.type()));
              return Pairwise.logMasses(p, x).minus(Pairwise.logMasses(p, states).logSumExp(0));
            });
      }
      case PSEUDO_LIKELIHOOD -> new Tractable(pairwise, pairwise::logPseudoLikelihood);
      case SML -> new Sampled(pairwise, settings);
    };
  }

  private static List<int[]> edges(Settings settings, Table rows, FitContext context) {
    int D = rows.width();
    int side = (int) Math.round(Math.sqrt(D));
    Stream<int[]> pairs =
        IntStream.range(0, D)
            .boxed()
            .flatMap(j -> IntStream.range(0, j).mapToObj(i -> new int[] {i, j}));
    if (settings.get(STRUCTURE).equals("grid") && side * side != D) {
      throw new InputException(D + " columns do not make a square grid; list the edges");
    }
    return switch (settings.get(STRUCTURE)) {
      case "independent" -> List.of();
      case "full" -> pairs.toList();
      case "sparse" -> selected(pairs.toList(), settings, rows, context);
      case "grid" ->
          pairs
              .filter(
                  pair ->
                      pair[1] - pair[0] == side || (pair[1] - pair[0] == 1 && pair[1] % side > 0))
              .toList();
      case "chow-liu" -> new Counts(rows).tree();
      default ->
          settings.get(STRUCTURE).contains("->") && !settings.get(STRUCTURE).contains("--")
              ? EdgeLists.moralised(EdgeLists.parse(settings, STRUCTURE, rows.schema(), "->"))
              : EdgeLists.parse(settings, STRUCTURE, rows.schema(), "--");
    };
  }

  /**
   * The pairs that stay coupled under pseudo-likelihood with an L1 penalty (Ravikumar et al. 2010).
   * By default the penalty is about half the largest gradient that noise gives an uncoupled pair.
   * Gradient steps leave no exact zeros, so a coupling must also stand out from noise.
   */
  private static List<int[]> selected(
      List<int[]> pairs, Settings given, Table rows, FitContext context) {
    double noise = 2 * Math.log(pairs.size() + 2);
    Settings settings =
        withAutomaticSettings(
            given.suggest(TrainingSettings.L1, Math.sqrt(noise / rows.rows()) / 4), rows);
    Pairwise all = new Pairwise(rows.schema(), pairs);
    Objective objective = new Tractable(all, all::logPseudoLikelihood);
    FitContext own = context.withCheckpoints(context.checkpoints().within("structure"));
    Network network =
        all.network(
            new Trainer(objective, settings, new Split(rows, rows), own).fit(all.parameters()));
    Counts counts = new Counts(rows);
    double[][] totals =
        IntStream.range(0, rows.width()).mapToObj(counts::of).toArray(double[][]::new);

    List<int[]> kept =
        network.factors().stream()
            .filter(factor -> factor.arity() == 2 && Pairwise.chiSquare(factor, totals) > noise)
            .map(Factor::scope)
            .toList();
    context
        .progress()
        .note("Kept " + Messages.count(kept.size(), "edge") + " of " + pairs.size() + ".");
    return kept;
  }

  /**
   * Maximises a quantity that can be computed exactly for each row: the likelihood or the
   * pseudo-likelihood.
   */
  private record Tractable(Pairwise pairwise, BiFunction<Named<Tensor>, Tensor, Tensor> objective)
      implements Objective {
    @Override
    public Array encode(Table rows, int[] indices, DType type) {
      return pairwise.encode(rows, indices, type);
    }

    @Override
    public Tensor loss(Named<Tensor> learned, Tensor x, Draws draws) {
      return objective.apply(pairwise.coupled(learned), x).negate();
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
      return pairwise.logPseudoLikelihood(parameters(learned), x).negate();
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
