package org.neboa.api;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.neboa.api.internal.Messages;

/**
 * Converts cells from one column's encoding to another's, matching numbers by value, times by the
 * moment that they name, and labels by text.
 */
final class Recoding {
  private final Column from;
  private final Column to;
  private final boolean sameLabels;
  private final Map<String, Integer> states = new HashMap<>();

  /** Spelling a number is slow, and a computed table asks for each cell many times. */
  private final Map<Double, Integer> found = new HashMap<>();

  /**
   * A table's cells in some columns, under those of a target.
   *
   * @param checked whether a cell that has no place is refused now, and not when it is asked for
   */
  static Table.Cells of(
      Table table, CellStore cells, Schema target, int[] sources, boolean checked) {
    List<Recoding> recodings =
        IntStream.range(0, sources.length)
            .mapToObj(
                i ->
                    new Recoding(table.schema().columns().get(sources[i]), target.columns().get(i)))
            .toList();
    boolean same = recodings.stream().allMatch(Recoding::changesNothing);
    int width = table.width();
    Table.Cells recoded =
        (row, i) -> {
          double value = cells.get(row, sources[i], width);
          return same ? value : recodings.get(i).apply(row, value);
        };
    int[] changed =
        IntStream.range(0, sources.length).filter(i -> recodings.get(i).canRefuse()).toArray();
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
    return found.computeIfAbsent(value, unseen -> stateOf(row, unseen));
  }

  private int stateOf(int row, double value) {
    if (states.isEmpty()) {
      to.stateNames().forEach(name -> states.put(name, states.size()));
    }
    String text = from.spell(value);
    Integer state = states.get(text);
    if (state == null) {
      throw new CellException(
          row,
          from.name(),
          to.isNumeric()
              ? Messages.quoted(text) + " is not " + to.expected()
              : Messages.unknown("label", text, to.labels()));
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
      throw new CellException(
          row,
          from.name(),
          Messages.quoted(from.spell(value)) + " is not a time like " + target.spell(0));
    }
    return (double) ticks;
  }
}
