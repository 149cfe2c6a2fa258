package org.neboa.domain.internal.trees;

import java.util.Arrays;
import java.util.stream.DoubleStream;
import org.neboa.domain.internal.codecs.ValueCounts;
import org.neboa.domain.internal.math.Vectors;

/** Turns numbers into a tree's feature: an unsigned byte for each, of which 0 is a blank. */
public final class Bins {
  public static final int MOST = 255;

  private Bins() {}

  /** The feature of some cells, in bins of their own. */
  public static byte[] feature(double[] cells) {
    return feature(cells, MOST);
  }

  /** At most so many bins, of about equal counts. If the values are as few, each has its own. */
  public static byte[] feature(double[] cells, int most) {
    double[] cuts = cuts(new ValueCounts(Arrays.stream(cells)), most);
    byte[] bins = new byte[cells.length];
    for (int r = 0; r < bins.length; r++) {
      bins[r] = (byte) (Double.isNaN(cells[r]) ? 0 : 1 + Vectors.countBelow(cuts, cells[r]));
    }
    return bins;
  }

  private static double[] cuts(ValueCounts data, int most) {
    DoubleStream.Builder cuts = DoubleStream.builder();
    double ahead = data.total;
    double held = 0;
    int open = most;
    for (int i = 0; i + 1 < data.values.length && open > 1; i++) {
      held += data.counts[i];
      if (data.values.length - i <= open || held + data.counts[i + 1] / 2 >= ahead / open) {
        cuts.add(data.values[i] / 2 + data.values[i + 1] / 2);
        ahead -= held;
        held = 0;
        open--;
      }
    }
    return cuts.build().distinct().toArray();
  }
}
