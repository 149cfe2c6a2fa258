package org.neboa.domain.internal.families.privatenet;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Predicate;
import org.neboa.api.Column;
import org.neboa.api.Model;
import org.neboa.api.Progress;
import org.neboa.api.Schema;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Spelling;
import org.neboa.api.Unmodelled;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.families.Takes;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.privacy.Curator;
import org.neboa.domain.internal.privacy.PrivateFamily;
import org.neboa.domain.internal.rows.Refuse;

/**
 * Finds the columns' values with a part of the budget, and gives the rest to {@link Aim}. It never
 * sees a row.
 */
public final class PrivateNet implements PrivateFamily, Takes.AnyBlanks {
  private static final int MOST_COLUMNS = 200;
  private static final double COUNTING = 0.015;

  /**
   * A column's first measurements should have noise of this share of the rows, and together cost a
   * share of the budget between these.
   */
  private static final double NOISE = 1.0 / 400;

  private static final double LEAST_SEARCHING = 0.04;
  private static final double MOST_SEARCHING = 0.3;

  /** Further measurements of the columns leave this share for the marginals. */
  private static final double RESERVED = 0.3;

  @Override
  public String name() {
    return "private-net";
  }

  @Override
  public String summary() {
    return "Network over binned columns, fitted under differential privacy by 'fit --epsilon'";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(EPSILON, DELTA, ROWS_PER_SUBJECT);
  }

  @Override
  public Model restore(Snapshot snapshot) {
    return new BinnedNetwork(snapshot);
  }

  @Override
  public Fitted fit(Settings settings, Known known, Curator curator, Progress progress) {
    Refuse.when(
        known.columns().width() > MOST_COLUMNS,
        "the table passes the limit of " + MOST_COLUMNS + " columns for " + name());
    double whole = curator.left().rho();
    long rows = Math.max(1, curator.rows(COUNTING * whole));
    List<ColumnSearch> searches = searches(known, curator, (double) rows, whole);
    int bins =
        (int) Vectors.clamp(Math.cbrt((double) rows / curator.deviation(whole)) * 0.72, 3, 48);
    List<ColumnSearch.Found> found =
        searches.stream().flatMap(own -> own.found(bins).stream()).toList();
    Refuse.when(
        found.isEmpty(),
        "no column's values stand out from the noise; give more rows, a larger epsilon, or their labels and bounds in --domain");
    Schema schema = schema(known.columns(), found);
    List<String> lost =
        known.columns().names().stream().filter(name -> !schema.names().contains(name)).toList();
    if (!lost.isEmpty()) {
      progress.note(
          "No value of these columns stands out from the noise, so samples leave them blank: "
              + Messages.listed(lost)
              + ". --domain can declare their labels or bounds.");
    }
    curator.encode(found.stream().map(ColumnSearch.Found::variable).toList());
    List<Bins> all = found.stream().map(ColumnSearch.Found::bins).toList();
    Field field =
        new Field(
            BinnedNetwork.variables(schema, all),
            found.stream().map(own -> own.variable().shares()).toList(),
            (double) rows);
    try (Progress.Task task =
        progress.begin(
            "Measuring marginals", Aim.PLANNED_ROUNDS_A_VARIABLE * (long) found.size())) {
      Named<Array> arrays =
          BinnedNetwork.toArrays(new Aim(curator, field, (double) rows).run(task), all);
      return new Fitted(restore(new Snapshot(name(), settings, schema, arrays)), rows);
    }
  }

  private static List<ColumnSearch> searches(
      Known known, Curator curator, double rows, double whole) {
    List<Column> columns = known.columns().columns();
    double wished = whole * Math.pow(curator.deviation(whole) / (NOISE * rows), 2);
    double unit =
        Vectors.clamp(wished * columns.size(), LEAST_SEARCHING * whole, MOST_SEARCHING * whole)
            / columns.size();
    double delta =
        0.499
            * curator.left().delta()
            / Math.max(1, columns.stream().filter(Column::hasStates).count());
    List<ColumnSearch> all =
        Vectors.list(
            columns.size(),
            i ->
                columns.get(i).hasStates()
                    ? new LabelSearch(curator, known, i, rows, unit, delta)
                    : new NumberSearch(curator, known, i, unit));
    Predicate<ColumnSearch> isAffordable =
        own -> own.wanted() > 0 && curator.left().rho() - own.wanted() > RESERVED * whole;
    // The cheapest go first, and in turn, in case the budget runs out.
    while (all.stream().anyMatch(isAffordable)) {
      double cheapest =
          all.stream().filter(isAffordable).mapToDouble(ColumnSearch::wanted).min().orElseThrow();
      for (ColumnSearch own : all) {
        if (own.wanted() == cheapest && isAffordable.test(own)) {
          own.refine();
        }
      }
    }
    return all;
  }

  /** The columns that were found, each written with the decimals that were. */
  private static Schema schema(Schema given, List<ColumnSearch.Found> found) {
    Map<String, Column> byName = new HashMap<>();
    Map<String, Spelling> spellings = new HashMap<>();
    for (ColumnSearch.Found own : found) {
      String name = own.column().name();
      int decimals = (int) Math.max(0, Math.round(Math.log10(own.bins().scale())));
      Optional<Spelling> units = given.layout().keptSpelling(name);
      byName.put(name, own.column());
      spellings.put(
          name,
          new Spelling(
              units.map(Spelling::prefix).orElse(""),
              units.map(Spelling::suffix).orElse(""),
              decimals,
              OptionalInt.of(decimals),
              ""));
    }
    Schema rest =
        given.settingAside(
            given.names().stream()
                .filter(name -> !byName.containsKey(name))
                .map(name -> new Unmodelled(name, Unmodelled.Reason.RARE, Optional.empty()))
                .toList());
    return new Schema(
        rest.names().stream().map(byName::get).toList(),
        rest.named(),
        rest.layout().withSpellings(spellings, true));
  }
}
