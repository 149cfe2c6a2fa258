package org.neboa.domain.internal.families.histogram;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.neboa.api.CellException;
import org.neboa.api.Kind;
import org.neboa.api.Scores;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.internal.conditioning.TakesAnyBlanks;
import org.neboa.domain.internal.math.CategoricalSampler;
import org.neboa.domain.internal.rows.RowGroups;

/** A histogram. A row with blanks belongs to every bin that its known cells fall in. */
final class HistogramModel implements TakesAnyBlanks {
  private final Snapshot snapshot;
  private final Bins grid;
  private final Array bins;
  private final Array counts;
  private final double total;
  private final Map<Array, Matching> ofCompleteRows;

  HistogramModel(Snapshot snapshot, Bins grid, Array bins, Array counts) {
    this.snapshot = snapshot;
    this.grid = grid;
    this.bins = bins;
    this.counts = counts;
    this.total = Arrays.stream(counts.toDoubles()).sum();
    this.ofCompleteRows = grouped(new BitSet());
  }

  @Override
  public Snapshot snapshot() {
    return snapshot;
  }

  @Override
  public Scores score(Table given, Engine engine) {
    Table rows = given.alignedTo(schema());
    return new Scores(
        RowGroups.collect(rows, RowGroups.byBlanks(rows), this::logDensities), Kind.EXACT);
  }

  @Override
  public Table draw(Table rows, long seed, Engine engine) {
    int width = schema().width();
    return fill(
        rows,
        (matching, place) -> {
          double[] u = Randomness.of(seed).branch("sample").branch(place).uniforms(width + 1);
          int bin = matching.bins().get(matching.shares().pick(u[width]));
          return column -> grid.at(column, bins.get(bin * width + column), u[column]);
        });
  }

  @Override
  public Table guess(Table rows, long seed, Engine engine) {
    int width = schema().width();
    return fill(
        rows,
        (matching, place) ->
            column ->
                matching.bins().stream()
                        .mapToDouble(
                            bin ->
                                counts.get(bin)
                                    * grid.at(column, bins.get(bin * width + column), 0.5))
                        .sum()
                    / matching.shares().total());
  }

  /** The bins that agree in the known columns, with their counts. */
  private record Matching(List<Integer> bins, CategoricalSampler shares) {}

  /**
   * Gives a value for each column, from the bins that match the row's known cells and the row's
   * index.
   */
  private interface Filler {
    IntToDoubleFunction values(Matching matching, long place);
  }

  private double[] logDensities(Table alike) {
    BitSet blanks = RowGroups.blanks(alike.row(0));
    Map<Array, Matching> index = index(blanks);
    double logVolume =
        IntStream.range(0, alike.width())
            .filter(i -> !blanks.get(i))
            .mapToDouble(i -> Math.log(grid.widths().get(i)))
            .sum();
    return IntStream.range(0, alike.rows())
        .mapToObj(row -> Optional.ofNullable(index.get(grid.of(alike.row(row)))))
        .mapToDouble(
            found ->
                Math.log(found.map(matching -> matching.shares().total()).orElse(0.0) / total)
                    - logVolume)
        .toArray();
  }

  private Table fill(Table given, Filler filler) {
    Table rows = given.alignedTo(schema());
    return RowGroups.map(
        rows,
        RowGroups.byBlanks(rows),
        (group, alike) -> {
          BitSet blanks = RowGroups.blanks(alike.row(0));
          Map<Array, Matching> index = index(blanks);
          Table.Builder filled = new Table.Builder(schema(), alike.rows());
          for (int r = 0; r < alike.rows() && !blanks.isEmpty(); r++) {
            double[] row = alike.row(r);
            Matching matching = index.get(grid.of(row));
            if (matching == null) {
              throw new CellException(
                  r,
                  schema().names().get(blanks.nextSetBit(0)),
                  "no bin of the histogram matches the row's known cells; widen the bins, or use"
                      + " gmm");
            }
            IntToDoubleFunction values =
                filler.values(matching, ((long) group << Integer.SIZE) + r);
            blanks.stream().forEach(column -> row[column] = values.applyAsDouble(column));
            filled.add(row);
          }
          return blanks.isEmpty() ? alike : filled.build();
        });
  }

  private Map<Array, Matching> index(BitSet blanks) {
    return blanks.isEmpty() ? ofCompleteRows : grouped(blanks);
  }

  /** The bins by their indices, with NaN in the blank columns. */
  private Map<Array, Matching> grouped(BitSet blanks) {
    int width = schema().width();
    return IntStream.range(0, counts.shape().size())
        .boxed()
        .collect(
            Collectors.groupingBy(
                bin ->
                    Array.vector(
                        IntStream.range(0, width)
                            .mapToDouble(
                                i -> blanks.get(i) ? Double.NaN : bins.get(bin * width + i))
                            .toArray()),
                Collectors.collectingAndThen(
                    Collectors.toList(),
                    own ->
                        new Matching(
                            own,
                            new CategoricalSampler(
                                own.stream().mapToDouble(counts::get).toArray())))));
  }
}
