package org.neboa.domain.internal.frameworks.events;

import com.google.common.primitives.Doubles;
import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.neboa.api.CellDistribution;
import org.neboa.api.Column;
import org.neboa.api.Explainer;
import org.neboa.api.Figure;
import org.neboa.api.Findings;
import org.neboa.api.Interval;
import org.neboa.api.Kind;
import org.neboa.api.Model;
import org.neboa.api.Scores;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.RowSubset;
import org.neboa.api.internal.binding.Sequences;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.domain.internal.frameworks.sequence.SequenceModel;
import org.neboa.domain.internal.frameworks.tabular.Link;
import org.neboa.domain.internal.frameworks.tabular.TabularFamily;
import org.neboa.domain.internal.frameworks.tabular.TabularModel;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Refuse;
import org.neboa.domain.internal.rows.RowGroups;

/**
 * Sequences by two models of a tabular family: one of a sequence's first row, and one of every
 * later row given its {@link History}. A part lacks the columns that were blank in nearly all its
 * rows.
 */
@SuppressWarnings("EnumOrdinal") // Saved models hold those of the trends.
public final class EventModel extends SequenceModel implements Explainer, Findings {
  private static final String TRENDS = "trends";
  private static final String ENDS = "ends";

  /** The log-probability of a cell in a column that its part lacks. */
  private static final double LOG_UNEXPECTED = Math.log(1e-6);

  private final History history;
  private final List<Part> parts;
  private final List<Link.Trend> trends;

  /** How far each column that rises or falls had got in the training rows. */
  private final double[] ends;

