package org.neboa.domain.internal.families.bayesnet;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.BlanksException;
import org.neboa.api.Estimator;
import org.neboa.api.Family;
import org.neboa.api.FitContext;
import org.neboa.api.InputException;
import org.neboa.api.Model;
import org.neboa.api.Readings;
import org.neboa.api.Schema;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.families.FitsBySums;
import org.neboa.api.network.Factor;
import org.neboa.api.network.Network;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.domain.Split;
import org.neboa.domain.internal.frameworks.factorised.Counts;
import org.neboa.domain.internal.frameworks.factorised.EdgeLists;
import org.neboa.domain.internal.frameworks.factorised.NetworkArrays;
import org.neboa.domain.internal.frameworks.factorised.NetworkModel;
import org.neboa.domain.internal.inference.elimination.ExactInference;
import org.neboa.domain.internal.inference.elimination.JunctionTree;
import org.neboa.domain.internal.inference.elimination.Propagation;
import org.neboa.domain.internal.rows.RowSamples;
import org.neboa.domain.internal.training.EmLoop;

/**
 * {@code f(x) = prod_i P(x_i | its parents)}. With counts N, expected ones if cells are blank, and
 * a Dirichlet prior of pseudocount s:
 *
 * <pre>
 * P(x_i = k | parents = j) = (N_ijk + s) / sum_k (N_ijk + s)
 * </pre>
 */
public final class BayesNet implements Family, FitsBySums {
  private static final Setting<String> STRUCTURE =
      Setting.text(
              "structure",
              "hill-climbing, chow-liu, independent, or arcs such as a->b,b->c",
              "the arcs, or how to learn them")
          .byDefault("hill-climbing");
  private static final Setting<Integer> PARENTS =
      Setting.integer("parents", 1, 16, "the most parents that hill climbing gives a variable")
          .byDefault(6);
  static final Setting<Double> SMOOTHING =
      Setting.real(
              "smoothing",
              s -> s >= 0,
              "0 or more",
              "the pseudocount added to each entry of each table")
          .byDefault(0.5);

  /** The most columns for a structure search, which holds a score for every pair. */
  private static final int MOST_LEARNED = 2000;

  @Override
  public String name() {
    return "bayes-net";
  }

  @Override
  public String summary() {
    return "Bayesian network over categories, with a given or learned structure: exact, any blanks";
  }

  @Override
  public List<Setting<?>> settings() {
    return Stream.concat(
            Stream.of(STRUCTURE, PARENTS, SMOOTHING, EmLoop.EPOCHS, EmLoop.TOLERANCE),
            NetworkModel.SETTINGS.stream())
        .toList();
  }

  @Override
  public Set<BlanksException.Task> withAnyBlanks() {
    return Set.of(BlanksException.Task.values());
  }

  @Override
  public Table reads(Table rows, Settings settings) {
    return Readings.asStates(rows, name());
  }

  @Override
  public boolean takesStart() {
    return true;
  }

  @Override
  public FitsBySums.Fit bySums(Settings settings) {
    return new NetworkBySums(this, settings);
  }

  @Override
  public Estimator estimator(Settings settings) {
    Settings validated = settings.validated(settings());
    return (train, context) -> {
      Split.requireRows(train, 1, name());
      Table rows = reads(train, validated);
      List<int[]> arcs = arcs(validated, RowSamples.bounded(rows), context);
      Model model = fit(validated, arcs, rows, context);
      context.progress().note("The network has " + Messages.count(arcs.size(), "arc") + ".");
      return model;
    };
  }

  @Override
  public NetworkModel restore(Snapshot snapshot) {
    return new NetworkModel(snapshot.validated(settings()), true);
  }

  List<int[]> arcs(Settings settings, Table rows, FitContext context) {
    if (context.start().isPresent()) {
      Network network = NetworkArrays.restore(context.start().get(), true);
      return IntStream.range(0, network.size())
          .boxed()
          .flatMap(
              child ->
                  Arrays.stream(network.parents(child))
                      .mapToObj(parent -> new int[] {parent, child}))
          .toList();
    }
    String structure = settings.get(STRUCTURE);
    if (rows.width() > MOST_LEARNED
        && (structure.equals("chow-liu") || structure.equals("hill-climbing"))) {
      throw new InputException("a structure is learned for at most " + MOST_LEARNED + " columns");
    }
    return switch (structure) {
      case "independent" -> List.of();
      case "chow-liu" -> new Counts(rows).tree();
      case "hill-climbing" ->
          new HillClimbing(new Counts(completed(settings, rows, context)), settings.get(PARENTS))
              .climb(context.progress());
      default -> EdgeLists.parse(settings, STRUCTURE, rows.schema(), "->");
    };
  }

