package org.neboa.datasets.internal.tables.spill;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToIntFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.neboa.api.Column;
import org.neboa.api.Spelling;
import org.neboa.datasets.internal.tables.columns.LabelColumns;

/**
 * A column whose type was inferred from some rows, and which widens to hold the rest: it gains
 * labels or decimals, and bits may become whole numbers, and those reals.
 */
public final class GrowingColumn {
  private static final double[] POWERS =
      IntStream.rangeClosed(0, Spelling.MAX_DECIMALS).mapToDouble(n -> Math.pow(10, n)).toArray();

  private final Column surveyed;
  private final boolean inferred;
  private final Map<String, Integer> codes = new LinkedHashMap<>();
  private Column.Type type;
  private int decimals;

  /** The type changes only if it was {@code inferred}, and not given. */
  public GrowingColumn(Column surveyed, boolean inferred) {
    this.surveyed = surveyed;
    this.inferred = inferred;
    this.type = surveyed.type();
    surveyed.labels().forEach(label -> codes.put(label, codes.size()));
  }

  /** The column to read blocks under, which refuses no number that it may widen to hold. */
  public Column lenient() {
    return widens() ? surveyed.asReal() : surveyed;
  }

  /** From the cells of a block, which may have labels of its own, to those that are stored. */
  public DoubleUnaryOperator codesIn(Column block) {
    if (surveyed.isNumeric()) {
      return this::observed;
    }
    int known = surveyed.states();
    ToIntFunction<String> code = label -> codes.computeIfAbsent(label, first -> codes.size());
    int[] added = block.labels().stream().skip(known).mapToInt(code).toArray();
    if (codes.size() > Column.MAX_POOLED_LABELS) {
      throw LabelColumns.tooMany(surveyed.name());
    }
    return cell -> cell >= known ? added[(int) cell - known] : cell;
  }

  /** The column of all the rows, with its labels in the order that reading them at once gives. */
  public Column column() {
    if (codes.size() == surveyed.labels().size()) {
      return new Column(surveyed.name(), type, surveyed.labels(), surveyed.notation());
    }
    Column.Type kind = inferred && codes.size() == 2 ? Column.Type.BINARY : Column.Type.CATEGORICAL;
    return new Column(
        surveyed.name(), kind, LabelColumns.inOrder(codes.keySet()), surveyed.notation());
  }

  /** For each stored code, its label's index in {@link #column}. Empty for numbers. */
  public int[] states() {
    Map<String, Integer> places = new HashMap<>();
    column().labels().forEach(label -> places.put(label, places.size()));
    return codes.keySet().stream().mapToInt(places::get).toArray();
  }

  /** The surveyed rows' spelling, with the decimals that all the rows need. */
  public Spelling widened(Spelling own) {
    if (own.mostDecimals().isEmpty()) {
      return own;
    }
    int needed = Math.max(decimals, own.mostDecimals().getAsInt());
    OptionalInt most =
        needed > Spelling.MAX_DECIMALS ? OptionalInt.empty() : OptionalInt.of(needed);
    return new Spelling(
        own.prefix(), own.suffix(), own.leastDecimals(), most, own.blank(), own.marks());
  }

  private boolean widens() {
    return inferred && surveyed.isNumeric() && surveyed.notation().time().isEmpty();
  }

  private double observed(double x) {
    if (widens() && type != Column.Type.REAL && !Double.isNaN(x) && x != 0 && x != 1) {
      boolean stays = surveyed.type() == Column.Type.INTEGER && surveyed.holds(x);
      type = stays ? Column.Type.INTEGER : Column.Type.holding(DoubleStream.of(x));
    }
    while (type == Column.Type.REAL
        && decimals < POWERS.length
        && Math.abs(x) * POWERS[decimals] < 0x1p50
        && Math.rint(x * POWERS[decimals]) / POWERS[decimals] != x) {
      decimals++;
    }
    return x;
  }
}
