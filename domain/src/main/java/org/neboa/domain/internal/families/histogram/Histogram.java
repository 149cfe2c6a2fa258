package org.neboa.domain.internal.families.histogram;

import com.google.common.primitives.Doubles;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import org.hipparchus.stat.descriptive.rank.Percentile;
import org.neboa.api.FitContext;
import org.neboa.api.Model;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.families.Takes;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.domain.BaseFamily;
import org.neboa.domain.Split;
import org.neboa.domain.internal.codecs.NumberLists;
import org.neboa.domain.internal.codecs.Scales;
import org.neboa.domain.internal.families.histogram.HistogramModel.Bins;
import org.neboa.domain.internal.math.Vectors;

/** {@code f(x) = count(x's bin) / (n h_1..h_D)}, where bin j is {@code origin + [j, j + 1) h}. */
public final class Histogram extends BaseFamily implements Takes.Reals, Takes.BlanksOnceFitted {
  private static final String WIDTHS =
      "scott, freedman-diaconis, sturges, a positive number, or one for each column";
  private static final Setting<String> BANDWIDTH =
      Setting.text("bandwidth", WIDTHS, "the width of the bins").byDefault("scott");
  private static final Setting<String> ORIGIN =
      Setting.text("origin", "min, a number, or one for each column", "where a bin starts")
          .byDefault("min");

  @Override
  public String name() {
    return "histogram";
  }

  @Override
  public String summary() {
    return "Counts in a grid of bins: exact log-density, for a few real columns";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(BANDWIDTH, ORIGIN);
  }

  @Override
  public Optional<String> unsuitedTo(Table rows) {
    return Optional.of("with more than 3 columns, most new rows fall in empty bins")
        .filter(reason -> rows.width() > 3);
  }

  @Override
  protected Model model(Snapshot snapshot) {
    return new HistogramModel(snapshot);
  }

  @Override
  protected Model fit(Settings settings, Table train, FitContext context) {
    Split.requireRows(train, 2, name());
    int width = train.width();
    double[] origin =
        settings.get(ORIGIN).equals("min")
            ? Vectors.of(width, i -> train.known(i).min().orElseThrow())
            : NumberLists.forEach(settings, ORIGIN, width, x -> true);
    Bins bins = new Bins(Array.vector(origin), Array.vector(widths(settings, train)));
    Map<Array, Integer> counts = new LinkedHashMap<>();
    for (int row = 0; row < train.rows(); row++) {
      counts.merge(bins.of(train.row(row)), 1, Integer::sum);
    }
    String widths = NumberLists.shown(bins.widths());
    context.progress().note("Bin widths: %s; %s bins hold rows.".formatted(widths, counts.size()));
    List<Array> filled = List.copyOf(counts.keySet());
    Named<Array> arrays =
        Named.of("origin", bins.origin())
            .with("widths", bins.widths())
            .with("bins", Vectors.ofRows(filled.size(), bin -> filled.get(bin).toDoubles()))
            .with("counts", Array.vector(Doubles.toArray(counts.values())));
    return restore(new Snapshot(name(), settings, train.schema(), arrays));
  }

  private static double[] widths(Settings settings, Table train) {
    int n = train.rows();
    Scales scales = Scales.of(train);
    double shrink = Math.pow(n, -1.0 / (train.width() + 2));
    IntToDoubleFunction scott = i -> 3.49 * scales.scale(i) * Math.sqrt(n / (n - 1.0)) * shrink;
    double sturges = Math.log(n) / Math.log(2) + 1;
    IntToDoubleFunction rule =
        switch (settings.get(BANDWIDTH)) {
          case "scott" -> scott;
          case "freedman-diaconis" -> i -> 2 * interquartileRange(train.column(i)) * shrink;
          case "sturges" ->
              i -> (Doubles.max(train.column(i)) - Doubles.min(train.column(i))) / sturges;
          default ->
              Array.vector(NumberLists.forEach(settings, BANDWIDTH, train.width(), h -> h > 0))
                  ::get;
        };
    // A column that is nearly all one value has no spread by these rules.
    double[] widths = Vectors.of(train.width(), rule);
    return Vectors.of(widths.length, i -> widths[i] > 0 ? widths[i] : scott.applyAsDouble(i));
  }

  private static double interquartileRange(double[] values) {
    Percentile percentile = new Percentile().withEstimationType(Percentile.EstimationType.R_7);
    return percentile.evaluate(values, 75) - percentile.evaluate(values, 25);
  }
}
