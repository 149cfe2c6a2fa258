package org.neboa.domain.internal.privacy;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.neboa.api.Table;
import org.neboa.domain.internal.math.Vectors;

/**
 * A column's values in cells: each of some labels or else the intervals between some edges, then
 * all other values, and last the blanks. It is plain data, so that asking by it runs no code of the
 * asker's on a row.
 *
 * @param edges ascending; an interval holds its lower edge
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Cut(int column, List<String> labels, double[] edges) {
  public static Cut ofLabels(int column, List<String> labels) {
    return new Cut(column, labels, new double[1]);
  }

  public static Cut ofEdges(int column, double... edges) {
    return new Cut(column, List.of(), edges);
  }

  /** How many cells come before that of the other values. */
  public int size() {
    return labels.size() + edges.length - 1;
  }

  /**
   * A network's variable, whose states are a cut's cells.
   *
   * @param shares of the states. With one more than the cut's size, the last state holds the blanks
   * @param othersAreBlank whether it holds the other values too. A cell that no state holds gets
   *     one at random, by the shares
   */
  public record Variable(Cut cut, double[] shares, boolean othersAreBlank) {
    public int states() {
      return shares.length;
    }

    public boolean hasBlanks() {
      return shares.length > cut.size();
    }
  }

  int[] cells(Table rows) {
    List<String> own = rows.schema().columns().get(column).labels();
    Map<String, Integer> places = new HashMap<>();
    labels.forEach(label -> places.put(label, places.size()));
    return Vectors.ints(
        rows.rows(),
        r -> {
          double x = rows.get(r, column) + 0.0;
          if (Double.isNaN(x)) {
            return size() + 1;
          }
          int at =
              own.isEmpty()
                  ? Vectors.countBelow(edges, Math.nextUp(x)) - 1
                  : places.getOrDefault(own.get((int) x), -1);
          return at < 0 ? size() : at;
        });
  }
}
