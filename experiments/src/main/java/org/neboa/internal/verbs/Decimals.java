package org.neboa.internal.verbs;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.neboa.api.Column;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Tables;
import org.neboa.api.internal.layout.Spelling;
import org.neboa.domain.internal.conditioning.Region;

/** Rounds a model's draws to the decimals that its training file had. */
final class Decimals {
  private Decimals() {}

  /** A cell that would leave the region is not rounded. */
  static Table roundWithin(Region region, Table drawn) {
    return changed(
        drawn,
        (spelling, row, i) -> {
          double rounded = spelling.round(drawn.get(row, i));
          return region.allows(i, rounded) ? rounded : drawn.get(row, i);
        });
  }

  /** Only the cells that were blank are rounded. */
  static Table roundFills(Table given, Table filled) {
    return changed(
        filled,
        (spelling, row, i) ->
            Double.isNaN(given.get(row, i))
                ? spelling.round(filled.get(row, i))
                : filled.get(row, i));
  }

  private interface Change {
    double of(Spelling spelling, int row, int column);
  }

  private static Table changed(Table rows, Change change) {
    Schema schema = rows.schema();
    List<Optional<Spelling>> spellings = new ArrayList<>();
    for (Column column : schema.columns()) {
      boolean isReal = column.type() == Column.Type.REAL;
      spellings.add(isReal ? schema.layout().keptSpelling(column.name()) : Optional.empty());
    }
    Table.Cells cells =
        (row, i) ->
            spellings.get(i).isEmpty()
                ? rows.get(row, i)
                : change.of(spellings.get(i).orElseThrow(), row, i);
    return spellings.stream().allMatch(Optional::isEmpty) ? rows : Tables.map(rows, schema, cells);
  }
}
