package org.neboa.internal.verbs;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.neboa.api.Column;
import org.neboa.api.FileLayout;
import org.neboa.api.Notation;
import org.neboa.api.Schema;
import org.neboa.api.Spelling;
import org.neboa.api.StandIn;
import org.neboa.api.Table;
import org.neboa.api.Unmodelled;
import org.neboa.api.internal.binding.Matching;
import org.neboa.api.internal.binding.Tables;
import org.neboa.datasets.internal.tables.people.StandIns;
import org.neboa.domain.internal.conditioning.Region;

/** Gives a model's draws the look of its training file: its decimals, and all its columns. */
public final class FileLook {
  private static final Spelling EMPTY = new Spelling("", "", 0, OptionalInt.empty(), "");

  private FileLook() {}

  /** Rounds the reals that were blank in {@code given}, unless they would leave the region. */
  public static Table rounded(Table drawn, Table.Cells given, Region region) {
    Schema schema = drawn.schema();
    List<Optional<Spelling>> spellings = new ArrayList<>();
    for (Column column : schema.columns()) {
      boolean isReal = column.type() == Column.Type.REAL;
      spellings.add(isReal ? schema.layout().keptSpelling(column.name()) : Optional.empty());
    }
    Table.Cells cells =
        (row, i) -> {
          double value = drawn.get(row, i);
          if (spellings.get(i).isEmpty() || !Double.isNaN(given.get(row, i))) {
            return value;
          }
          double rounded = spellings.get(i).orElseThrow().round(value);
          return region.allows(i, rounded) ? rounded : value;
        };
    boolean roundsAny = spellings.stream().anyMatch(Optional::isPresent);
    return roundsAny ? Tables.map(drawn, schema, cells) : drawn;
  }

  /** Puts the unmodelled columns back: stand-ins for identifiers, and blanks for the rest. */
  public static Table withUnmodelled(Table drawn, long seed, long rowsBefore) {
    Schema model = drawn.schema();
    FileLayout layout = model.layout();
    if (layout.unmodelled().isEmpty()) {
      return drawn;
    }
    List<Column> columns = new ArrayList<>(model.columns());
    Map<String, Spelling> spellings =
        new HashMap<>(layout.keepsSpelling() ? layout.spellings() : Map.of());
    for (Unmodelled extra : layout.unmodelled()) {
      Optional<StandIn.Writer> writer =
          extra.standIn().map(format -> new StandIns(format, extra.name(), seed));
      Notation notation = new Notation(Optional.empty(), false, writer);
      columns.add(new Column(extra.name(), Column.Type.INTEGER, List.of(), notation));
      spellings.put(extra.name(), EMPTY);
    }
    Map<String, Integer> places = new HashMap<>();
    layout.columns().forEach(name -> places.put(name, places.size()));
    columns.sort(Comparator.comparingInt(each -> places.getOrDefault(each.name(), places.size())));
    FileLayout whole = layout.withColumns(layout.columns(), List.of(), List.of());
    Schema file = new Schema(columns, model.named(), whole.withSpellings(spellings, true));
    int[] sources = Matching.byName(file.names(), model.names());
    Table.Cells cells =
        (row, i) -> {
          Optional<StandIn.Writer> standIns = columns.get(i).notation().standIns();
          return sources[i] != Matching.ABSENT
              ? drawn.get(row, sources[i])
              : standIns.isPresent() ? standIns.get().valueAt(rowsBefore + row) : Double.NaN;
        };
    return Tables.map(drawn, file, cells);
  }
}
