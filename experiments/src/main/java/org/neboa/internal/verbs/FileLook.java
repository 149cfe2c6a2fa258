package org.neboa.internal.verbs;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.neboa.api.Column;
import org.neboa.api.FileLayout;
import org.neboa.api.Notation;
import org.neboa.api.Schema;
import org.neboa.api.Spelling;
import org.neboa.api.StandIn;
import org.neboa.api.Table;
import org.neboa.api.Unmodelled;
import org.neboa.api.internal.binding.Binding;
import org.neboa.api.internal.binding.Matching;
import org.neboa.api.internal.binding.Sequences;
import org.neboa.api.internal.binding.Tables;
import org.neboa.datasets.internal.tables.people.StandIns;
import org.neboa.domain.internal.conditioning.Region;
import org.neboa.domain.internal.conditioning.UnseenLabels;
import org.neboa.domain.internal.evaluation.RowScorer;

/** Gives a model's draws the look of its training file: its decimals, and all its columns. */
public final class FileLook {
  private static final Spelling EMPTY = new Spelling("", "", 0, OptionalInt.empty(), "");

  private FileLook() {}

  /** The rows with their blanks filled, and with any labels that the fit never saw kept. */
  static Table filled(Binding rows, RowScorer scorer, UnaryOperator<Table> fill) {
    UnaryOperator<Table> rounded =
        known -> rounded(fill.apply(known), known::get, Region.EVERYTHING);
    return UnseenLabels.fill(rows, scorer.conditioning(), rounded);
  }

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
    return withUnmodelled(drawn, seed, rowsBefore, Map.of());
  }

  /** The same, where some of those columns have cells of their own. */
  static Table withUnmodelled(
      Table drawn, long seed, long rowsBefore, Map<String, IntFunction<String>> given) {
    Schema model = drawn.schema();
    FileLayout layout = model.layout();
    if (layout.unmodelled().isEmpty()) {
      return drawn;
    }
    List<Column> columns = new ArrayList<>(model.columns());
    Map<String, Spelling> spellings =
        new HashMap<>(layout.keepsSpelling() ? layout.spellings() : Map.of());
    Map<String, IntToDoubleFunction> extras = new HashMap<>();
    for (Unmodelled extra : layout.unmodelled()) {
      Optional<StandIn.Writer> writer =
          extra.standIn().map(format -> new StandIns(format, extra.name(), seed));
      IntFunction<String> texts = given.getOrDefault(extra.name(), row -> "");
      Map<String, Double> labels = new LinkedHashMap<>();
      IntStream.range(0, given.isEmpty() ? 0 : drawn.rows())
          .mapToObj(texts)
          .filter(text -> !text.isEmpty())
          .forEach(text -> labels.putIfAbsent(text, (double) labels.size()));
      if (labels.isEmpty()) {
        Notation notation = new Notation(Optional.empty(), false, writer);
        columns.add(new Column(extra.name(), Column.Type.INTEGER, List.of(), notation));
        IntToLongFunction owner =
            layout.sequence().contains(extra.name())
                ? row -> Sequences.numberOf(drawn, row)
                : row -> rowsBefore + row;
        extras.put(
            extra.name(),
            row -> writer.isPresent() ? writer.get().valueAt(owner.applyAsLong(row)) : Double.NaN);
      } else {
        columns.add(Column.categorical(extra.name(), List.copyOf(labels.keySet())));
        extras.put(extra.name(), row -> labels.getOrDefault(texts.apply(row), Double.NaN));
      }
      spellings.put(extra.name(), EMPTY);
    }
    Map<String, Integer> places = new HashMap<>();
    layout.columns().forEach(name -> places.put(name, places.size()));
    columns.sort(Comparator.comparingInt(each -> places.getOrDefault(each.name(), places.size())));
    FileLayout whole =
        layout.withColumns(layout.columns(), List.of(), List.of()).withSequence(List.of());
    Schema file = new Schema(columns, model.named(), whole.withSpellings(spellings, true));
    int[] sources = Matching.byName(file.names(), model.names());
    List<IntToDoubleFunction> cells =
        IntStream.range(0, sources.length)
            .mapToObj(
                i -> extras.getOrDefault(columns.get(i).name(), row -> drawn.get(row, sources[i])))
            .toList();
    return Tables.map(drawn, file, (row, i) -> cells.get(i).applyAsDouble(row));
  }
}
