package org.neboa.domain.internal.families.bayesnet;

import com.google.common.primitives.Doubles;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.Column;
import org.neboa.api.FitContext;
import org.neboa.api.Model;
import org.neboa.api.Schema;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.binding.Tables;
import org.neboa.api.internal.families.FitsBySums;
import org.neboa.api.internal.families.Takes;
import org.neboa.api.network.Directed;
import org.neboa.api.network.Network;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.domain.BaseFamily;
import org.neboa.domain.Split;
import org.neboa.domain.internal.families.bayesnet.TableFit.TableCounts;
import org.neboa.domain.internal.frameworks.factorised.Counts;
import org.neboa.domain.internal.frameworks.factorised.NetworkModel;
import org.neboa.domain.internal.frameworks.factorised.StructureSearch;
import org.neboa.domain.internal.frameworks.factorised.StructureSearch.Found;
import org.neboa.domain.internal.rows.Refuse;
import org.neboa.domain.internal.training.EmLoop;

/**
 * {@code f(x) = prod_i P(x_i | its parents)}. With counts N, expected ones if cells are blank, and
 * a Dirichlet prior of pseudocount s:
 *
 * <pre>
 * P(x_i = k | parents = j) = (N_ijk + s) / sum_k (N_ijk + s)
 * </pre>
 */
