package org.neboa.domain.internal.families.forest;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.neboa.api.CellDistribution;
import org.neboa.api.Interval;
import org.neboa.api.Model;
import org.neboa.api.Progress;
import org.neboa.api.Scores;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.internal.conditioning.Conditioning;
import org.neboa.domain.internal.frameworks.forests.ForestChain;
import org.neboa.domain.internal.frameworks.tabular.BestFills;
import org.neboa.domain.internal.frameworks.tabular.Chain;
import org.neboa.domain.internal.frameworks.tabular.Scorer;
import org.neboa.domain.internal.frameworks.tabular.TableCodec;
import org.neboa.domain.internal.frameworks.tabular.TableRegions;
import org.neboa.domain.internal.frameworks.tabular.TableRows;
import org.neboa.domain.internal.frameworks.tabular.TableSampler;
import org.neboa.domain.internal.frameworks.tabular.TabularModel;
import org.neboa.domain.internal.frameworks.tabular.WithEquations;
import org.neboa.domain.internal.frameworks.tabular.rules.Equation;
import org.neboa.domain.internal.math.CategoricalSampler;

/**
 * A fitted model of {@link ForestFamily}. It scores and samples in its own order. Any other
 * question is answered by likelihood weighting (Fung and Chang 1989): the unknown cells are drawn
 * in that order, and each draw is weighted by the density of the cells that were not free.
 */
record ForestModel(Snapshot snapshot, TableRows rows, ForestChain forests) implements TabularModel {

  @Override
  public Model withUnknown(Set<String> columns) {
    return new ForestModel(snapshot, rows.withUnknown(columns), forests);
  }

  @Override
  public Scores score(Table given, Engine engine) {
    double[][] extended = rows.extended(given);
    return new Scores(
        rows.logDensities(extended, chain(), engine, new Progress.Task() {}),
        r -> rows.kindOfScore(extended[r]),
        Interval.NONE);
  }

  @Override
  public Array surprises(Table given, Engine engine) {
    return surprisesByBatch(given, engine, scorer(engine)::surprisesInOrder);
  }

  @Override
  public Conditioning conditioning(Engine engine) {
    return Conditioning.bySamplers(
        this, List.of(new TableRegions(sampler(engine), TableRegions.Order.OWN)), engine);
  }

  @Override
  public List<CellDistribution> conditionals(Table given, int column, long seed, Engine engine) {
    return rows.summed(
        rows.toPredict(given, column, new int[] {column}),
        some -> weighted(some, seed, engine, (row, drawn) -> drawn.column(column)),
        chain(),
        engine);
  }

  @Override
  public Table draw(Table given, long seed, Engine engine) {
    return rows.filled(given, open -> drawn(open, seed, engine));
  }

  @Override
  public Table guess(Table given, long seed, Engine engine) {
    return rows.filled(
        given, open -> weighted(open, seed, engine, this::best).toArray(double[][]::new));
  }

  @Override
  public TableSampler sampler(Engine engine) {
    return new TableSampler(rows.codec(), List.of(chain()), engine);
  }

  private double[][] drawn(double[][] open, long seed, Engine engine) {
    double[] u = Randomness.of(seed).branch("pick").uniforms(open.length);
    double[][] fills = new double[open.length][];
    for (int r = 0; r < open.length; r++) {
      // Rows that shared their random numbers would share their luck.
      long own = seed + r + ((long) Arrays.hashCode(open[r]) << 32);
      TableSampler.Drawn all =
          weighted(new double[][] {open[r]}, own, engine, (row, each) -> each).get(0);
      fills[r] = all.rows()[new CategoricalSampler(all.shares()).pick(u[r])];
    }
    return fills;
  }

  private double[] best(double[] row, TableSampler.Drawn drawn) {
    double[] filled = row.clone();
    for (int i : BestFills.order(rows.codec())) {
      if (BestFills.isOpen(rows.codec(), row, i)) {
        filled[i] = BestFills.best(rows.codec(), i, drawn.column(i), filled);
      }
    }
    return filled;
  }

  private <T> List<T> weighted(
      double[][] open,
      long seed,
      Engine engine,
      BiFunction<double[], TableSampler.Drawn, T> summary) {
    TableCodec codec = rows.codec();
    Chain taught = new Chain(new WithEquations(codec, forests), codec.ownOrder);
    return new TableSampler(codec, List.of(taught), engine)
        .particles(
            open,
            codec.ownColumns(),
            TableSampler.DRAWS,
            seed,
            (row, drawn) -> summary.apply(row, withEvidence(row, drawn, engine)));
  }

  /** Adds to each draw's weight the density of the cells that were not free. */
  private TableSampler.Drawn withEvidence(double[] row, TableSampler.Drawn drawn, Engine engine) {
    double[][] terms = scorer(engine).logTerms(drawn.rows());
    double[] known = row.clone();
    for (int i : rows.codec().ownColumns()) {
      Predicate<Equation> solves =
          each -> each.share() > 0.5 && each.column() != i && each.lacksOnly(i, known);
      boolean isBound = !Double.isNaN(known[i]) || rows.codec().equations.stream().anyMatch(solves);
      for (int d = 0; isBound && d < drawn.rows().length; d++) {
        drawn.logWeights()[d] += terms[i][d];
      }
      known[i] = 0;
    }
    return drawn;
  }

  private Chain chain() {
    return new Chain(forests, rows.codec().ownOrder);
  }

  private Scorer scorer(Engine engine) {
    return new Scorer(rows.codec(), chain(), engine);
  }
}
