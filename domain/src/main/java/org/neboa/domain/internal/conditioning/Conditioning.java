package org.neboa.domain.internal.conditioning;

import com.google.common.collect.Lists;
import com.google.common.primitives.Doubles;
import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.neboa.api.BlanksException;
import org.neboa.api.CellDistribution;
import org.neboa.api.Column;
import org.neboa.api.Conditioner;
import org.neboa.api.Imputer;
import org.neboa.api.InputException;
import org.neboa.api.Kind;
import org.neboa.api.Model;
import org.neboa.api.Scores;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.binding.CellException;
import org.neboa.api.internal.binding.Classifier;
import org.neboa.api.internal.binding.RowSubset;
import org.neboa.api.internal.binding.Sequences;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.internal.math.CategoricalSampler;
import org.neboa.domain.internal.math.LogSpace;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Refuse;
import org.neboa.domain.internal.rows.RowGroups;

/**
 * A model's way of answering questions about some cells given others, chosen once. A {@link
 * Conditioner} is asked directly. Otherwise a label's distribution comes from scoring each of its
 * states, where the model can, and any other from filling the row many times. A model that cannot
 * fill is sampled, and the rows that miss the conditions are dropped.
 *
 * @param weighted present if fills need weights to follow the conditional distribution
 * @param samplers the most exact first, and the surest last. Without any, the chain rule is used
 */
