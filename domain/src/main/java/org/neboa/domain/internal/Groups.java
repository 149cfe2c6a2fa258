package org.neboa.domain.internal;

import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.neboa.api.Table;

/** Work on a table whose rows fall into groups, such as classes or the members of an ensemble. */
public final class Groups {
  private Groups() {}

  public static int[] members(int[] groupOfRow, int group) {
    return IntStream.range(0, groupOfRow.length).filter(row -> groupOfRow[row] == group).toArray();
  }

  /** Changes each group's rows together, and puts them back in their places. */
  public static Table map(Table rows, int[] groupOfRow, BiFunction<Integer, Table, Table> change) {
    Map<Integer, Iterator<double[]>> changed = new HashMap<>();
    Table.Builder result = new Table.Builder(rows.schema(), rows.rows());
    for (int group : groupOfRow) {
      result.add(
          changed
              .computeIfAbsent(
                  group,
                  key -> {
                    Table own = change.apply(group, rows.selectRows(members(groupOfRow, group)));
                    return IntStream.range(0, own.rows()).mapToObj(own::row).iterator();
                  })
              .next());
    }
    return result.build();
  }
}
