package org.neboa;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.ObjIntConsumer;
import org.neboa.api.Column;
import org.neboa.api.Notation;
import org.neboa.api.Region;
import org.neboa.api.Schema;
import org.neboa.api.Spelling;
import org.neboa.api.StandIn;
import org.neboa.api.Table;
import org.neboa.api.Unmodelled;
import org.neboa.datasets.internal.tables.people.StandIns;

/** Gives a model's rows the look of its training file: its rounding, and all its columns. */
final class OwnSpelling {
  private static final Spelling EMPTY = new Spelling("", "", 0, OptionalInt.empty(), "");

  private OwnSpelling() {}

  /** Rounds drawn numbers to the decimals that the schema keeps. */
  static Table rounded(Table drawn) {
    return rounded(drawn, column -> row -> true);
  }

  /** The same for rows drawn within a region. A cell that would leave it is not rounded. */
  static Table rounded(Table drawn, Region region) {
    Table all = rounded(drawn);
    return rounded(drawn, column -> row -> region.allows(column, all.get(row, column)));
  }

  /** The same for filled rows, leaving alone the cells that {@code given} already had. */
  static Table rounded(Table filled, Table given) {
    Schema known = given.schema();
    boolean byName = known.named() || known.width() != filled.width();
    return rounded(
        filled,
        column -> {
          int named = byName ? known.names().indexOf(filled.schema().names().get(column)) : -1;
          int at = named < 0 && known.width() == filled.width() ? column : named;
          return row -> at >= 0 && Double.isNaN(given.get(row, at));
        });
  }

  private static Table rounded(Table rows, IntFunction<IntPredicate> isNew) {
    Schema schema = rows.schema();
    List<ObjIntConsumer<double[]>> roundings = new ArrayList<>();
    for (int i = 0; i < schema.width(); i++) {
      int at = i;
      Column column = schema.columns().get(at);
      Spelling spelling = schema.keptSpelling(column.name()).orElse(null);
      if (spelling != null && column.type() == Column.Type.REAL) {
        IntPredicate rounds = isNew.apply(at);
        roundings.add(
            (cells, row) -> cells[at] = rounds.test(row) ? spelling.round(cells[at]) : cells[at]);
      }
    }
    if (roundings.isEmpty()) {
      return rows;
    }
    Table.Builder result = new Table.Builder(schema, rows.rows());
    for (int row = 0; row < rows.rows(); row++) {
      double[] cells = rows.row(row);
      for (ObjIntConsumer<double[]> rounding : roundings) {
        rounding.accept(cells, row);
      }
      result.add(cells);
    }
    return result.build();
  }

  /**
   * Puts the unmodelled columns back in their places: stand-ins for identifiers, and blanks for the
   * rest.
   */
  static Table withUnmodelled(Table drawn, long seed, long rowsBefore) {
    Schema model = drawn.schema();
    if (model.unmodelled().isEmpty()) {
      return drawn;
    }
    Map<String, Integer> sources = new HashMap<>();
    model.names().forEach(name -> sources.put(name, sources.size()));
    Schema file = withUnmodelled(model, seed);
    int[] from = file.names().stream().mapToInt(name -> sources.getOrDefault(name, -1)).toArray();
    Table.Builder result = new Table.Builder(file, drawn.rows());
    double[] cells = new double[file.width()];
    for (int row = 0; row < drawn.rows(); row++) {
      for (int i = 0; i < cells.length; i++) {
        Optional<StandIn.Writer> standIns = file.columns().get(i).notation().standIns();
        cells[i] =
            from[i] >= 0
                ? drawn.get(row, from[i])
                : standIns.isPresent() ? standIns.get().valueAt(rowsBefore + row) : Double.NaN;
      }
      result.add(cells);
    }
    return result.build();
  }

  private static Schema withUnmodelled(Schema model, long seed) {
    List<Column> columns = new ArrayList<>(model.columns());
    Map<String, Spelling> spellings =
        new HashMap<>(model.keepsSpelling() ? model.spellings() : Map.of());
    for (Unmodelled extra : model.unmodelled()) {
      Notation notation =
          new Notation(
              Optional.empty(),
              false,
              extra.standIn().map(format -> new StandIns(format, extra.name(), seed)));
      columns.add(new Column(extra.name(), Column.Type.INTEGER, List.of(), notation));
      spellings.put(extra.name(), EMPTY);
    }
    Map<String, Integer> places = new HashMap<>();
    model.fileColumns().forEach(name -> places.put(name, places.size()));
    columns.sort(Comparator.comparingInt(each -> places.getOrDefault(each.name(), places.size())));
    return new Schema(
        columns,
        model.named(),
        model.threshold(),
        model.fileColumns(),
        List.of(),
        List.of(),
        spellings,
        true);
  }
}
