package org.neboa.domain.internal.families.bayesnet;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.neboa.api.BlanksException;
import org.neboa.api.FitContext;
import org.neboa.api.InputException;
import org.neboa.api.Model;
import org.neboa.api.Schema;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.binding.ColumnTypes;
import org.neboa.api.internal.families.FitsBySums;
import org.neboa.api.network.Factor;
import org.neboa.api.network.Network;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.domain.BaseFamily;
import org.neboa.domain.Split;
import org.neboa.domain.internal.frameworks.factorised.Counts;
import org.neboa.domain.internal.frameworks.factorised.EdgeLists;
import org.neboa.domain.internal.frameworks.factorised.NetworkArrays;
import org.neboa.domain.internal.frameworks.factorised.NetworkModel;
import org.neboa.domain.internal.frameworks.factorised.StructureSearch;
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
public final class BayesNet extends BaseFamily implements FitsBySums {
  private static final Setting<String> STRUCTURE =
      Setting.text(
              "structure",
              "hill-climbing, chow-liu, independent, or arcs such as a->b,b->c",
              "the arcs, or how to learn them")
          .byDefault("hill-climbing");

  static final Setting<Double> SMOOTHING =
      Setting.nonNegative("smoothing", "the pseudocount added to each entry of each table")
          .byDefault(0.5);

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
    return joined(
        List.of(STRUCTURE, DiscreteScore.SCORE, DiscreteScore.SAMPLE_SIZE),
        StructureSearch.SETTINGS,
        List.of(
            SMOOTHING, HiddenVariables.HIDDEN, EmLoop.RESTARTS, EmLoop.EPOCHS, EmLoop.TOLERANCE),
        NetworkModel.SETTINGS);
  }

  @Override
  public Set<BlanksException.Task> withAnyBlanks() {
    return Set.of(BlanksException.Task.values());
  }

  @Override
  public Table reads(Table rows, Settings settings) {
    return ColumnTypes.asStates(rows, name());
  }

  @Override
  public boolean takesStart() {
    return true;
  }

  @Override
  protected Model fit(Settings settings, Table shown, FitContext context) {
    Split.requireRows(shown, 1, name());
    Table rows = HiddenVariables.of(settings).addedTo(shown);
    return fitTables(settings, shown, shown.rows(), new TableCounts(rows, settings), context);
  }

  @Override
  public Named<Array> sums(Settings settings, Named<Array> question, Table part, Engine engine) {
    return new TableCounts(part, settings).apply(question);
  }

  @Override
  public Model fitBySums(
      Settings settings,
      Table sample,
      long rows,
      UnaryOperator<Named<Array>> total,
      FitContext context) {
    if (!HiddenVariables.of(settings).isEmpty()) {
      throw new InputException("hidden variables are learned on one machine only");
    }
    return fitTables(settings, sample, rows, total, context);
  }

  @Override
  protected Model model(Snapshot snapshot) {
    return new BayesNetModel(snapshot);
  }

  /** The arcs come from the sample, and the tables from sums over all the rows. */
  private Model fitTables(
      Settings settings,
      Table sample,
      long rows,
      UnaryOperator<Named<Array>> total,
      FitContext context) {
    Table whole = HiddenVariables.of(settings).addedTo(sample);
    StructureSearch.Found found = structure(settings, RowSamples.bounded(whole), context);
    Named<Array> tables =
        new TableFit(settings, sample.schema(), scopes(found.arcs(), whole.schema()))
            .run(rows, total, context);
    context.progress().note("The network has " + Messages.count(found.arcs().size(), "arc") + ".");
    return restore(new Snapshot(name(), settings, sample.schema(), tables.with(found.arrays())));
  }

  private StructureSearch.Found structure(Settings settings, Table rows, FitContext context) {
    HiddenVariables hidden = HiddenVariables.of(settings);
    if (context.start().isPresent()) {
      return StructureSearch.Found.given(
          EdgeLists.arcs(NetworkArrays.restore(hidden.addedTo(context.start().get()), true)));
    }
    String structure = settings.get(STRUCTURE);
    if (!hidden.isEmpty() && !structure.contains("->")) {
      throw new InputException("hidden variables need given arcs, such as structure=h->a,h->b");
    }
    if (structure.equals("hill-climbing")) {
      StructureSearch.requireFewColumns(rows);
      return StructureSearch.climb(
          completed(settings, rows, context),
          own -> new DiscreteScore(own, settings),
          settings,
          context);
    }
    StructureSearch.refuseSettings(settings);
    return StructureSearch.Found.given(
        switch (structure) {
          case "independent" -> List.of();
          case "chow-liu" -> {
            StructureSearch.requireFewColumns(rows);
            yield new Counts(rows).tree();
          }
          default -> EdgeLists.parse(settings, STRUCTURE, rows.schema(), "->");
        });
  }

  /**
   * The scores need complete rows, so for the search alone, blanks are filled with draws from a
   * Chow-Liu tree.
   */
  private Table completed(Settings settings, Table rows, FitContext context) {
    if (!rows.hasBlanks()) {
      return rows;
    }
    Counts counts = new Counts(rows);
    List<int[]> scopes = scopes(counts.tree(), rows.schema());
    Network tree =
        network(rows.schema(), scopes, scopes.stream().map(counts::of).toArray(double[][]::new), 1);
    Snapshot snapshot = new Snapshot(name(), settings, rows.schema(), NetworkArrays.of(tree));
    return new NetworkModel(snapshot, true).draw(rows, context.seed(), context.engine());
  }

  /** Each variable's parents, and then itself. */
  private static List<int[]> scopes(List<int[]> arcs, Schema schema) {
    int[][] parents = EdgeLists.parents(arcs, schema.width());
    List<int[]> scopes =
        IntStream.range(0, schema.width())
            .mapToObj(child -> Ints.concat(parents[child], new int[] {child}))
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
