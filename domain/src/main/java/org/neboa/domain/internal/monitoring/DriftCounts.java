package org.neboa.domain.internal.monitoring;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import com.google.common.primitives.Booleans;
import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.IntFunction;
import org.hipparchus.util.MathArrays;
import org.neboa.api.Column;
import org.neboa.api.Provenance;
import org.neboa.api.Schema;
import org.neboa.api.Shift;
import org.neboa.api.Table;
import org.neboa.api.Unmodelled;
import org.neboa.api.internal.binding.Binding;
import org.neboa.api.internal.binding.Matching;
import org.neboa.api.internal.binding.Sequences;
import org.neboa.api.internal.binding.Tables;
import org.neboa.domain.internal.evaluation.RowScorer;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.monitoring.ShareChange.Share;
import org.neboa.domain.internal.monitoring.ShareChange.Spread;
import org.neboa.domain.internal.rows.Refuse;
import org.neboa.domain.internal.rows.RowGroups;

/**
 * A batch's counts beside a {@link DriftReference}. The counts of several blocks of rows add up.
 */
public final class DriftCounts {
  /** A batch with this share of later rows is judged as a later one. */
  private static final double LATER = 0.05;

  /** Twice the training rows' share of repeats is ordinary, and this much more. */
  private static final double MORE_REPEATS = 0.05;

  private final Baseline baseline;
  private final double trainingRows;
  private final List<Histogram> histograms;
  private final Multiset<Long> periods;
  private final Copies copies;
  private final boolean hasWithheld;
  private final long laterRows;

  /** Each column's cells that could not be read. */
  private final double[] unreadable;

  /** What is wrong with each column that the batch lacks or adds. */
  private final Map<String, Change> layout;

  private DriftCounts(DriftCounts first, DriftCounts second) {
    this.baseline = first.baseline;
    this.trainingRows = first.trainingRows;
    this.histograms =
        Vectors.list(
            first.histograms.size(), i -> first.histograms.get(i).plus(second.histograms.get(i)));
    this.periods = HashMultiset.create(Multisets.sum(first.periods, second.periods));
    this.copies = first.copies.plus(second.copies);
    this.hasWithheld = first.hasWithheld && second.hasWithheld;
    this.laterRows = first.laterRows + second.laterRows;
    this.unreadable = MathArrays.ebeAdd(first.unreadable, second.unreadable);
    this.layout = new LinkedHashMap<>(first.layout);
    layout.putAll(second.layout);
  }

  /**
   * Counts some rows, which may lack columns and hold any values.
   *
   * @param header the columns of the rows' source, some of which they may have left out
   * @param isWhole whether the source should have the columns that the model withholds, too
   */
  public DriftCounts(
      Baseline baseline, RowScorer scorer, Table given, List<String> header, boolean isWhole) {
    Sequences.refuse(scorer.model(), "drift");
    DriftReference reference = baseline.reference();
    Refuse.when(given.rows() == 0, "there are no rows to compare");
    Schema schema = scorer.model().schema();
    Binding rows = Binding.ofAnyCells(schema, Tables.withBlanksForMissing(given, schema));
    Table.Cells readable =
        (r, i) -> rows.all().get(r, i) == Binding.UNREADABLE ? Double.NaN : rows.all().get(r, i);
    Table cells =
        Tables.map(rows.all(), rows.all().schema(), readable)
            .with(given.fingerprints().withCellsOf(given, schema.layout().unmodelled()));
    OutlierMeasures measures =
        baseline
            .measure(scorer, baseline.movedBack(scorer, rows), true)
            .charging(rows, Vectors.of(schema.width(), baseline::blankShare));
    this.baseline = baseline;
    this.trainingRows = scorer.provenance().map(Provenance::trainingRows).orElse(1);
    this.histograms = reference.aspects().stream().map(own -> own.count(cells, measures)).toList();
    this.periods = reference.periods().count(cells);
    this.hasWithheld = cells.fingerprints().withheld().keySet().containsAll(reference.withheld());
    this.copies = DriftReference.copies(cells, hasWithheld ? reference.withheld() : List.of());
    this.laterRows = Booleans.countTrue(baseline.timeline().areLater(cells));
    this.unreadable =
        Vectors.of(
            schema.width(),
            i -> (double) rows.all().known(i).filter(x -> x == Binding.UNREADABLE).count());
    this.layout = schema.named() && !header.isEmpty() ? layout(schema, header, isWhole) : Map.of();
  }

