package org.neboa.domain.internal.frameworks.tabular;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleSupplier;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.domain.internal.frameworks.tabular.columns.Allowed;
import org.neboa.domain.internal.frameworks.tabular.columns.CalendarField;
import org.neboa.domain.internal.frameworks.tabular.columns.ColumnCodec;
import org.neboa.domain.internal.frameworks.tabular.columns.Variable;
import org.neboa.domain.internal.math.CategoricalSampler;
import org.neboa.domain.internal.math.Lazy;
import org.neboa.domain.internal.math.Vectors;

/**
 * Draws the unknown cells of one batch of extended rows, a column at a time. Each cell is drawn
 * from among the values that the rules and the training range allow. A row in which none is left is
 * marked as failed, for the caller to draw again.
 *
 * <p>A cell may also be held to some wanted ranges. Their probability then joins the row's weight,
 * as does that of a total which was known before its terms.
 */
final class Filler {
  /** Draws of a number that must also pass a test. */
  private static final int TRIES = 32;

  private final TableCodec codec;
  private final double[][] rows;
  private final Predictor.Batch network;
  private final List<DoubleSupplier> uniforms;
  private final Wanted wanted;
  private final boolean[] failed;
  private final double[] logWeights;

  /**
   * The ranges that some columns are held to.
   *
   * @param steersTerms whether a total's ranges also narrow its last term, as its value would
   * @param candidates how many remainders of a total each {@link LastTerm} chooses among
   */
  record Wanted(Map<Integer, List<Allowed>> ranges, boolean steersTerms, int candidates) {
    static final int CANDIDATES = 32;
    static final Wanted NOTHING = new Wanted(Map.of(), false, CANDIDATES);

    /** For one of many weighted draws of a row, which between them try enough remainders. */
    static final Wanted AMONG_MANY = new Wanted(Map.of(), false, 8);

    /** Empty for a free column. */
    List<Allowed> of(int column) {
      return ranges.getOrDefault(column, List.of());
    }
  }

  /** Fills the rows in place. Each has its own stream of uniform numbers. */
  Filler(
      TableCodec codec,
      double[][] rows,
      Predictor.Batch network,
      List<DoubleSupplier> uniforms,
      Wanted wanted) {
    this.codec = codec;
    this.rows = rows;
    this.network = network;
    this.uniforms = uniforms;
    this.wanted = wanted;
    this.failed = new boolean[rows.length];
    this.logWeights = new double[rows.length];
    if (Arrays.stream(rows).flatMapToDouble(Arrays::stream).anyMatch(cell -> !Double.isNaN(cell))) {
      codec.observe(rows, network::observe);
    }
  }

  double logWeight(int row) {
    return failed[row] ? Double.NEGATIVE_INFINITY : logWeights[row];
  }

  /** Draws a column's unknown cells, except where its indicator says that the cell is blank. */
  void fill(int index) {
    ColumnCodec column = codec.columns.get(index);
    List<OpenCell> open =
        IntStream.range(0, rows.length)
            .filter(r -> BestFills.isOpen(codec, rows[r], index))
            .mapToObj(r -> new OpenCell(r, rows[r], uniforms.get(r), wanted.of(index)))
            .toList();
    if (open.isEmpty()) {
      return;
    }
    List<LastTerm> totals = new ArrayList<>();
    for (ColumnCodec total :
        network.takesAnyOrder() ? codec.totalsOf(index) : List.<ColumnCodec>of()) {
      double[] chosen = Vectors.filled(rows.length, Double.NaN);
      totals.add(new LastTerm(codec, column, total, network, chosen));
    }
    totals.forEach(total -> total.narrow(open, wanted));
    int[] asked = open.stream().mapToInt(cell -> cell.index).toArray();
    for (int i = 0; i < column.fields().size(); i++) {
      CalendarField field = column.fields().get(i);
      int variable = codec.firstVariable(index) + i;
      Lazy<IntFunction<Variable.Conditional>> predicted =
          new Lazy<>(() -> network.predictIn(variable, asked));
      double[] values = Vectors.filled(rows.length, Double.NaN);
      for (OpenCell cell : open) {
        if (Double.isNaN(column.offset().sum(cell.row))) {
          cell.failed = true;
          continue;
        }
        Supplier<Variable.Conditional> p = () -> predicted.get().apply(cell.index);
        values[cell.index] = draw(column, field, cell, p);
        cell.period = cell.period.within(field, values[cell.index]);
      }
      network.observe(variable, values);
    }
    open.stream()
        .filter(cell -> !Double.isNaN(column.offset().sum(cell.row)))
        .forEach(cell -> decode(column, cell));
    totals.forEach(total -> total.settle(open, wanted));
    for (OpenCell cell : open) {
      failed[cell.index] |= cell.failed;
      logWeights[cell.index] += cell.logWeight;
    }
  }

