package org.neboa.internal.quality.measures;

import java.util.Arrays;
import java.util.BitSet;
import java.util.DoubleSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import org.neboa.internal.quality.rows.MatchedRows;

/** What the training rows show that one column can hold. */
public final class ValidCells {
  private final boolean isNumeric;
  private final boolean hasBlanks;
  private final boolean isWhole;
  private final DoubleSummaryStatistics range;
  private final BitSet labels = new BitSet();

  public ValidCells(MatchedRows train, int column) {
    double[] known = train.cells(column).filter(x -> !Double.isNaN(x)).toArray();
    isNumeric = train.columns().get(column).isNumeric();
    hasBlanks = known.length < train.rows();
    isWhole = Arrays.stream(known).allMatch(x -> x == Math.rint(x));
    range = Arrays.stream(known).summaryStatistics();
    if (!isNumeric) {
      Arrays.stream(known).forEach(code -> labels.set((int) code));
    }
  }

  /** How many cells have each fault. The keys are words for the reader. */
  public Map<String, Long> faults(DoubleStream cells) {
    return cells
        .mapToObj(this::fault)
        .flatMap(Optional::stream)
        .collect(Collectors.groupingBy(fault -> fault, TreeMap::new, Collectors.counting()));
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
