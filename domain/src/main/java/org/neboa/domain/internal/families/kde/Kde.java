package org.neboa.domain.internal.families.kde;

import java.util.List;
import org.hipparchus.util.MathArrays;
import org.neboa.api.Column;
import org.neboa.api.FitContext;
import org.neboa.api.Model;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.ColumnTypes;
import org.neboa.api.internal.families.Takes;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.domain.BaseFamily;
import org.neboa.domain.Split;
import org.neboa.domain.internal.codecs.NumberLists;
import org.neboa.domain.internal.math.Covariance;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Refuse;

/** {@code f(x) = 1 / (n |H|) sum_i K(H^-1 (x - x_i))}, for a {@link RadialKernel} kernel K. */
public final class Kde extends BaseFamily implements Takes.Reals, Takes.BlanksOnceFitted {
  static final Setting<RadialKernel> KERNEL =
      Setting.choice(
              "kernel",
              List.of(RadialKernel.values()),
              "the kernel; uniform gives the moving histogram")
          .byDefault(RadialKernel.GAUSSIAN);

  @Override
  public String name() {
    return "kde";
  }

  @Override
  public String summary() {
    return "Kernel density estimate: exact log-density, for real columns";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(KERNEL, BandwidthSelection.BANDWIDTH, Covariance.FORM);
  }

  @Override
  public Settings settingsForComparison() {
    return Settings.of("bandwidth", "cv");
  }

  @Override
  protected Model model(Snapshot snapshot) {
    int width = ColumnTypes.require(snapshot.schema(), Column.Type.REAL).width();
    Array points = snapshot.array("points", Shape.of(snapshot.length("points"), width));
    Array H = snapshot.array("bandwidth", Shape.of(width, width));
    return new KdeModel(snapshot, new KernelSums(snapshot.settings().get(KERNEL), points, H));
  }

  @Override
  protected Model fit(Settings settings, Table train, FitContext context) {
    Split.requireRows(train, 2, name());
    int most = Covariance.MOST_FULL_COLUMNS;
    Refuse.when(train.width() > most, name() + " takes at most " + most + " columns");
    Array H = new BandwidthSelection(settings, train, context).choose();
    Array lengths =
        Array.vector(Vectors.of(train.width(), i -> MathArrays.safeNorm(Vectors.row(H, i))));
    context.progress().note("Bandwidth along each column: " + NumberLists.shown(lengths) + ".");
    Named<Array> arrays = Named.of("points", train.toArray()).with("bandwidth", H);
    return restore(new Snapshot(name(), settings, train.schema(), arrays));
  }
}