public final class BayesNet extends BaseFamily
    implements FitsBySums, Takes.States, Takes.AnyBlanks {
  private enum Criterion {
    BIC,
    BDEU
  }

  private static final Setting<String> STRUCTURE =
      StructureSearch.setting("hill-climbing, chow-liu, independent");

  private static final Setting<Criterion> SCORE =
      Setting.choice("structure-score", List.of(Criterion.values()), "what hill climbing maximises")
          .byDefault(Criterion.BIC);
  private static final Setting<Double> SAMPLE_SIZE =
      Setting.positive("equivalent-sample-size", "how many rows the prior of bdeu counts for")
          .byDefault(1.0);
  static final Setting<Double> SMOOTHING =
      Setting.nonNegative("smoothing", "the pseudocount added to each entry of each table")
          .byDefault(0.5);
  private static final Setting<String> HIDDEN =
      Setting.text(
          "hidden-variables",
          "variables with their states, such as h=3,g=low|high",
          "variables of the given arcs that the rows lack; auto is none");

  /** Hill climbing considers no table of more entries. */
  private static final int LARGEST_TABLE = 1 << 16;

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
    List<Setting<?>> ofArcs =
        joined(List.of(STRUCTURE, SCORE, SAMPLE_SIZE), StructureSearch.SETTINGS);
    List<Setting<?>> ofEm = List.of(EmLoop.RESTARTS, EmLoop.EPOCHS, EmLoop.TOLERANCE);
    return joined(ofArcs, List.of(SMOOTHING, HIDDEN), ofEm, NetworkModel.SETTINGS);
  }

  @Override
  public boolean takesStart() {
    return true;
  }

  @Override
  protected Model fit(Settings settings, Table shown, FitContext context) {
    Split.requireRows(shown, 1, name());
    Table rows = NetworkModel.withHidden(shown, variables(settings, shown.schema()));
    Parts one = new Parts(shown, shown.rows(), new TableCounts(rows, settings));
    return fitTables(settings, one, context);
  }

  @Override
  public Named<Array> sums(Settings settings, Named<Array> question, Table part, Engine engine) {
    return new TableCounts(part, settings).apply(question);
  }

  @Override
  public Model fitBySums(Settings settings, Parts parts, FitContext context) {
    Refuse.when(!settings.isAuto(HIDDEN), "hidden variables are learned on one machine only");
    return fitTables(settings, parts, context);
  }

  @Override
  protected NetworkModel model(Snapshot snapshot) {
    return new BayesNetModel(snapshot, network(snapshot, snapshot.settings()));
  }

  private static Network network(Snapshot snapshot, Settings settings) {
    return NetworkModel.restore(snapshot, variables(settings, snapshot.schema()), true);
  }

  /** The columns, and after them the hidden variables, which no row shows. */
  static Schema variables(Settings settings, Schema columns) {
    if (settings.isAuto(HIDDEN)) {
      return columns;
    }
    List<Column> all = new ArrayList<>(columns.columns());
    for (String text : settings.get(HIDDEN).split(",", -1)) {
      String[] parts = Stream.of(text.split("=", 2)).map(String::strip).toArray(String[]::new);
      String spelling = "[1-9]\\d{0,2}|[^|]+(\\|[^|]+)+";
      if (parts.length < 2 || parts[0].isEmpty() || !parts[1].matches(spelling)) {
        throw HIDDEN.refusal(text);
      }
      String clash = "the hidden variable %s is a column of the rows; leave that out";
      Refuse.when(columns.names().contains(parts[0]), clash.formatted(Messages.quoted(parts[0])));
      Stream<String> states =
          parts[1].contains("|")
              ? Stream.of(parts[1].split("\\|", -1)).map(String::strip)
              : IntStream.range(0, Integer.parseInt(parts[1])).mapToObj(Integer::toString);
      all.add(Column.categorical(parts[0], states.toList()));
    }
    return new Schema(all, true);
  }

  /** The arcs come from the sample, and the tables from sums over all the rows. */
  private Model fitTables(Settings settings, Parts parts, FitContext context) {
    Schema shown = parts.sample().schema();
    Table whole = NetworkModel.withHidden(parts.sample(), variables(settings, shown));
    Found found = structure(settings, Tables.bounded(whole), context);
    Function<Named<Array>, Model> model =
        tables -> restore(new Snapshot(name(), settings, shown, tables.with(found.arrays())));
    Named<Array> tables = new TableFit(settings, shown, found.parents()).run(parts, context, model);
    found.report(context.progress());
    return model.apply(tables);
  }

  private Found structure(Settings settings, Table rows, FitContext context) {
    if (context.start().isPresent()) {
      return new Found(parents(network(context.start().get(), settings)));
    }
    String structure = settings.get(STRUCTURE);
    boolean lacksArcs = !settings.isAuto(HIDDEN) && !structure.contains("->");
    Refuse.when(lacksArcs, "hidden variables need given arcs, such as structure=h->a,h->b");
    if (structure.equals("hill-climbing")) {
      StructureSearch.requireFewColumns(rows);
      Table complete = completed(settings, rows, context);
      return StructureSearch.climb(complete, own -> score(own, settings), settings, context);
    }
    if (structure.equals("chow-liu")) {
      StructureSearch.refuseSettings(settings);
      StructureSearch.requireFewColumns(rows);
      return new Found(StructureSearch.parents(new Counts(rows).tree(), rows.width()));
    }
    return StructureSearch.given(settings, STRUCTURE, rows.schema());
  }

  private static StructureSearch.Score score(Table rows, Settings settings) {
    Counts counts = new Counts(rows);
    StructureSearch.Score bdeu = (i, parents) -> counts.bdeu(i, parents, settings.get(SAMPLE_SIZE));
    StructureSearch.Score chosen = settings.get(SCORE) == Criterion.BIC ? counts::bic : bdeu;
    return (child, parents) -> {
      boolean fits = counts.entries(parents) * counts.entries(child) <= LARGEST_TABLE;
      return fits ? chosen.of(child, parents) : Double.NEGATIVE_INFINITY;
    };
  }

  /** Scores need complete rows, so for the search alone blanks are drawn from a Chow-Liu tree. */
  private Table completed(Settings settings, Table rows, FitContext context) {
    if (!rows.hasBlanks()) {
      return rows;
    }
    Counts counts = new Counts(rows);
    TableFit fit =
        new TableFit(settings, rows.schema(), StructureSearch.parents(counts.tree(), rows.width()));
    Named<Array> tables = fit.tables(Doubles.concat(counts.inOnePass(fit.scopes)), 1);
    Snapshot tree = new Snapshot(name(), settings, rows.schema(), tables);
    return model(tree).draw(rows, context.seed(), context.engine());
  }

  private static int[][] parents(Network network) {
    return IntStream.range(0, network.size()).mapToObj(network::parents).toArray(int[][]::new);
  }

  private static final class BayesNetModel extends NetworkModel implements Directed {
    BayesNetModel(Snapshot snapshot, Network network) {
      super(snapshot, network);
    }

    @Override
    public List<Arc> arcs() {
      return StructureSearch.named(parents(network()), network().variables().names(), snapshot());
    }
  }
}
