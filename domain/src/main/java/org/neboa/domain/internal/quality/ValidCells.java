package org.neboa.domain.internal.quality;

import java.util.Arrays;
import java.util.BitSet;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import org.neboa.api.Table;

/** What the training rows show that one column can hold. */
final class ValidCells {
  private final boolean isNumeric;
  private final boolean hasBlanks;
  private final boolean isWhole;
  private final DoubleSummaryStatistics range;
  private final BitSet labels = new BitSet();

  ValidCells(Table train, int column) {
    double[] known = train.known(column).toArray();
    isNumeric = train.schema().columns().get(column).isNumeric();
    hasBlanks = known.length < train.rows();
    isWhole = Arrays.stream(known).allMatch(x -> x == Math.rint(x));
    range = Arrays.stream(known).summaryStatistics();
    if (!isNumeric) {
      Arrays.stream(known).forEach(code -> labels.set((int) code));
    }
  }

  /** What is wrong with each invalid cell, in words for the reader. */
  List<String> faults(double[] cells) {
    return Arrays.stream(cells).mapToObj(this::fault).flatMap(Optional::stream).toList();
  }

  private Optional<String> fault(double cell) {
    if (Double.isNaN(cell)) {
      return hasBlanks ? Optional.empty() : Optional.of("blanks");
    }
    if (!isNumeric) {
      return labels.get((int) cell) ? Optional.empty() : Optional.of("unseen labels");
    }
    if (cell < range.getMin() || cell > range.getMax()) {
      return Optional.of("out of range");
    }
    return isWhole && cell != Math.rint(cell) ? Optional.of("fractions") : Optional.empty();
  }
}
