package org.neboa.domain.internal.monitoring;

import static org.neboa.api.Shift.Aspect.RELATIONS;
import static org.neboa.api.Shift.Aspect.ROWS;
import static org.neboa.api.Shift.Aspect.VALUES;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.Shift;
import org.neboa.api.internal.binding.Binding;
import org.neboa.domain.internal.evaluation.RowScorer;
import org.neboa.domain.internal.math.Binning;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Refuse;

/**
 * A batch's counts beside a {@link Baseline}'s: of each column, of each column's surprise, and of
 * the log-density. The counts of several blocks of rows add up.
 */
public record DriftCounts(List<AspectCounts> aspects) {
  private static final double[] SURPRISE_QUANTILES = {0.5, 0.8, 0.9, 0.95, 0.99};
  private static final double[] LOSS_QUANTILES = {0.01, 0.05, 0.25, 0.5, 0.75, 0.9, 0.95, 0.99};

  /** Cuts lie this far past a held-out value, so that rounding cannot carry its equals across. */
  private static final double MARGIN = 0.005;

  public static DriftCounts of(Baseline baseline, RowScorer scorer, Binding rows) {
    List<Histogram> histograms = baseline.histograms();
    Refuse.when(rows.rows() == 0, "there are no rows to compare");
    List<Column> columns = rows.schema().columns();
    OutlierMeasures usual = baseline.heldOut();
    OutlierMeasures batch = baseline.measure(scorer, rows, false);
    List<AspectCounts> all = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      Histogram before = histograms.get(i);
      Histogram now = Histogram.of(before.bins(), rows.all().column(i));
      all.add(new AspectCounts(Optional.of(columns.get(i)), VALUES, before, now));
    }
    for (int i = 0; i < columns.size() && baseline.isExplained(); i++) {
      Optional<Column> column = Optional.of(columns.get(i));
      all.add(ofMeasure(column, RELATIONS, usual.surprisesOf(i), batch.surprisesOf(i)));
    }
    all.add(ofMeasure(Optional.empty(), ROWS, usual.losses(), batch.losses()));
    return new DriftCounts(all);
  }

  private static AspectCounts ofMeasure(
      Optional<Column> column, Shift.Aspect aspect, double[] usual, double[] batch) {
    DoubleStream shares = Arrays.stream(aspect == ROWS ? LOSS_QUANTILES : SURPRISE_QUANTILES);
    double[] cuts = shares.map(q -> LogSurvival.quantile(usual, q) + MARGIN).distinct().toArray();
    Binning bins = new Binning(false, cuts);
    return new AspectCounts(column, aspect, Histogram.of(bins, usual), Histogram.of(bins, batch));
  }

  public DriftCounts plus(DriftCounts other) {
    int n = aspects.size();
    if (n != other.aspects.size()
        || !IntStream.range(0, n).allMatch(i -> aspects.get(i).hasBinsOf(other.aspects.get(i)))) {
      throw new InputException("only the drifts of one model can be joined");
    }
    return new DriftCounts(Vectors.list(n, i -> aspects.get(i).plus(other.aspects.get(i))));
  }

  public long rows() {
    return aspects.get(0).now().rows();
  }

  /** Every aspect, the most changed first, with Holm's allowance for their number. */
  public List<Shift> shifts() {
    List<AspectCounts.Change> sorted =
        new ArrayList<>(Lists.transform(aspects, AspectCounts::strongest));
    sorted.sort(Comparator.comparingDouble(AspectCounts.Change::logP));
    List<Shift> all = new ArrayList<>();
    double p = 0;
    for (AspectCounts.Change own : sorted) {
      p = Math.min(1, Math.max(p, (sorted.size() - all.size()) * Math.exp(own.logP())));
      all.add(own.of().shift(own.test(), p));
    }
    return all;
  }
}