  public DriftCounts plus(DriftCounts other) {
    Refuse.when(
        !baseline.arrays().equals(other.baseline.arrays()),
        "only the drifts of one model can be joined");
    return new DriftCounts(this, other);
  }

  public long rows() {
    return histograms.get(0).rows();
  }

  /** Every aspect, the most changed first, with Holm's allowance for their number. */
  public List<Shift> shifts() {
    List<Change> sorted = changes();
    sorted.sort(Comparator.comparingDouble(Change::logP));
    List<Shift> all = new ArrayList<>();
    double p = 0;
    for (Change own : sorted) {
      p = Math.min(1, Math.max(p, (sorted.size() - all.size()) * Math.exp(own.logP())));
      all.add(own.shift(p));
    }
    return all;
  }

  private List<Change> changes() {
    DriftReference reference = baseline.reference();
    boolean isLater = (double) laterRows > LATER * (double) rows();
    OptionalInt length = reference.periods().lengthOf(periods, isLater);
    List<Change> all = new ArrayList<>(layout.values());
    for (int i : Vectors.where(unreadable.length, i -> unreadable[i] > 0)) {
      Optional<String> column = reference.aspects().get(i).column().map(Column::name);
      Share now = new Share(unreadable[i], (double) rows());
      ShareChange test = new ShareChange(new Share(0, trainingRows), now, Spread.NONE);
      all.add(Change.ofRise(column, Shift.Aspect.SCHEMA, "cannot be read", test, 0));
    }
    reference.periods().ofVolume(periods, rows(), isLater).ifPresent(all::add);
    if (reference.repeats().length > 0) {
      double was = reference.repeats()[hasWithheld ? 1 : 0];
      // Rows repeat by chance more often in a larger batch, but at most in proportion.
      double larger = Math.max(1, (double) rows() / trainingRows);
      double most = Math.min(1, MORE_REPEATS + 2 * (was + 1 / trainingRows) * larger);
      ShareChange test =
          new ShareChange(
              new Share(most * trainingRows, trainingRows), copies.repeats(), Spread.NONE);
      all.add(Change.ofRise(Optional.empty(), Shift.Aspect.DUPLICATES, "repeated rows", test, was));
    }
    for (int i : Vectors.range(histograms.size())) {
      Variation usual = reference.variations().get(i);
      // However much its blanks vary, a column that is blank throughout is no ordinary period's.
      boolean isEmptied = histograms.get(i).known() == 0 && !usual.wasEmpty();
      IntFunction<Spread> spread =
          test -> usual.spread(test, isEmptied ? OptionalInt.empty() : length);
      reference.aspects().get(i).change(histograms.get(i), spread, isLater).ifPresent(all::add);
    }
    return all;
  }

  private static Map<String, Change> layout(Schema model, List<String> header, boolean isWhole) {
    List<String> known = model.fileNames();
    int[] places = Matching.byName(known, header);
    Set<String> needed = new HashSet<>(model.names());
    model.layout().unmodelled().stream()
        .filter(own -> isWhole && own.reason() != Unmodelled.Reason.EMPTY)
        .forEach(own -> needed.add(own.name()));
    Map<String, Change> faults = new LinkedHashMap<>();
    for (int i : RowGroups.members(places, Matching.ABSENT)) {
      if (needed.contains(known.get(i))) {
        faults.put(known.get(i), Change.ofLayout(known.get(i), "the column is missing"));
      }
    }
    for (int i : Vectors.where(header.size(), i -> !Ints.contains(places, i))) {
      faults.put(header.get(i), Change.ofLayout(header.get(i), "the column is new"));
    }
    return faults;
  }
}
