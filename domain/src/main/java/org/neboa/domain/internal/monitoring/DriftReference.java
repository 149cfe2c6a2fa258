package org.neboa.domain.internal.monitoring;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Stream;
import org.neboa.api.Column;
import org.neboa.api.Schema;
import org.neboa.api.Shift;
import org.neboa.api.Table;
import org.neboa.api.Unmodelled;
import org.neboa.api.internal.privacy.RareLabels;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.domain.internal.codecs.Packed;
import org.neboa.domain.internal.math.Binning;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.monitoring.Watched.Use;

/**
 * What a batch is compared with: each aspect of the training rows, and how much it varied.
 *
 * @param withheld the columns outside the model whose blanks were counted
 * @param repeats the share of the training rows that repeat another: in the model's columns, and in
 *     the withheld ones too. It is empty if they were not counted
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record DriftReference(
    List<Watched> aspects,
    List<Variation> variations,
    Periods periods,
    List<String> withheld,
    double[] repeats) {
  private static final String ARRAY = "variation";
  private static final double[] SURPRISE_QUANTILES = {0.5, 0.8, 0.9, 0.95, 0.99};
  private static final double[] LOSS_QUANTILES = {0.25, 0.5, 0.75, 0.9, 0.95, 0.99};

  /** Cuts lie this far past a held-out value, so that rounding cannot carry its equals across. */
  private static final double TIE = 0.005;

  /** Some held-out rows with their measures: as they are, and as if they came later. */
  record HeldOut(List<Table> rows, OutlierMeasures past, OutlierMeasures later) {}

  /** The rows are under the model's columns, and each stands for {@code weight} training rows. */
  static Named<Array> toArrays(
      Baseline baseline, Schema schema, Table rows, double weight, HeldOut heldOut) {
    List<Unmodelled> leftOut = schema.layout().unmodelled();
    int[] counted =
        Vectors.where(
            leftOut.size(),
            i ->
                leftOut.get(i).reason() != Unmodelled.Reason.EMPTY
                    && rows.fingerprints().withheld().containsKey(leftOut.get(i).name()));
    List<String> names = Arrays.stream(counted).mapToObj(i -> leftOut.get(i).name()).toList();
    double[] blanks =
        names.stream()
            .mapToDouble(
                name -> (double) Arrays.stream(cellsOf(rows, name)).filter(Double::isNaN).count())
            .toArray();
    Periods periods = Periods.of(rows, baseline.timeline(), weight);
    List<List<int[]>> ofTraining = periods.groups(List.of(rows));
    List<List<int[]>> ofHeldOut = periods.groups(heldOut.rows);
    Table pooled = RareLabels.pooled(rows, schema);
    Consumer<Packed.Writer> write =
        out -> {
          out.add(counted).add(blanks).add(rows.rows());
          // A sample has only some of the pairs.
          out.add(
              Stream.of(List.<String>of(), names)
                  .mapToDouble(own -> Math.min(1, weight * copies(rows, own).repeats().value()))
                  .toArray());
          periods.write(out);
          for (Watched own : aspects(baseline, schema, names, blanks, rows.rows())) {
            double[] values =
                own.values().apply(pooled, own.use() == Use.LATER ? heldOut.later : heldOut.past);
            boolean ofValues = own.aspect() == Shift.Aspect.VALUES;
            Variation.of(own, values, ofValues ? ofTraining : ofHeldOut).write(out);
          }
        };
    return Named.of(ARRAY, Packed.of(write));
  }

  /** A model of an earlier release knows no variation, and takes its rows to be independent. */
  static DriftReference restore(Baseline baseline, Schema schema) {
    if (!baseline.arrays().has(ARRAY)) {
      List<Watched> all = aspects(baseline, schema, List.of(), new double[0], 0);
      return new DriftReference(
          all,
          Collections.nCopies(all.size(), Variation.NONE),
          Periods.none(baseline.timeline()),
          List.of(),
          new double[0]);
    }
    Packed.Reader in = new Packed.Reader(baseline.arrays().get(ARRAY));
    List<Unmodelled> leftOut = schema.layout().unmodelled();
    List<String> names =
        Arrays.stream(in.nextIndices(leftOut.size())).mapToObj(i -> leftOut.get(i).name()).toList();
    List<Watched> all = aspects(baseline, schema, names, in.next(names.size()), in.nextNumber());
    double[] repeats = in.next(2);
    Periods periods = Periods.read(in, baseline.timeline());
    List<Variation> variations =
        all.stream()
            .map(own -> Variation.read(in, own.tests().size(), periods.lengths().length))
            .toList();
    return new DriftReference(all, variations, periods, names, repeats);
  }

  /** Rows are told apart by some withheld columns too. */
  static Copies copies(Table rows, List<String> withheld) {
    return Copies.of(
        rows,
        withheld.stream()
            .map(name -> requireNonNull(rows.fingerprints().withheld().get(name)))
            .toList());
  }

  private static List<Watched> aspects(
      Baseline baseline, Schema schema, List<String> withheld, double[] blanks, double rows) {
    List<Watched> all = new ArrayList<>();
    for (int i : Vectors.range(schema.width())) {
      Use use = baseline.timeline().moves(i) ? Use.MOVING : Use.ALWAYS;
      all.add(
          new Watched(
              Optional.of(schema.columns().get(i)),
              Shift.Aspect.VALUES,
              use,
              baseline.histograms().get(i),
              (table, measures) -> table.column(i)));
    }
    for (int i : Vectors.range(withheld.size())) {
      String name = withheld.get(i);
      long[] counts = {(long) (rows - blanks[i]), (long) blanks[i]};
      Histogram before = new Histogram(new Binning(false, new double[0]), counts, 0);
      all.add(
          new Watched(
              Optional.of(Column.real(name)),
              Shift.Aspect.VALUES,
              Use.ALWAYS,
              before,
              (table, measures) -> cellsOf(table, name)));
    }
    for (Use use :
        baseline.timeline().equals(Timeline.NONE)
            ? List.of(Use.PAST)
            : List.of(Use.PAST, Use.LATER)) {
      OutlierMeasures usual = baseline.heldOut(use == Use.LATER);
      for (int i : Vectors.range(baseline.isExplained() ? schema.width() : 0)) {
        Column column = schema.columns().get(i);
        all.add(ofMeasure(Optional.of(column), use, usual, measures -> measures.surprisesOf(i)));
      }
      // A moved row's density depends on where it lands, so its surprises serve if there are any.
      if (use == Use.PAST || !baseline.isExplained()) {
        all.add(ofMeasure(Optional.empty(), use, usual, OutlierMeasures::losses));
      }
    }
    return all;
  }

  /** Of a column's surprises, or of whole rows' losses. */
  private static Watched ofMeasure(
      Optional<Column> column,
      Use use,
      OutlierMeasures heldOut,
      Function<OutlierMeasures, double[]> measure) {
    double[] usual = measure.apply(heldOut);
    double[] cuts =
        Arrays.stream(column.isEmpty() ? LOSS_QUANTILES : SURPRISE_QUANTILES)
            .map(q -> LogSurvival.quantile(usual, q) + TIE)
            .distinct()
            .toArray();
    return new Watched(
        column,
        column.isEmpty() ? Shift.Aspect.ROWS : Shift.Aspect.RELATIONS,
        use,
        Histogram.of(new Binning(false, cuts), usual),
        (table, measures) -> measure.apply(measures));
  }

  /** None if the rows lack the column. */
  private static double[] cellsOf(Table rows, String withheld) {
    IntToDoubleFunction cells = rows.fingerprints().withheld().get(withheld);
    return cells == null ? new double[0] : Vectors.of(rows.rows(), cells);
  }
}
