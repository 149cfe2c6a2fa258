package org.neboa.domain.internal.families.histogram;

import com.google.common.collect.Maps;
import com.google.common.primitives.Doubles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToDoubleFunction;
import org.neboa.api.Column;
import org.neboa.api.Kind;
import org.neboa.api.Scores;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.CellException;
import org.neboa.api.internal.binding.ColumnTypes;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Shape;
import org.neboa.domain.internal.conditioning.TakesAnyBlanks;
import org.neboa.domain.internal.math.CategoricalSampler;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Refuse;
import org.neboa.domain.internal.rows.RowGroups;

/** A histogram. A row with blanks belongs to every bin that its known cells fall in. */
final class HistogramModel implements TakesAnyBlanks {
  private final Snapshot snapshot;
  private final Bins grid;
  private final Array bins;
  private final Array counts;
  private final double total;
  private final Map<Array, Matching> ofCompleteRows;

  HistogramModel(Snapshot snapshot) {
    int width = ColumnTypes.require(snapshot.schema(), Column.Type.REAL).width();
    int filled = snapshot.length("counts");
    Array widths = snapshot.array("widths", Shape.of(width));
    this.snapshot = snapshot;
    this.counts = snapshot.array("counts", Shape.of(filled));
    double least = Doubles.min(Doubles.concat(widths.toDoubles(), counts.toDoubles()));
    Refuse.when(least <= 0, "a histogram's widths and counts are positive");
    this.grid = new Bins(snapshot.array("origin", Shape.of(width)), widths);
    this.bins = snapshot.array("bins", Shape.of(filled, width));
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
    return fill(rows, (matching, place) -> column -> mean(matching, column));
  }

  private double mean(Matching matching, int column) {
    int width = schema().width();
    ToDoubleFunction<Integer> term =
        bin -> counts.get(bin) * grid.at(column, bins.get(bin * width + column), 0.5);
    return matching.bins().stream().mapToDouble(term).sum() / matching.shares().total();
  }

  /** The bins that agree in the known columns, with their counts. */
  private record Matching(List<Integer> bins, CategoricalSampler shares) {}

  private double[] logDensities(Table alike) {
    BitSet blanks = RowGroups.blanks(alike.row(0));
    Map<Array, Matching> index = blanks.isEmpty() ? ofCompleteRows : grouped(blanks);
    int[] known = Vectors.where(alike.width(), i -> !blanks.get(i));
    double logVolume = Vectors.sum(known.length, i -> Math.log(grid.widths().get(known[i])));
    return Vectors.of(
        alike.rows(),
        row -> {
          Matching matching = index.get(grid.of(alike.row(row)));
          return Math.log(matching == null ? 0 : matching.shares().total() / total) - logVolume;
        });
  }

  /** The filler gives each column's value from the bins that match a row, and the row's place. */
  private Table fill(Table given, BiFunction<Matching, Long, IntToDoubleFunction> filler) {
    Table rows = given.alignedTo(schema());
    return RowGroups.map(
        rows, RowGroups.byBlanks(rows), (group, alike) -> fillAlike(alike, group, filler));
  }

  private Table fillAlike(
      Table alike, long group, BiFunction<Matching, Long, IntToDoubleFunction> filler) {
    BitSet blanks = RowGroups.blanks(alike.row(0));
    if (blanks.isEmpty()) {
      return alike;
    }
    Map<Array, Matching> index = grouped(blanks);
    return RowGroups.edited(
        alike,
        (row, r) -> {
          Matching matching = index.get(grid.of(row));
          if (matching == null) {
            String reason =
                "no bin of the histogram matches the row's known cells; widen the bins, or use gmm";
            throw new CellException(r, schema().names().get(blanks.nextSetBit(0)), reason);
          }
          IntToDoubleFunction values = filler.apply(matching, (group << Integer.SIZE) + r);
          blanks.stream().forEach(column -> row[column] = values.applyAsDouble(column));
        });
  }

  /** The bins by their indices, with NaN in the blank columns. */
  private Map<Array, Matching> grouped(BitSet blanks) {
    Map<Array, List<Integer>> alike = new HashMap<>();
    for (int bin = 0; bin < counts.shape().size(); bin++) {
      double[] indices = Vectors.row(bins, bin);
      blanks.stream().forEach(column -> indices[column] = Double.NaN);
      alike.computeIfAbsent(Array.vector(indices), first -> new ArrayList<>()).add(bin);
    }
    Function<List<Integer>, double[]> shares =
        own -> own.stream().mapToDouble(counts::get).toArray();
    return new HashMap<>(
        Maps.transformValues(
            alike, own -> new Matching(own, new CategoricalSampler(shares.apply(own)))));
  }

  /** A grid of bins, each closed below and open above. */
  record Bins(Array origin, Array widths) {
    /** In bin widths. It starts a bin of width 0.2 at 0.6, though 0.6 / 0.2 rounds to below 3. */
    private static final double SLACK = 1e-9;

    /** The bin's index in each column, and NaN for a blank. */
    Array of(double[] row) {
      IntToDoubleFunction place = i -> (row[i] - origin.get(i)) / widths.get(i) + SLACK;
      return Array.vector(Vectors.of(row.length, i -> Math.floor(place.applyAsDouble(i)) + 0.0));
    }

    /** The value at a share of the way through a bin. */
    double at(int column, double bin, double share) {
      return origin.get(column) + (bin + share) * widths.get(column);
    }
  }
}