  /**
   * BIC needs complete rows, so for the search alone, blanks are filled with draws from a Chow-Liu
   * tree.
   */
  private Table completed(Settings settings, Table rows, FitContext context) {
    if (!rows.hasBlanks()) {
      return rows;
    }
    Counts counts = new Counts(rows);
    List<int[]> scopes = scopes(counts.tree(), rows.schema());
    Network tree =
        network(rows.schema(), scopes, scopes.stream().map(counts::of).toArray(double[][]::new), 1);
    return model(settings, tree).draw(rows, context.seed(), context.engine());
  }

  private Model fit(Settings settings, List<int[]> arcs, Table rows, FitContext context) {
    Schema schema = rows.schema();
    List<int[]> scopes = scopes(arcs, schema);
    Counts counts = new Counts(rows);
    double[][] known = counts.inOnePass(scopes, row -> true);
    double smoothing = settings.get(SMOOTHING);
    if (!rows.hasBlanks()) {
      return model(settings, network(schema, scopes, known, smoothing));
    }
    double[][] ofComplete = counts.inOnePass(scopes, row -> rows.firstBlank(row).isEmpty());
    ExactInference exact = new ExactInference(settings.get(JunctionTree.MEMORY));
    Function<Named<Array>, Network> decoded =
        arrays -> NetworkArrays.restore(new Snapshot(name(), settings, schema, arrays), true);
    // EM never moves a probability away from 0, so its start is always smoothed.
    Named<Array> converged =
        new EmLoop(settings, context)
            .converge(
                context
                    .start()
                    .filter(
                        model ->
                            smoothing > 0
                                && Arrays.stream(model.arrays().get("log_values").toDoubles())
                                    .allMatch(log -> Math.exp(log) > 0))
                    .map(Snapshot::arrays)
                    .orElseGet(
                        () ->
                            NetworkArrays.of(
                                network(schema, scopes, known, Math.max(1, smoothing)))),
                arrays -> {
                  double[][] expected =
                      Arrays.stream(ofComplete).map(double[]::clone).toArray(double[][]::new);
                  double mean = expect(decoded.apply(arrays), rows, exact, expected) / rows.rows();
                  return new EmLoop.Iteration(
                      NetworkArrays.of(network(schema, scopes, expected, smoothing)),
                      mean,
                      Math.abs(mean));
                });
    return model(settings, decoded.apply(converged));
  }

  /**
   * The E-step: adds the posteriors of the incomplete rows to the complete rows' counts, and
   * returns the log-likelihood of all the rows.
   */
  static double expect(Network network, Table rows, ExactInference exact, double[][] counts) {
    double logLikelihood = 0;
    for (int variable = 0; variable < counts.length; variable++) {
      for (int entry = 0; entry < counts[variable].length; entry++) {
        logLikelihood +=
            counts[variable][entry] == 0
                ? 0
                : counts[variable][entry] * network.factors().get(variable).logValue(entry);
      }
    }
    for (int row = 0; row < rows.rows(); row++) {
      if (rows.firstBlank(row).isEmpty()) {
        continue;
      }
      Propagation posterior = exact.sumRelevant(network, rows.row(row));
      posterior.addPosteriors(counts);
      logLikelihood += posterior.logTotal();
    }
    return logLikelihood;
  }

  private NetworkModel model(Settings settings, Network network) {
    return restore(new Snapshot(name(), settings, network.variables(), NetworkArrays.of(network)));
  }

  /** Each variable's parents, and then itself. */
  static List<int[]> scopes(List<int[]> arcs, Schema schema) {
    Map<Integer, List<Integer>> parents =
        arcs.stream()
            .collect(
                Collectors.groupingBy(
                    arc -> arc[1], Collectors.mapping(arc -> arc[0], Collectors.toList())));
    List<int[]> scopes =
        IntStream.range(0, schema.width())
            .mapToObj(
                child ->
                    IntStream.concat(
                            parents.getOrDefault(child, List.of()).stream().mapToInt(i -> i),
                            IntStream.of(child))
                        .toArray())
            .toList();
    scopes.forEach(
        scope -> Network.sizeOver(Arrays.stream(scope).mapToObj(schema.columns()::get).toList()));
    return scopes;
  }

  /**
   * Without smoothing, a combination of parents that was never seen gets a uniform distribution.
   */
  static Network network(Schema schema, List<int[]> scopes, double[][] counts, double s) {
    List<Factor> tables = new ArrayList<>();
    for (int variable = 0; variable < counts.length; variable++) {
      int states = schema.columns().get(variable).states();
      double[] N = counts[variable];
      double[] totals = new double[N.length / states];
      IntStream.range(0, N.length).forEach(entry -> totals[entry / states] += N[entry] + s);
      tables.add(
          Factor.of(
              scopes.get(variable),
              IntStream.range(0, N.length)
                  .mapToDouble(
                      entry ->
                          totals[entry / states] == 0
                              ? 1.0 / states
                              : (N[entry] + s) / totals[entry / states])
                  .toArray()));
    }
    return new Network(schema, tables, true);
  }
}
