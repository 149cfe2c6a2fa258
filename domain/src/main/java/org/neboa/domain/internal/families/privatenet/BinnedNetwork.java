package org.neboa.domain.internal.families.privatenet;

import com.google.common.primitives.Doubles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.neboa.api.CellDistribution;
import org.neboa.api.Column;
import org.neboa.api.Conditioner;
import org.neboa.api.Interval;
import org.neboa.api.Kind;
import org.neboa.api.Schema;
import org.neboa.api.Scores;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.network.Directed;
import org.neboa.api.network.Factor;
import org.neboa.api.network.Factorised;
import org.neboa.api.network.Network;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.internal.codecs.Packed;
import org.neboa.domain.internal.conditioning.TakesAnyBlanks;
import org.neboa.domain.internal.frameworks.factorised.NetworkModel;
import org.neboa.domain.internal.frameworks.factorised.StructureSearch;
import org.neboa.domain.internal.inference.networks.ExactInference;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.RowGroups;

/**
 * {@code f(x) = P(bins of x) prod_i f(x_i | its bin)}, where P is a Bayesian network. Samples have
 * blanks where the network has a state for them. In a given row a blank is unknown, and is summed
 * out.
 */
final class BinnedNetwork implements Factorised, Directed, Conditioner, TakesAnyBlanks {
  private static final String BINS = "bins";
  private static final int MEGABYTES = 2000;

  private final Snapshot snapshot;
  private final List<Bins> columns;
  private final Network network;

  BinnedNetwork(Snapshot snapshot) {
    List<Column> all = snapshot.schema().columns();
    this.snapshot = snapshot;
    this.columns =
        Packed.later(snapshot, BINS, in -> Vectors.list(all.size(), i -> Bins.read(in, all.get(i))))
            .get();
    this.network = NetworkModel.restore(snapshot, variables(snapshot.schema(), columns), true);
  }

  static Schema variables(Schema schema, List<Bins> columns) {
    return new Schema(
        Vectors.list(columns.size(), i -> columns.get(i).variable(schema.columns().get(i))), true);
  }

  static Named<Array> toArrays(Network network, List<Bins> columns) {
    return NetworkModel.arrays(network)
        .with(BINS, Packed.of(out -> columns.forEach(own -> own.write(out))));
  }

  @Override
  public Snapshot snapshot() {
    return snapshot;
  }

  @Override
  public Network network() {
    return network;
  }

  @Override
  public List<Arc> arcs() {
    return StructureSearch.named(
        IntStream.range(0, network.size()).mapToObj(network::parents).toArray(int[][]::new),
        schema().names(),
        snapshot);
  }

  @Override
  public Scores score(Table given, Engine engine) {
    Table rows = given.alignedTo(schema());
    ExactInference exact = new ExactInference(network, MEGABYTES);
    double[] logs =
        Vectors.of(
            rows.rows(),
            r -> {
              double[] row = rows.row(r);
              double[] bins = binned(row);
              double ofBins =
                  rows.firstBlank(r).isPresent()
                      ? exact.sumRelevant(bins).logTotal()
                      : exact.graph.logValue(Vectors.ints(bins.length, i -> (int) bins[i]));
              return ofBins
                  + Vectors.sum(
                      row.length,
                      i -> Double.isNaN(row[i]) ? 0 : columns.get(i).logDensity(row[i]));
            });
    IntPredicate isBeyond =
        r ->
            IntStream.range(0, rows.width()).anyMatch(i -> columns.get(i).isBeyond(rows.get(r, i)));
    return new Scores(logs, r -> isBeyond.test(r) ? Kind.APPROXIMATE : Kind.EXACT, Interval.NONE);
  }

  @Override
  public Table sample(int count, long seed, Engine engine) {
    Randomness randomness = Randomness.of(seed).branch("sample");
    int[][] states = ForwardSamples.of(network, count, randomness);
    List<double[]> cells =
        Vectors.list(
            columns.size(),
            i -> {
              List<CellDistribution> each =
                  Vectors.list(columns.get(i).count(), bin -> within(i, bin));
              double[] u = randomness.branch(BINS).branch(i).uniforms(count);
              return Vectors.of(
                  count,
                  r ->
                      states[i][r] < each.size()
                          ? each.get(states[i][r]).quantile(u[r])
                          : Double.NaN);
            });
    return Table.computed(schema(), count, (r, i) -> cells.get(i)[r]);
  }

  @Override
  public List<CellDistribution> conditionals(Table given, int column, long seed, Engine engine) {
    Table rows = RowGroups.withColumnSet(given.alignedTo(schema()), column, Double.NaN);
    ExactInference exact = new ExactInference(network, MEGABYTES);
    Map<List<Double>, CellDistribution> known = new HashMap<>();
    return Vectors.list(
        rows.rows(),
        r -> {
          engine.checkCancelled();
          double[] bins = binned(rows.row(r));
          return known.computeIfAbsent(
              Doubles.asList(bins),
              key -> columns.get(column).given(exact.sum(bins).marginals()[column]));
        });
  }

  @Override
  public Table draw(Table given, long seed, Engine engine) {
    ExactInference exact = withoutBlanks();
    Randomness randomness = Randomness.of(seed).branch("fills");
    return filled(
        given,
        engine,
        (bins, r) -> {
          double[] u = randomness.branch(r).uniforms(2 * bins.length);
          int[] states = exact.sum(bins).draw(u);
          return i -> within(i, states[i]).quantile(u[bins.length + i]);
        });
  }

  @Override
  public Table guess(Table given, long seed, Engine engine) {
    ExactInference exact = new ExactInference(network, MEGABYTES);
    return filled(
        given,
        engine,
        (bins, r) -> {
          double[][] marginals = exact.sum(bins).marginals();
          return i -> {
            CellDistribution cell = columns.get(i).given(marginals[i]);
            int states = schema().columns().get(i).states();
            return states > 0
                ? cell.mode(states)
                : Math.rint(cell.mean() * columns.get(i).scale()) / columns.get(i).scale();
          };
        });
  }

  private Table filled(
      Table given, Engine engine, BiFunction<double[], Integer, IntToDoubleFunction> fills) {
    Table rows = given.alignedTo(schema());
    return RowGroups.edited(
        rows,
        (row, r) -> {
          if (rows.firstBlank(r).isPresent()) {
            engine.checkCancelled();
            IntToDoubleFunction fill = fills.apply(binned(row), r);
            Arrays.setAll(row, i -> Double.isNaN(row[i]) ? fill.applyAsDouble(i) : row[i]);
          }
        });
  }

  /** A fill is never a blank. */
  private ExactInference withoutBlanks() {
    List<Factor> factors = new ArrayList<>(network.factors());
    for (int i : Vectors.where(columns.size(), own -> columns.get(own).hasBlanks())) {
      factors.add(
          Factor.of(
              new int[] {i},
              Vectors.of(network.states(i), state -> state < columns.get(i).count() ? 1 : 0)));
    }
    return new ExactInference(new Network(network.variables(), factors, false), MEGABYTES);
  }

  private CellDistribution within(int column, int bin) {
    return columns
        .get(column)
        .given(Vectors.of(columns.get(column).count(), each -> each == bin ? 1 : 0));
  }

  private double[] binned(double[] row) {
    return Vectors.of(row.length, i -> columns.get(i).binOf(row[i]));
  }
}