public record Conditioning(
    Model model, Engine engine, Optional<Filler> weighted, List<RegionSampler> samplers) {
  /** A model that chooses its own way. */
  public interface Chooser extends Model {
    Conditioning conditioning(Engine engine);
  }

  /** Fills each row once, with a weight. */
  public interface Filler {
    Particles fill(Table rows, long seed, Engine engine);
  }

  private static final int DRAWS = 512;
  private static final int MOST_COMBINATIONS = 10_000;

  public static Conditioning of(Model model, Engine engine) {
    return model instanceof Chooser own
        ? own.conditioning(engine)
        : new Conditioning(model, engine, Optional.empty(), List.of());
  }

  /** For a model that cannot draw blanks given the known cells, but can weigh its draws. */
  public static Conditioning byWeighting(Imputer model, Filler filler, Engine engine) {
    return new Conditioning(model, engine, Optional.of(filler), List.of());
  }

  /** For a model that draws within regions itself. */
  public static Conditioning bySamplers(Model model, List<RegionSampler> samplers, Engine engine) {
    return new Conditioning(model, engine, Optional.empty(), samplers);
  }

  /** The distribution among the rows of a region. */
  public ConditionalDistribution given(Region region, long seed) {
    Sequences.refuse(model, "a query or a condition");
    Refuse.when(region.isEmpty(), "no row can meet these conditions");
    for (int input : model.schema().inputs()) {
      Refuse.when(
          Double.isNaN(region.onlyValue(input)),
          "the model is conditional on " + quoted(input) + ", so a condition must give its value");
    }
    List<RegionSampler> ways =
        samplers.isEmpty() ? List.of(new ChainRuleSampler(region)) : samplers;
    return new ConditionalDistribution(this, ways, region, seed);
  }

  public boolean canFill(Table rows) {
    return model instanceof Imputer imputer && imputer.canFill(rows, engine);
  }

  /** Whether {@link #conditionals} takes these rows' blanks. */
  public boolean canPredict(Table given, int column) {
    if (isInput(column)) {
      return false;
    }
    if (model instanceof Conditioner) {
      return true;
    }
    Table rows = given.alignedTo(model.schema());
    return canScoreStates(rows, column)
        || canFill(RowGroups.withColumnSet(rows, column, Double.NaN));
  }

  /** As {@link Conditioner#conditionals}, for any model that can score or fill the rows. */
  public List<CellDistribution> conditionals(Table given, int column, long seed) {
    Refuse.when(
        isInput(column),
        quoted(column) + " is an input of the model, which has no distribution of it");
    if (model instanceof Conditioner conditioner) {
      return conditioner.conditionals(given, column, seed, engine);
    }
    Table rows = RowGroups.withColumnSet(given.alignedTo(model.schema()), column, Double.NaN);
    List<CellDistribution> all = new ArrayList<>();
    // Rows with every state tried are scored some at a time.
    for (RowSubset some : RowSubset.inParts(rows.rows(), states(column) * rows.width())) {
      int[] part = some.indices();
      if (part.length > 0 && canScoreStates(rows.selectRows(part), column)) {
        all.addAll(byScoring(rows, column, part));
        continue;
      }
      for (int r : part) {
        all.add(
            canScoreStates(rows.selectRows(r), column)
                ? byScoring(rows, column, r).get(0)
                : byDrawing(rows, r, column, seed));
      }
    }
    return all;
  }

  /** Each row filled once. A model that cannot fill ignores the known cells. */
  private Particles draws(Table rows, long seed) {
    if (weighted.isPresent()) {
      return weighted.get().fill(rows, seed, engine);
    }
    Table drawn =
        model instanceof Imputer imputer
            ? imputer.draw(rows, seed, engine)
            : model.sample(rows.rows(), seed, engine);
    return Particles.drawn(drawn, new double[rows.rows()], Kind.ESTIMATE);
  }

  /** A normalising constant cancels in a ratio of scores, unless each class has its own. */
  private Kind kindOfRatio(Scores scores, Kind ofScores) {
    boolean cancels =
        ofScores == Kind.ESTIMATE && !scores.hasStdErrors() && !(model instanceof Classifier);
    return ofScores == Kind.EXACT || cancels ? Kind.EXACT : Kind.APPROXIMATE;
  }

  private boolean isInput(int column) {
    return Ints.contains(model.schema().inputs(), column);
  }

  private String quoted(int column) {
    return Messages.quoted(model.schema().columns().get(column).name());
  }

  private int states(int column) {
    return model.schema().columns().get(column).states();
  }

  private boolean canScoreStates(Table rows, int column) {
    return states(column) > 0 && model.canScore(RowGroups.withColumnSet(rows, column, 0), engine);
  }

  /** Bayes' rule. */
  private List<CellDistribution> byScoring(Table rows, int column, int... part) {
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
      all.add(
          WeightedValues.ofStates(
              Particles.shares(own), kindOfRatio(scores, scores.kind(i * states))));
    }
    return all;
  }

  private CellDistribution byDrawing(Table rows, int row, int column, long seed) {
    if (!(model instanceof Imputer)) {
      String problem = model.snapshot().family() + " cannot draw a cell given the others";
      throw new BlanksException(
          BlanksException.Task.FILL, row, rows.schema().columns().get(column), problem);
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
    String problem = "the row's other cells have probability zero, so this one cannot be predicted";
    return new CellException(row, rows.schema().names().get(column), problem);
  }

  /**
   * Draws within a region one column at a time, by {@code P(A, B) = P(A) P(B | A)}. Each cell is
   * drawn within its ranges, and their probability joins the row's weight; so a rare range costs no
   * more than a common one. While the combinations of labels are few, all are listed and nothing is
   * random.
   *
   * <p>The given values are known cells from the start, so weights are relative to their
   * probability. A column whose distribution the model cannot tell is drawn last, and rows that
   * miss weigh 0.
   */
  private final class ChainRuleSampler implements RegionSampler {
    private final Particles start;
    private final boolean sumsOutBlanks;

    ChainRuleSampler(Region given) {
      boolean fills = model instanceof Imputer;
      boolean fillsDirectly = fills && weighted.isEmpty();
      Table known = known(fills ? given : Region.EVERYTHING, true);
      this.sumsOutBlanks = fillsDirectly && model.canScore(known, engine);
      if (sumsOutBlanks) {
        Scores marginal = model.score(known, engine);
        double[] logs =
            Arrays.stream(Particles.shares(marginal.logDensities())).map(Math::log).toArray();
        this.start = new Particles(known, logs, kindOfRatio(marginal, marginal.kind()), false);
      } else {
        // Fills without weights cannot tell which of several reals is the likelier.
        Table rows = fillsDirectly ? known(given, false) : known;
        Kind kind = fillsDirectly ? Kind.APPROXIMATE : Kind.EXACT;
        this.start = new Particles(rows, new double[rows.rows()], kind, false);
      }
    }

    /** A row for each combination of the given values. No draw would ever hit a listed real. */
    private Table known(Region given, boolean listsReals) {
      List<List<Double>> values = new ArrayList<>();
      for (Column column : model.schema().columns()) {
        boolean lists = listsReals && column.type() == Column.Type.REAL;
        values.add(lists ? given.values(values.size()) : List.of(given.onlyValue(values.size())));
      }
      if (values.stream().mapToDouble(List::size).reduce(1, (a, b) -> a * b) > MOST_COMBINATIONS) {
        throw new InputException(
            "the lists of reals pass the limit of " + MOST_COMBINATIONS + " combinations");
      }
      Stream<double[]> rows = Lists.cartesianProduct(values).stream().map(Doubles::toArray);
      return Table.of(model.schema(), rows.toArray(double[][]::new));
    }

    @Override
    public Particles drawWithin(Region region, int count, long seed) {
      int[] met = Vectors.where(start.rows().rows(), r -> mayMeet(r, region));
      if (region.isEmpty() || !region.blanks().isEmpty() || met.length == 0) {
        return new Particles(
            start.rows().head(1), new double[] {Double.NEGATIVE_INFINITY}, start.kind(), false);
      }
      Randomness randomness = Randomness.of(seed).branch("region");
      double[] logWeights = Vectors.at(start.logWeights(), met);
      Particles rows = new Particles(start.rows().selectRows(met), logWeights, start.kind(), false);
      boolean drawn = false;
      boolean anyLeft = weighted.isPresent();
      for (int column : region.ranges().keySet()) {
        int states = states(column);
        if (!Double.isNaN(start.rows().get(0, column)) || Double.isInfinite(rows.logTotal())) {
          continue;
        }
        if (!(model instanceof Conditioner) && !(sumsOutBlanks && states > 0)) {
          anyLeft = true;
        } else if (!drawn && states > 0 && (long) rows.rows().rows() * states <= count) {
          rows = listed(rows, column, region, seed);
        } else {
          rows = drawn(rows, drawn, column, region, count, randomness.branch(column));
          drawn = true;
        }
      }
      return anyLeft && !Double.isInfinite(rows.logTotal())
          ? filled(drawn ? rows : spread(rows, count, randomness), region, seed)
          : rows;
    }

    @Override
    public Table complete(Table partial, Region region, long seed) {
      return model instanceof Imputer imputer && partial.hasBlanks()
          ? imputer.draw(partial, seed, engine)
          : partial;
    }

    private boolean mayMeet(int index, Region region) {
      double[] row = start.rows().row(index);
      return Double.isFinite(start.logWeights()[index])
          && region.ranges().keySet().stream()
              .allMatch(i -> Double.isNaN(row[i]) || region.allows(i, row[i]));
    }

    /** Each row once for each state that the region allows. */
    private Particles listed(Particles before, int column, Region region, long seed) {
      List<CellDistribution> each = conditionals(before.rows(), column, seed);
      Table.Builder rows = new Table.Builder(model.schema());
      DoubleStream.Builder logWeights = DoubleStream.builder();
      for (int r = 0; r < each.size(); r++) {
        double[] row = before.rows().row(r);
        double[] p = each.get(r).probabilities(states(column));
        for (int state = 0; state < p.length; state++) {
          if (p[state] > 0 && region.allows(column, state)) {
            row[column] = state;
            rows.add(row);
            logWeights.add(before.logWeights()[r] + Math.log(p[state]));
          }
        }
      }
      return new Particles(
          rows.build(), logWeights.build().toArray(), before.kind().and(each.get(0).kind()), false);
    }

    /** A row that cannot meet the ranges weighs 0, and keeps a blank there. */
    private Particles drawn(
        Particles from, boolean isSpread, int column, Region region, int count, Randomness random) {
      boolean allAlike = !isSpread && from.rows().rows() == 1;
      Particles before = isSpread ? from : spread(from, count, random.branch(0));
      List<CellDistribution> each = conditionals(allAlike ? from.rows() : before.rows(), column, 0);
      List<Region.Range> ranges = Objects.requireNonNull(region.ranges().get(column));
      double[] u = random.uniforms(2 * count);
      Table.Builder rows = new Table.Builder(model.schema(), count);
      double[] logWeights = before.logWeights().clone();
      CategoricalSampler ofRange = new CategoricalSampler(new double[1]);
      for (int r = 0; r < count; r++) {
        CellDistribution p = each.get(allAlike ? 0 : r);
        if (r == 0 || !allAlike) {
          DoubleStream masses = ranges.stream().mapToDouble(x -> p.probability(x.low(), x.high()));
          ofRange = new CategoricalSampler(masses.toArray());
        }
        double[] row = before.rows().row(r);
        Region.Range range = ranges.get(ofRange.pick(u[2 * r]));
        row[column] =
            ofRange.total() > 0 ? p.draw(range.low(), range.high(), u[2 * r + 1]) : Double.NaN;
        logWeights[r] += Math.log(ofRange.total());
        rows.add(row);
      }
      Kind kind = before.kind().and(each.get(0).kind()).and(Kind.ESTIMATE);
      return new Particles(rows.build(), logWeights, kind, !allAlike);
    }

    /** Fills the rows freely, and keeps the weights of those that land in the region. */
    private Particles filled(Particles before, Region region, long seed) {
      int count = before.rows().rows();
      Particles free = draws(before.rows(), seed);
      double[] logWeights = Vectors.filled(count, Double.NEGATIVE_INFINITY);
      for (int r = 0; r < count; r++) {
        double[] row = free.rows().row(r);
        if (region.ranges().keySet().stream().allMatch(i -> region.allows(i, row[i]))) {
          logWeights[r] = before.logWeights()[r] + free.logWeights()[r] + Math.log(count);
        }
      }
      return new Particles(free.rows(), logWeights, before.kind().and(Kind.ESTIMATE), true);
    }

    /** Listed rows as {@code count} rows of equal weight. */
    private static Particles spread(Particles listed, int count, Randomness randomness) {
      double[] logWeights = Vectors.filled(count, listed.logTotal());
      return Particles.drawn(listed.resampled(count, randomness), logWeights, listed.kind());
    }
  }
}
