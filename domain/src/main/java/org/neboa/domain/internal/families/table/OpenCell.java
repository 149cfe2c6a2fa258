package org.neboa.domain.internal.families.table;

import java.util.List;
import java.util.function.DoubleSupplier;
import org.neboa.domain.internal.families.table.columns.Allowed;

/** One row's cell while a {@link Filler} draws it. */
final class OpenCell {
  /** The row's place in its batch. */
  final int index;

  final double[] row;
  final DoubleSupplier uniforms;

  /** The ranges that it is held to; none if it is free. */
  List<Allowed> ranges;

  /** Whether those ranges follow from a total. */
  boolean isSolved;

  Period period = Period.ALL;
  double logWeight;
  boolean failed;

  OpenCell(int index, double[] row, DoubleSupplier uniforms, List<Allowed> ranges) {
    this.index = index;
    this.row = row;
    this.uniforms = uniforms;
    this.ranges = ranges;
  }

  boolean isOneValue() {
    return ranges.size() == 1 && ranges.get(0).isOneValue();
  }
}
