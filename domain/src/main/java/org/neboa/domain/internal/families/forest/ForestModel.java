package org.neboa.domain.internal.families.forest;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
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
    return surprisesByBatch(
        given, engine, batch -> scorer(engine).surprisesInOrder(batch, rows.codec.ownOrder));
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
    Table aligned = rows.aligned(given);
    double[][] open = rows.toFill(aligned);
    double[] u = Randomness.of(seed).branch("pick").uniforms(open.length);
    double[][] fills = new double[open.length][];
    // Rows that shared their random numbers would share their luck.
    Arrays.setAll(
        fills,
        r ->
            weighted(
                    new double[][] {open[r]},
                    seed + r + ((long) Arrays.hashCode(open[r]) << 32),
                    engine,
                    (row, drawn) -> drawn.rows()[new CategoricalSampler(drawn.shares()).pick(u[r])])
                .get(0));
    return rows.withFills(aligned, fills);
  }

  @Override
  public Table guess(Table given, long seed, Engine engine) {
    Table aligned = rows.aligned(given);
    TableCodec codec = rows.codec;
    return rows.withFills(
        aligned,
        weighted(
                rows.toFill(aligned),
                seed,
                engine,
                (row, drawn) -> {
                  double[] filled = row.clone();
                  Arrays.stream(BestFills.order(codec))
                      .filter(i -> BestFills.isOpen(codec, row, i))
                      .forEach(i -> filled[i] = BestFills.best(codec, i, drawn.column(i), filled));
                  return filled;
                })
            .toArray(double[][]::new));
  }

  private <T> List<T> weighted(
      double[][] open,
      long seed,
      Engine engine,
      BiFunction<double[], TableSampler.Drawn, T> summary) {
    TableCodec codec = rows.codec;
    int[] columns = codec.ownColumns(codec.ownOrder);
    return new TableSampler(
            codec, List.of(new Chain(new WithEquations(codec, forests), codec.ownOrder)), engine)
        .particles(
            open,
            columns,
            TableSampler.DRAWS,
            seed,
            (row, drawn) -> {
              double[][] terms = scorer(engine).logTerms(drawn.rows(), codec.ownOrder);
              double[] known = row.clone();
              for (int i : columns) {
                boolean isBound =
                    !Double.isNaN(known[i])
                        || codec.equations.stream()
                            .anyMatch(
                                each ->
                                    each.share() > 0.5
                                        && each.column() != i
                                        && each.lacksOnly(i, known));
                for (int d = 0; isBound && d < drawn.rows().length; d++) {
                  drawn.logWeights()[d] += terms[i][d];
                }
                known[i] = 0;
              }
              return summary.apply(row, drawn);
            });
  }

  private Chain chain() {
    return new Chain(forests, rows.codec.ownOrder);
  }

  private Scorer scorer(Engine engine) {
    return new Scorer(rows.codec, forests, engine);
  }

  @Override
  public TableSampler sampler(Engine engine) {
    return new TableSampler(rows.codec, List.of(chain()), engine);
  }
}