  /** A model, with the index in a wide row of each of its columns. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Part(TabularModel model, int[] chosen) {
    static Part of(Model model, List<String> wide) {
      IntStream places = model.schema().names().stream().mapToInt(wide::indexOf);
      return new Part(
          (TabularModel) model, places.map(i -> Objects.checkIndex(i, wide.size())).toArray());
    }

    /** Negative if it lacks the column. */
    int placeOf(int column) {
      return Ints.indexOf(chosen, column);
    }
  }

  private EventModel(Snapshot snapshot, List<Model> models) {
    super(snapshot);
    Shape each = Shape.of(snapshot.schema().width());
    this.history = new History(snapshot.schema());
    List<String> names = history.columns(snapshot.schema()).stream().map(Column::name).toList();
    this.parts = models.stream().map(own -> Part.of(own, names)).toList();
    this.trends =
        Arrays.stream(snapshot.array(TRENDS, each).toDoubles())
            .mapToObj(own -> Link.Trend.values()[(int) own])
            .toList();
    this.ends = snapshot.array(ENDS, each).toDoubles();
  }

  /** A setting that has been changed since the fit reaches both parts. */
  public static EventModel restore(TabularFamily family, Snapshot snapshot) {
    Refuse.when(
        snapshot.children().size() != 2
            || snapshot.children().stream().anyMatch(own -> own.schema().isSequential()),
        "a " + family.name() + " model of sequences has two parts");
    List<String> adjusted =
        family.settings().stream()
            .filter(own -> own.isAdjustable() && !snapshot.settings().isAuto(own))
            .map(Setting::name)
            .toList();
    Map<String, String> changed = new HashMap<>(snapshot.settings().asMap());
    changed.keySet().retainAll(adjusted);
    List<Model> models = new ArrayList<>();
    for (Snapshot own : snapshot.children()) {
      Settings settings = own.settings().with(changed);
      models.add(family.restore(new Snapshot(own.family(), settings, own.schema(), own.arrays())));
    }
    return (EventModel) family.checked(() -> new EventModel(snapshot, models));
  }

  static Named<Array> toArrays(List<Link.Trend> trends, double[] ends) {
    return Named.of(TRENDS, Array.vector(Vectors.of(ends.length, i -> trends.get(i).ordinal())))
        .with(ENDS, Array.vector(ends));
  }

  @Override
  public boolean scoresUnseenLabels() {
    return true;
  }

  @Override
  public boolean canScore(Table rows, Engine engine) {
    return true;
  }

  @Override
  public Set<String> informativeBlanks() {
    Set<String> informative = new HashSet<>();
    for (int i = 0; i < schema().width(); i++) {
      String name = schema().names().get(i);
      for (Part part : parts) {
        if (part.placeOf(i) < 0 || part.model.informativeBlanks().contains(name)) {
          informative.add(name);
        }
      }
    }
    return informative;
  }

  @Override
  public Model withUnknown(Set<String> columns) {
    return new EventModel(
        snapshot(), parts.stream().map(part -> part.model.withUnknown(columns)).toList());
  }

  @Override
  public List<String> findings() {
    return rules().stream().map(rule -> "Rule: " + rule).toList();
  }

  /** Those of the later rows. */
  @Override
  public List<String> rules() {
    return parts.get(1).model.rows().codec().spelledRules().stream()
        .map(
            rule ->
                rule.replace(History.MARK + " position", "the position").replace(History.MARK, ""))
        .toList();
  }

  /** A sequence may start at any time, since nothing comes before it. */
  @Override
  public Array surprises(Table given, Engine engine) {
    Table rows = alone(given, engine);
    List<double[]> nats =
        byPart(
            rows,
            (part, own) -> {
              Array all = part.model.surprises(wide(part, own), engine);
              IntPredicate isJudged =
                  i -> part.placeOf(i) >= 0 && (past(own, 0)[0] > 0 || !isOrdered(i));
              return r ->
                  Vectors.of(
                      rows.width(),
                      i ->
                          isJudged.test(i) ? all.get(r * part.chosen.length + part.placeOf(i)) : 0);
            });
    return Vectors.ofRows(rows.rows(), nats::get);
  }

  @Override
  protected double[] start() {
    return history.start();
  }

  @Override
  protected double[][] after(Table rows, Engine engine) {
    return IntStream.range(0, rows.rows())
        .mapToObj(r -> history.after(past(rows, r), rows.row(r)))
        .toArray(double[][]::new);
  }

  @Override
  protected Scores scoreEach(Table rows, Engine engine) {
    List<Figure> each =
        byPart(
            rows,
            (part, own) -> {
              Scores scores = part.model.score(wide(part, own), engine);
              int[] lacking = Vectors.where(rows.width(), i -> part.placeOf(i) < 0);
              return r -> {
                long unexpected =
                    Arrays.stream(lacking).filter(i -> !Double.isNaN(own.get(r, i))).count();
                return Figure.of(
                    scores.logDensity(r) + LOG_UNEXPECTED * (double) unexpected,
                    unexpected > 0 ? Kind.APPROXIMATE : scores.kind(r));
              };
            });
    return new Scores(
        Vectors.of(each.size(), r -> each.get(r).value()), r -> each.get(r).kind(), Interval.NONE);
  }

  /** Where one part lacks the column, the other answers. */
  @Override
  protected List<CellDistribution> conditionalsOfEach(
      Table rows, int column, long seed, Engine engine) {
    return byPart(
        rows,
        (usual, own) -> {
          Part part = usual.placeOf(column) >= 0 ? usual : parts.get(1 - partOf(own, 0));
          Refuse.when(
              part.placeOf(column) < 0, "too few sequences had that column for it to be predicted");
          return part.model.conditionals(wide(part, own), part.placeOf(column), seed, engine)::get;
        });
  }

  @Override
  protected Table sampleEach(Table rows, long seed, Engine engine) {
    return completed(rows, (model, own) -> model.sampleFor(own, seed, engine));
  }

  @Override
  protected Table fillEach(Table rows, boolean draws, long seed, Engine engine) {
    return completed(
        rows,
        (model, own) -> draws ? model.draw(own, seed, engine) : model.guess(own, seed, engine));
  }

  /** Adds each column's next known value to a row's past. */
  @Override
  protected Filling lookingAhead(Table all, Engine engine) {
    double[][] next = new double[all.rows()][];
    for (int[] own : Sequences.in(all)) {
      double[] known = Vectors.filled(all.width(), Double.NaN);
      for (int t = own.length - 1; t >= 0; t--) {
        double[] later = known;
        double[] row = all.row(own[t]);
        next[own[t]] = later;
        known = Vectors.of(row.length, i -> Double.isNaN(row[i]) ? later[i] : row[i]);
      }
    }
    return (rows, indices) -> carrying(rows, r -> Doubles.concat(past(rows, r), next[indices[r]]));
  }

  @Override
  protected boolean isCensored(double[] row) {
    return IntStream.range(0, row.length)
        .anyMatch(
            i ->
                isOrdered(i)
                    && (trends.get(i) == Link.Trend.RISING ? row[i] > ends[i] : row[i] < ends[i]));
  }

  /**
   * Fills rows by their parts. A past that looks ahead ends with each column's next known value.
   */
  private Table completed(Table rows, BiFunction<TabularModel, Table, Table> fill) {
    int size = start().length;
    List<double[]> cells =
        byPart(
            rows,
            (part, own) -> {
              Table filled = fill.apply(part.model, wide(part, own));
              int[] places = Vectors.ints(rows.width(), part::placeOf);
              return r -> {
                double[] past = past(own, r);
                double[] row = own.row(r);
                for (int i = 0; i < row.length; i++) {
                  if (Double.isNaN(row[i])) {
                    double value = places[i] < 0 ? Double.NaN : filled.get(r, places[i]);
                    double next = past.length > size ? past[size + i] : Double.NaN;
                    row[i] = inStep(i, value, past[History.last(i)], next);
                  }
                }
                return row;
              };
            });
    return RowGroups.generated(rows.schema(), rows.rows(), cells::get);
  }

  /** The nearest value that keeps a column's trend between its last and next known values. */
  private double inStep(int column, double value, double last, double next) {
    return switch (trends.get(column)) {
      case NONE -> value;
      case RISING -> Vectors.clamp(value, last, next);
      case FALLING -> Vectors.clamp(value, next, last);
      case CONSTANT ->
          Double.isNaN(value)
              ? value
              : !Double.isNaN(last) ? last : !Double.isNaN(next) ? next : value;
    };
  }

  private boolean isOrdered(int column) {
    return trends.get(column) == Link.Trend.RISING || trends.get(column) == Link.Trend.FALLING;
  }

  /** 0 for the first row of a sequence, and 1 for a later one. */
  private int partOf(Table rows, int row) {
    return past(rows, row)[0] == 0 ? 0 : 1;
  }

  private Table wide(Part part, Table rows) {
    return history.wide(rows, part.chosen);
  }

  /** Each row's result, from work on all the rows of its part. */
  private <T> List<T> byPart(Table rows, BiFunction<Part, Table, IntFunction<T>> work) {
    int[] partOf = Vectors.ints(rows.rows(), r -> partOf(rows, r));
    List<Iterator<T>> results = new ArrayList<>();
    for (int k : Vectors.range(parts.size())) {
      int[] own = RowGroups.members(partOf, k);
      Supplier<IntFunction<T>> ofPart = () -> work.apply(parts.get(k), rows.selectRows(own));
      List<T> each =
          own.length == 0
              ? List.of()
              : Vectors.list(own.length, RowSubset.located(r -> own[r], ofPart));
      results.add(each.iterator());
    }
    return Vectors.list(partOf.length, r -> results.get(partOf[r]).next());
  }
}