  /** A wanted value stays as it was given, even between two steps of the column. */
  private void decode(ColumnCodec column, OpenCell cell) {
    Allowed allowed = codec.allowed(column.column(), cell.row);
    boolean isGiven = !cell.failed && !cell.isSolved && cell.isOneValue();
    double value =
        isGiven ? cell.ranges.get(0).low() : column.decode(cell.period.first(), cell.row);
    cell.row[column.column()] = value;
    cell.failed |= !allowed.passes(value);
  }

  /**
   * One field's value. If the wanted ranges, the rules and the training range leave none, it gives
   * up the first, then the last, and then the rules.
   */
  private double draw(
      ColumnCodec column, CalendarField field, OpenCell cell, Supplier<Variable.Conditional> p) {
    Allowed allowed = codec.allowed(column.column(), cell.row);
    Allowed ruled = column.encode(allowed, cell.row);
    Allowed seen = column.encode(column.range(), cell.row);
    Allowed usual = ruled.and(seen);
    Allowed first =
        cell.ranges.isEmpty()
            ? usual
            : pickRange(column, field, cell, usual, cell.isSolved ? seen : usual, p);
    for (Allowed integers : List.of(first, usual, ruled, Allowed.ANY)) {
      Allowed values = cell.period.valuesOf(field, integers);
      if (values.isOneValue() && values.passes(values.low())) {
        return values.low();
      }
      Variable.Conditional own = p.get();
      double value = own.draw(values, cell.uniforms);
      int tries = column.fields().size() == 1 ? TRIES : 1;
      while (--tries > 0 && !allowed.passes(column.decode(value, cell.row))) {
        value = own.draw(values, cell.uniforms);
      }
      if (!Double.isNaN(value)) {
        return value;
      }
      cell.failed = true;
      // Known cells may call for a value beyond the training range.
      if (integers.equals(ruled)
          && !column.isLabel()
          && values.low() <= values.high()
          && Double.isFinite(values.low() + values.high())) {
        return Math.rint(values.low() / 2 + values.high() / 2);
      }
    }
    return field.of(cell.period.first());
  }

  /** Picks one of a cell's ranges, and weighs the row by their share of the {@code free} values. */
  private Allowed pickRange(
      ColumnCodec column,
      CalendarField field,
      OpenCell cell,
      Allowed usual,
      Allowed free,
      Supplier<Variable.Conditional> p) {
    List<Allowed> options =
        cell.ranges.stream().map(range -> column.encode(range, cell.row).and(usual)).toList();
    Allowed all = cell.period.valuesOf(field, free);
    ToDoubleFunction<Allowed> share =
        all.isOneValue() ? values -> values.contains(all.low()) ? 1 : 0 : p.get()::share;
    Stream<Allowed> ofField = options.stream().map(option -> cell.period.valuesOf(field, option));
    CategoricalSampler sampler = new CategoricalSampler(ofField.mapToDouble(share).toArray());
    if (!(sampler.total() > 0)) {
      cell.failed = true;
      return usual;
    }
    int picked = sampler.pick(cell.uniforms.getAsDouble());
    cell.ranges = List.of(cell.ranges.get(picked));
    cell.logWeight += Math.min(0, Math.log(sampler.total() / share.applyAsDouble(all)));
    return options.get(picked);
  }

  /** One row's cell while it is drawn. */
  static final class OpenCell {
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
}
