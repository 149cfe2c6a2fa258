package org.neboa.domain.internal.families.privatenet;

import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.neboa.api.Column;
import org.neboa.domain.internal.frameworks.factorised.StructureSearch.Found;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.privacy.Curator;
import org.neboa.domain.internal.privacy.Cut;
import org.neboa.domain.internal.privacy.PrivateFamily;

/**
 * Finds the labels that many subjects hold. If many rows are left over, it looks again with less
 * noise.
 */
final class LabelSearch implements ColumnSearch {
  /** What the second look costs, in units of the first. */
  private static final double CLOSER = 6;

  /**
   * If the labels that were not found fill more of a column, they become blanks. Fewer are shared
   * out among the others.
   */
  private static final double MOST_SHARED_OUT = 0.25;

  private final Curator curator;
  private final Column column;
  private final int index;
  private final double rows;
  private final double unit;
  private final double delta;
  private final NavigableMap<String, Long> counts = new TreeMap<>();
  private final double blanks;
  private boolean isSettled;

  /** It spends delta for each of its two looks. */
  LabelSearch(
      Curator curator,
      PrivateFamily.Known known,
      int index,
      double rows,
      double unit,
      double delta) {
    this.curator = curator;
    this.column = known.columns().columns().get(index);
    this.index = index;
    this.rows = rows;
    this.unit = unit;
    this.delta = delta;
    List<String> declared = known.labels().getOrDefault(index, List.of());
    this.isSettled = !declared.isEmpty();
    double rho = isSettled ? unit : unit / 4;
    long[] cells = curator.histogram(Cut.ofLabels(index, declared), rho);
    double blank = (double) cells[declared.size() + 1];
    this.blanks = blank > (SIGNIFICANT + 1) * curator.deviation(rho) ? blank : 0;
    IntStream.range(0, declared.size()).forEach(i -> counts.put(declared.get(i), cells[i]));
    if (!isSettled) {
      counts.putAll(curator.labels(index, Set.of(), unit, delta));
    }
  }

  @Override
  public double wanted() {
    return !isSettled && others() > 1.5 * curator.deviation(unit) * Math.sqrt(counts.size() + 1.0)
        ? CLOSER * unit
        : 0;
  }

  @Override
  public void refine() {
    counts.putAll(curator.labels(index, counts.keySet(), CLOSER * unit, delta));
    isSettled = true;
  }

  @Override
  public Optional<Found> found(int bins) {
    if (counts.isEmpty()) {
      return Optional.empty();
    }
    counts
        .keySet()
        .retainAll(
            counts.keySet().stream()
                .sorted(Comparator.comparing(counts::get).reversed())
                .limit(Column.MAX_LABELS - 1)
                .collect(Collectors.toSet()));
    List<String> labels = List.copyOf(counts.keySet());
    boolean othersAreBlank =
        others()
            > Math.max(
                MOST_SHARED_OUT * rows,
                SIGNIFICANT * curator.deviation(unit) * Math.sqrt(labels.size()));
    double blank = blanks + (othersAreBlank ? others() : 0);
    double[] shares =
        Vectors.of(
            labels.size() + (blank > 0 ? 1 : 0),
            i -> i < labels.size() ? Math.max(1, counts.getOrDefault(labels.get(i), 0L)) : blank);
    Column own =
        new Column(
            column.name(),
            labels.size() == 2 ? Column.Type.BINARY : Column.Type.CATEGORICAL,
            labels);
    return Optional.of(
        new Found(
            own,
            Bins.ofLabels(labels.size(), blank > 0),
            new Cut.Variable(Cut.ofLabels(index, labels), shares, othersAreBlank)));
  }

  private double others() {
    return rows - blanks - counts.values().stream().mapToDouble(count -> count).sum();
  }
}
