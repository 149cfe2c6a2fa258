package org.neboa.internal.quality.measures;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.neboa.api.Fingerprints;

/** The values of one training column that so few subjects hold that a copy points to them. */
public final class RareValues {
  private static final int LEAST_SUBJECTS = 3;

  /** Up to one subject more than the least is kept for each value. */
  private final Map<Double, List<Double>> holders = new HashMap<>();

  private final double ofNewSubjects;

  /** A cell is a number, a label's code or a fingerprint, and NaN when blank. */
  public RareValues(double[] cells, Fingerprints rows) {
    for (int row = 0; row < cells.length; row++) {
      List<Double> own = holders.computeIfAbsent(cells[row], first -> new ArrayList<>(1));
      if (own.size() <= LEAST_SUBJECTS && !own.contains(rows.subject(row))) {
        own.add(rows.subject(row));
      }
    }
    holders.remove(Double.NaN);
    this.ofNewSubjects = share(cells, 1);
  }

  public long count() {
    return holders.values().stream().filter(own -> own.size() < LEAST_SUBJECTS).count();
  }

  /** The share of some cells that have such a value. */
  public double shareOf(double[] cells) {
    return share(cells, 0);
  }

  /**
   * What other subjects' rows would get: the training rows' share, each without its own subject.
   */
  public double shareOfNewSubjects() {
    return ofNewSubjects;
  }

  private double share(double[] cells, int leftOut) {
    return Arrays.stream(cells)
        .map(cell -> holders.getOrDefault(cell, List.of()).size() - leftOut)
        .map(subjects -> subjects > 0 && subjects < LEAST_SUBJECTS ? 1 : 0)
        .average()
        .orElse(0);
  }
}
