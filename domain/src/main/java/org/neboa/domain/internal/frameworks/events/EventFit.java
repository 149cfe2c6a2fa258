package org.neboa.domain.internal.frameworks.events;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.neboa.api.Column;
import org.neboa.api.FitContext;
import org.neboa.api.Model;
import org.neboa.api.Schema;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Binding;
import org.neboa.api.internal.binding.Sequences;
import org.neboa.api.internal.privacy.Subjects;
import org.neboa.domain.Split;
import org.neboa.domain.internal.codecs.Microaggregation;
import org.neboa.domain.internal.frameworks.tabular.EncodedTable;
import org.neboa.domain.internal.frameworks.tabular.Link;
import org.neboa.domain.internal.frameworks.tabular.TabularFamily;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Refuse;
import org.neboa.domain.internal.rows.RowGroups;

/** Fits the two parts of an {@link EventModel}, and then its endings. */
public final class EventFit {
  /** With fewer sequences, all the rows stand in for their first ones. */
  private static final int LEAST_FIRST_ROWS = 30;

  /**
   * A column is constant on the evidence of so many steps, or in order on that of so many moves.
   */
  private static final int LEAST_STEPS = 10;

  private final TabularFamily family;
  private final Settings settings;
  private final History history;
  private final FitContext context;
  private final Table rows;
  private final List<Link.Trend> trends;

  private EventFit(TabularFamily family, Settings settings, Table given, FitContext context) {
    this.family = family;
    this.settings = settings;
    this.history = new History(EncodedTable.shared(settings, given, context));
    this.context = context;
    this.rows = withPasts(given);
    this.trends = Vectors.list(given.width(), this::trend);
  }

  public static Model of(TabularFamily family, Settings settings, Table rows, FitContext context) {
    // One split serves both parts, and whoever asks later which rows were held out.
    Split split = Split.of(rows, context, settings);
    return new EventFit(family, settings, rows, context).fit(split);
  }

  private Model fit(Split given) {
    Split split = given.map(this::withPasts);
    int D = rows.width();
    int least = settings.get(Subjects.LEAST);
    Split firsts = split.map(own -> RowGroups.where(own, r -> position(own, r) == 0));
    Split later = split.map(own -> RowGroups.where(own, r -> position(own, r) > 0));
    Refuse.when(
        later.train().rows() < 2,
        "hardly any sequence has a second row, so there is no order to learn; leave out --sequence");
    boolean areEnough =
        firsts.train().rows() >= LEAST_FIRST_ROWS
            && IntStream.range(0, D).anyMatch(i -> Subjects.fill(firsts.train(), i, least));
    List<Snapshot> parts =
        List.of(
            part("first", areEnough ? firsts : split, D),
            part("later", later, history.columns(rows.schema()).size()));
    double[] ends =
        Vectors.of(
            D,
            i -> {
              Microaggregation cells =
                  new Microaggregation(rows.column(i), rows.fingerprints(), least);
              return trends.get(i) == Link.Trend.FALLING
                  ? cells.low(x -> x)
                  : trends.get(i) == Link.Trend.RISING ? cells.high(x -> x) : 0;
            });
    EventModel endless =
        EventModel.restore(
            family,
            new Snapshot(
                family.name(), settings, history.schema, EventModel.toArrays(trends, ends), parts));
    endless.findings().forEach(line -> context.progress().note(line + "."));
    return family.restore(endless.withEndings(rows, least, context));
  }

  /** A model of some rows, on those of the first so many wide columns that tell something. */
  private Snapshot part(String name, Split some, int width) {
    int D = rows.width();
    Table candidates = history.wide(some.train(), Vectors.range(width));
    int[] chosen =
        Vectors.where(
            width,
            i ->
                Subjects.fill(candidates, i, settings.get(Subjects.LEAST))
                    && (i < D || isTelling(candidates, i)));
    Refuse.when(
        chosen.length == 0 || chosen[0] >= D,
        "the sequences are too few to hide one another's values; --set min-subjects=1 would fit them, and publish their real values");
    List<Link> links = new ArrayList<>();
    for (int i = 0; i < D; i++) {
      int column = Ints.indexOf(chosen, i);
      int before = Ints.indexOf(chosen, history.before(i));
      if (column >= 0 && before >= 0) {
        links.add(new Link(column, before, trends.get(i)));
      }
    }
    Split wide = some.map(own -> history.wide(own, chosen));
    List<Column> shared = history.columns(history.schema);
    Schema schema =
        wide.train().schema().withColumns(Arrays.stream(chosen).mapToObj(shared::get).toList());
    FitContext own = context.withCheckpoints(context.checkpoints().within(name));
    FitContext quiet = new FitContext(context.engine(), context.seed());
    // The codec's rules and ranges must hold in the rows that were held out too.
    Table all =
        context.validation().isPresent()
            ? wide.train()
            : wide.train().followedBy(wide.validation());
    Split parts = wide.validation().rows() > 0 ? wide : Split.of(wide.train(), quiet, settings);
    EncodedTable data =
        EncodedTable.of(
            settings, all, parts, schema, links, k -> !history.isSummary(chosen[k]), quiet);
    return family.fitEncoded(settings, data, own).snapshot();
  }

  private boolean isTelling(Table wide, int index) {
    return history.isTelling(index, trends) && wide.known(index).distinct().limit(2).count() == 2;
  }

  private Link.Trend trend(int column) {

    double[] steps =
        IntStream.range(0, rows.rows())
            .mapToDouble(
                r -> rows.get(r, column) - rows.fingerprints().past(r)[History.last(column)])
            .filter(step -> !Double.isNaN(step))
            .toArray();
    long rises = Arrays.stream(steps).filter(step -> step > 0).count();
    long falls = Arrays.stream(steps).filter(step -> step < 0).count();
    if (rises + falls == 0 && steps.length >= LEAST_STEPS) {
      return Link.Trend.CONSTANT;
    }
    boolean isOrdered =
        !rows.schema().columns().get(column).hasStates()
            && rises * falls == 0
            && rises + falls >= LEAST_STEPS;
    return !isOrdered ? Link.Trend.NONE : rises > 0 ? Link.Trend.RISING : Link.Trend.FALLING;
  }

  private Table withPasts(Table given) {
    Table own = Binding.of(history.schema, given).requireValid().all();
    double[][] pasts = new double[own.rows()][];
    for (int[] sequence : Sequences.in(own)) {
      double[] state = history.start();
      for (int row : sequence) {
        pasts[row] = state;
        state = history.after(state, own.row(row));
      }
    }
    return own.with(own.fingerprints().withPasts(row -> pasts[row]));
  }

  private static double position(Table rows, int row) {
    return rows.fingerprints().past(row)[0];
  }
}
