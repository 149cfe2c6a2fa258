package org.neboa.domain.internal.families.latenttree;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.neboa.api.CellDistribution;
import org.neboa.api.Conditioner;
import org.neboa.api.Explainer;
import org.neboa.api.Kind;
import org.neboa.api.LatentFeatures;
import org.neboa.api.Model;
import org.neboa.api.Scores;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Tables;
import org.neboa.api.internal.families.Takes;
import org.neboa.api.network.Directed;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Step;
import org.neboa.domain.Objective;
import org.neboa.domain.Parameter;
import org.neboa.domain.Split;
import org.neboa.domain.TrainedFamily;
import org.neboa.domain.TrainedModel;
import org.neboa.domain.TrainingSettings;
import org.neboa.domain.internal.conditioning.TakesAnyBlanks;
import org.neboa.domain.internal.conditioning.WeightedValues;
import org.neboa.domain.internal.frameworks.factorised.Counts;
import org.neboa.domain.internal.frameworks.factorised.StructureSearch;
import org.neboa.domain.internal.math.CategoricalSampler;
import org.neboa.domain.internal.math.MatrixEntries;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Batches;
import org.neboa.domain.internal.rows.RowStep;

/** The family {@code latent-tree} and its model. The equations are in {@link SumProduct}. */
public final class LatentTree extends TrainedFamily implements Takes.States, Takes.AnyBlanks {
  private static final Setting<Integer> STATES =
      Setting.integer("states", 1, 1024, "states of each column's hidden variable");

  @Override
  public String name() {
    return "latent-tree";
  }

  @Override
  public String summary() {
    return "Hidden Chow-Liu tree over categories: exact, any blanks, in linear time";
  }

  @Override
  protected List<Setting<?>> ownSettings() {
    return List.of(STATES);
  }

  @Override
  protected Settings chooseSettings(Settings settings, Table train) {
    return settings
        .suggest(STATES, Math.max(4, Math.min(64, train.rows() / 200)))
        .suggest(TrainingSettings.BATCH, Math.max(16, Math.min(200, train.rows() / 16)))
        .suggest(TrainingSettings.EPOCHS, 15)
        .suggest(TrainingSettings.LEARNING_RATE, 0.15)
        .suggest(TrainingSettings.WEIGHT_DECAY, 0);
  }

  @Override
  protected Named<Array> constants(Settings settings, Table rows, Table train, long seed) {
    StructureSearch.requireFewColumns(train);
    return Tree.of(train.width(), new Counts(Tables.bounded(train)).tree()).toArrays();
  }

  @Override
  protected List<Parameter> parameters(Snapshot snapshot) {
    return network(snapshot).parameters();
  }

  @Override
  protected Objective loss(Snapshot snapshot, Split data) {
    return network(snapshot);
  }

  @Override
  protected Model model(Snapshot snapshot) {
    return new LatentTreeModel(snapshot, network(snapshot));
  }

  private static SumProduct network(Snapshot snapshot) {
    return new SumProduct(
        Tree.restore(snapshot), snapshot.schema(), snapshot.settings().get(STATES));
  }

  /** A hidden Chow-Liu tree's answers: exact for any blanks, and in at most two passes. */
  static final class LatentTreeModel extends TrainedModel
      implements TakesAnyBlanks, Conditioner, Explainer, LatentFeatures, Directed {
    /** A number for a cell, from the probabilities of its states. */
    private interface Choice {
      double of(double[] probabilities, double cell, double uniform);
    }

    private final SumProduct network;

    private final RowStep logDensity;
    private final RowStep givenTheRest;
    private final RowStep givenDrawnStates;
    private final RowStep features;
    private final Step filters;

    LatentTreeModel(Snapshot given, SumProduct network) {
      super(given, network.parameters(), network.tree.toArrays());
      this.network = network;
      this.logDensity = RowStep.of(network::logDensity);
      this.givenTheRest = RowStep.of(network::givenTheRest);
      this.givenDrawnStates = RowStep.drawing(network::givenDrawnStates);
      this.features = RowStep.of(network::hiddenStates);
      this.filters = (p, in) -> Step.Result.of("result", network.meansGivenRoot(p));
    }

    @Override
    public Objective objective() {
      return network;
    }

    @Override
    public List<Arc> arcs() {
      return network.tree.arcs(schema().names());
    }

    @Override
    public Scores score(Table rows, Engine engine) {
      double[] logs =
          batches(rows, engine).scoredOn(engine).collect(logDensity.with(parameters(), engine));
      return new Scores(logs, Kind.EXACT);
    }

    @Override
    public Table draw(Table rows, long seed, Engine engine) {
      return fill(
          rows, givenDrawnStates, (p, x, u) -> new CategoricalSampler(p).pick(u), seed, engine);
    }

    @Override
    public Table guess(Table rows, long seed, Engine engine) {
      return fill(rows, givenTheRest, (p, x, u) -> Vectors.argmax(p), seed, engine);
    }

    @Override
    public Array surprises(Table given, Engine engine) {
      Table rows = given.alignedTo(schema());
      Choice nats = (p, x, u) -> Double.isNaN(x) ? 0 : Math.log(p[Vectors.argmax(p)] / p[(int) x]);
      return batches(rows, engine).matrix(perCell(rows, givenTheRest, nats, 0, engine));
    }

    @Override
    public Array features(Table rows, Engine engine) {
      return batches(rows, engine).matrix(features.with(parameters(), engine));
    }

    @Override
    public Array filters(Engine engine) {
      return engine.run(parameters(), filters, Named.none()).get("result");
    }

    @Override
    public List<CellDistribution> conditionals(Table rows, int column, long seed, Engine engine) {
      int states = schema().columns().get(column).states();
      Function<Array, Array> ofColumn =
          all -> Vectors.ofRows(all.shape().extent(0), r -> network.ofColumn(all, r, column));
      Batches batches = batches(rows, engine);
      double[] p = batches.collect(givenTheRest.with(parameters(), engine).andThen(ofColumn));
      IntFunction<double[]> ofRow = r -> Arrays.copyOfRange(p, r * states, (r + 1) * states);
      return Vectors.list(rows.rows(), r -> WeightedValues.ofStates(ofRow.apply(r), Kind.EXACT));
    }

    private Table fill(Table given, RowStep step, Choice choice, long seed, Engine engine) {
      Table rows = given.alignedTo(schema());
      return batches(rows, engine).fill(perCell(rows, step, choice, seed, engine));
    }

    private Function<Batches.Batch, Array> perCell(
        Table rows, RowStep step, Choice choice, long seed, Engine engine) {
      int width = rows.width();
      return batch -> {
        Array p = step.with(parameters(), seed, engine).apply(batch);
        Randomness randomness = Randomness.of(seed).branch("cells").branch(batch.index());
        double[] u = randomness.uniforms(Shape.of(batch.count(), width).size());
        MatrixEntries x = (r, i) -> rows.get(batch.first() + r, i);
        MatrixEntries chosen =
            (r, i) -> choice.of(network.ofColumn(p, r, i), x.at(r, i), u[r * width + i]);
        return Vectors.matrix(batch.count(), width, chosen);
      };
    }

    private Batches batches(Table rows, Engine engine) {
      DType type = Parameter.precision(parameters(), engine);
      return Batches.of(rows.alignedTo(schema()), (own, at) -> network.encode(own, at, type));
    }
  }
}
