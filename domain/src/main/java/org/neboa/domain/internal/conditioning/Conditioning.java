package org.neboa.domain.internal.conditioning;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.neboa.api.BlanksException;
import org.neboa.api.CellDistribution;
import org.neboa.api.CellException;
import org.neboa.api.Classifier;
import org.neboa.api.Conditioner;
import org.neboa.api.Imputer;
import org.neboa.api.Kind;
import org.neboa.api.Model;
import org.neboa.api.Scores;
import org.neboa.api.Table;
import org.neboa.api.tensor.Engine;
import org.neboa.domain.internal.math.LogSpace;
import org.neboa.domain.internal.rows.RowGroups;

/**
 * A model's way of answering questions about some cells given others, chosen once. A {@link
 * Conditioner} is asked directly. Otherwise a label's distribution comes from scoring each of its
 * states, where the model can, and any other from filling the row many times. A model that cannot
 * fill is sampled, and the rows that miss the conditions are dropped.
 */
public final class Conditioning {
  /** A model that chooses its own way. */
  public interface Chooser extends Model {
    Conditioning conditioning(Engine engine);
  }

  /** Fills each row once, with a weight. */
  public interface Filler {
    Particles fill(Table rows, long seed, Engine engine);
  }

  private static final int DRAWS = 512;

  /** Rows with every state tried are scored about this many cells at a time. */
  private static final int CELLS_AT_ONCE = 1 << 20;

  final Model model;
  final Engine engine;
  final Optional<Imputer> imputer;
  final Optional<Conditioner> conditioner;

  /** Present if fills need weights to follow the conditional distribution. */
  final Optional<Filler> weighted;

  /** The most exact comes first, and the surest last. Without any, the chain rule is used. */
  final List<RegionSampler> samplers;

  private Conditioning(
      Model model, Engine engine, Optional<Filler> weighted, List<RegionSampler> samplers) {
    this.model = model;
    this.engine = engine;
    this.imputer = model instanceof Imputer own ? Optional.of(own) : Optional.empty();
    this.conditioner = model instanceof Conditioner own ? Optional.of(own) : Optional.empty();
    this.weighted = weighted;
    this.samplers = samplers;
  }

  public static Conditioning of(Model model, Engine engine) {
    return model instanceof Chooser own
        ? own.conditioning(engine)
        : new Conditioning(model, engine, Optional.empty(), List.of());
  }

  /**
   * For a model that cannot draw blanks given the known cells, but can weigh its draws by their
   * density.
   */
  public static Conditioning byWeighting(Imputer model, Filler filler, Engine engine) {
    return new Conditioning(model, engine, Optional.of(filler), List.of());
  }

  /** For a model that draws within regions itself. */
  public static Conditioning bySamplers(Model model, List<RegionSampler> samplers, Engine engine) {
    return new Conditioning(model, engine, Optional.empty(), samplers);
  }

  /** The distribution among the rows of a region. */
  public ConditionalDistribution given(Region region, long seed) {
    return new ConditionalDistribution(this, region, seed);
  }

  public boolean canFill(Table rows) {
    return imputer.filter(own -> own.canFill(rows, engine)).isPresent();
  }

  /** Whether {@link #conditionals} takes these rows' blanks. */
  public boolean canPredict(Table given, int column) {
    if (conditioner.isPresent()) {
      return true;
    }
    Table rows = given.alignedTo(model.schema());
    return (states(column) > 0 && canScoreStates(rows, column))
        || canFill(RowGroups.withColumnSet(rows, column, Double.NaN));
  }

  /** As {@link Conditioner#conditionals}, for any model that can score or fill the rows. */
  public List<CellDistribution> conditionals(Table given, int column, long seed) {
    if (conditioner.isPresent()) {
      return conditioner.get().conditionals(given, column, seed, engine);
    }
    Table rows = RowGroups.withColumnSet(given.alignedTo(model.schema()), column, Double.NaN);
    boolean isLabel = states(column) > 0;
    int step = Math.max(1, CELLS_AT_ONCE / Math.max(1, states(column) * rows.width()));
    List<CellDistribution> all = new ArrayList<>();
    for (int first = 0; first < rows.rows(); first += step) {
      int[] part = IntStream.range(first, Math.min(rows.rows(), first + step)).toArray();
      if (isLabel && canScoreStates(rows.selectRows(part), column)) {
        all.addAll(byScoring(rows, part, column));
        continue;
      }
      for (int r : part) {
        all.add(
            isLabel && canScoreStates(rows.selectRows(r), column)
                ? byScoring(rows, new int[] {r}, column).get(0)
                : byDrawing(rows, r, column, seed));
      }
    }
    return all;
  }

  /** Each row filled once. A model that cannot fill ignores the known cells. */
  Particles draws(Table rows, long seed) {
    if (weighted.isPresent()) {
      return weighted.get().fill(rows, seed, engine);
    }
    Table drawn =
        imputer
            .map(own -> own.draw(rows, seed, engine))
            .orElseGet(() -> model.sample(rows.rows(), seed, engine));
    return Particles.drawn(drawn, new double[rows.rows()], Kind.ESTIMATE);
  }

  /** A normalising constant cancels in a ratio of scores, unless each class has its own. */
  Kind kindOfRatio(Kind ofScores) {
    return ofScores == Kind.EXACT || (ofScores == Kind.ESTIMATE && !(model instanceof Classifier))
        ? Kind.EXACT
        : Kind.APPROXIMATE;
  }

  int states(int column) {
    return model.schema().columns().get(column).states();
  }

  private boolean canScoreStates(Table rows, int column) {
    return model.canScore(RowGroups.withColumnSet(rows, column, 0), engine);
  }

  /** Bayes' rule. */
  private List<CellDistribution> byScoring(Table rows, int[] part, int column) {
    int states = states(column);
    Table.Builder tried = new Table.Builder(rows.schema(), part.length * states);
    for (int r : part) {
      double[] row = rows.row(r);
      for (int state = 0; state < states; state++) {
        row[column] = state;
        tried.add(row);
      }
    }
    Scores scores = model.score(tried.build(), engine);
    double[] logJoint = scores.logDensities();
    List<CellDistribution> all = new ArrayList<>();
    for (int i = 0; i < part.length; i++) {
      double[] own = Arrays.copyOfRange(logJoint, i * states, (i + 1) * states);
      if (LogSpace.sum(own) == Double.NEGATIVE_INFINITY) {
        throw impossible(rows, part[i], column);
      }
      all.add(WeightedValues.ofStates(Particles.shares(own), kindOfRatio(scores.kind(i * states))));
    }
    return all;
  }

  private CellDistribution byDrawing(Table rows, int row, int column, long seed) {
    if (imputer.isEmpty()) {
      throw new BlanksException(
          BlanksException.Task.FILL,
          row,
          rows.schema().columns().get(column),
          model.snapshot().family() + " cannot draw a cell given the others");
    }
    engine.checkCancelled();
    try {
      Particles drawn = draws(RowGroups.repeated(rows, row, DRAWS), seed);
      if (!Double.isFinite(drawn.logTotal())) {
        throw impossible(rows, row, column);
      }
      return drawn.column(column, Kind.APPROXIMATE);
    } catch (CellException fault) {
      throw new CellException(row, fault.column(), fault.problem());
    }
  }

  private static CellException impossible(Table rows, int row, int column) {
    return new CellException(
        row,
        rows.schema().names().get(column),
        "the row's other cells have probability zero, so this one cannot be predicted");
  }
}
