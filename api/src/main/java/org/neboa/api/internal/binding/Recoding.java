package org.neboa.api.internal.binding;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.neboa.api.Column;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.TimeFormat;
import org.neboa.api.internal.Messages;

/**
 * Converts cells from one column's encoding to another's, matching numbers by value, times by the
 * moment that they name, and labels by text.
 */
public final class Recoding {
  private final Column from;
  private final Column to;
  private final boolean sameLabels;
  private final Map<String, Integer> states = new HashMap<>();

  /** Spelling a number is slow, and a computed table asks for each cell many times. */
  private final Map<Double, Integer> found = new HashMap<>();

  /** For each of the source's own labels, its place in the target, or NaN until it is needed. */
  private final double[] places;

  /**
   * A table's cells under a target's columns, given each one's index in the table; an absent one is
   * blank. If {@code checked}, a cell that has no place is refused now, and not when asked for.
   */
  public static Table.Cells of(Table table, Schema target, int[] sources, boolean checked) {
    List<Column> from = table.schema().columns();
    Recoding[] recodings = new Recoding[sources.length];
    for (int i = 0; i < sources.length; i++) {
      Column own = target.columns().get(i);
      recodings[i] = new Recoding(sources[i] == Matching.ABSENT ? own : from.get(sources[i]), own);
    }
    boolean same = Arrays.stream(recodings).allMatch(Recoding::changesNothing);
    Table.Cells recoded =
        (row, i) -> {
          double value = sources[i] == Matching.ABSENT ? Double.NaN : table.get(row, sources[i]);
          return same ? value : recodings[i].apply(row, value);
        };
    int[] changed =
        IntStream.range(0, sources.length).filter(i -> recodings[i].canRefuse()).toArray();
    for (int row = 0; checked && row < table.rows(); row++) {
      for (int i : changed) {
        recoded.get(row, i);
      }
    }
    return recoded;
  }

  private Recoding(Column from, Column to) {
    this.from = from;
    this.to = to;
    this.sameLabels = from.labels().equals(to.labels());
    this.places = new double[sameLabels ? 0 : from.labels().size()];
    Arrays.fill(places, Double.NaN);
  }

  private boolean changesNothing() {
    return from.type() == to.type() && sameLabels && !changesClock();
  }

  /** Whether some value could have no place. Any number has one among the reals. */
  private boolean canRefuse() {
    return !changesNothing()
        && (changesClock() || !from.isNumeric() || to.type() != Column.Type.REAL);
  }

  private double apply(int row, double value) {
    if (Double.isNaN(value)) {
      return value;
    }
    if (changesClock()) {
      return onOtherClock(row, value);
    }
    if (from.isNumeric() ? to.isNumeric() && to.holds(value) : sameLabels) {
      return value;
    }
    if (from.isNumeric()) {
      return found.computeIfAbsent(value, unseen -> stateOf(row, unseen));
    }
    int label = (int) value;
    if (Double.isNaN(places[label])) {
      places[label] = stateOf(row, value);
    }
    return places[label];
  }

  private int stateOf(int row, double value) {
    if (states.isEmpty()) {
      to.stateNames().forEach(name -> states.put(name, states.size()));
    }
    String text = from.spell(value);
    Integer state = states.get(text);
    if (state == null) {
      String unfit = Messages.quoted(text) + " is not " + to.expected();
      String problem = to.isNumeric() ? unfit : Messages.unknown("label", text, to.labels());
      throw new CellException(row, from.name(), problem);
    }
    return state;
  }

  private boolean changesClock() {
    Optional<TimeFormat> source = from.notation().time();
    Optional<TimeFormat> target = to.notation().time();
    return source.isPresent() && target.isPresent() && !source.equals(target);
  }

  private double onOtherClock(int row, double value) {
    TimeFormat source = from.notation().time().orElseThrow();
    TimeFormat target = to.notation().time().orElseThrow();
    long ticks = target.ticksAt(source.timeAt(value), source.offset());
    if (source.hasDate() != target.hasDate() || !to.holds((double) ticks)) {
      String problem =
          Messages.quoted(from.spell(value)) + " is not a time like " + target.spell(0);
      throw new CellException(row, from.name(), problem);
    }
    return (double) ticks;
  }
}
