package org.neboa.internal.quality.rows;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.neboa.api.Column;
import org.neboa.api.Fingerprints;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.Unmodelled;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.binding.Matching;
import org.neboa.datasets.internal.tables.cells.Cells;
import org.neboa.datasets.internal.tables.cells.ParsedNumber;

/**
 * The three tables, on the columns that they share. Each may have been read with its own types.
 *
 * @param leftOut the training columns that one of the other tables lacks
 * @param unmodelled the training file's identifiers and free text
 */
public record MatchedTables(
    MatchedRows train,
    MatchedRows heldOut,
    MatchedRows synthetic,
    List<String> leftOut,
    List<Unmodelled> unmodelled) {

  public static MatchedTables of(Table train, Table heldOut, Table synthetic) {
    int[] inTrain = IntStream.range(0, train.width()).toArray();
    int[] inHeldOut = locate(train.schema(), heldOut.schema(), "held-out");
    int[] inSynthetic = locate(train.schema(), synthetic.schema(), "synthetic");
    int[] shared =
        Arrays.stream(inTrain).filter(i -> inHeldOut[i] >= 0 && inSynthetic[i] >= 0).toArray();
    if (shared.length == 0) {
      throw new InputException(
          "the three tables share no column: the training rows have %s; the held-out rows %s; the synthetic rows %s"
              .formatted(
                  Messages.listed(train.schema().names()),
                  Messages.listed(heldOut.schema().names()),
                  Messages.listed(synthetic.schema().names())));
    }
    List<Column> columns = Arrays.stream(shared).mapToObj(train.schema().columns()::get).toList();
    List<LabelCodes> codes =
        columns.stream().map(column -> new LabelCodes(column.labels())).toList();
    BiFunction<Table, int[], MatchedRows> match =
        (table, places) ->
            new MatchedRows(
                columns,
                IntStream.range(0, shared.length)
                    .mapToObj(i -> recoded(table, places[shared[i]], columns.get(i), codes.get(i)))
                    .toList(),
                table.rows(),
                fingerprints(table, train.schema()));
    List<String> leftOut = new ArrayList<>(train.schema().names());
    leftOut.removeAll(columns.stream().map(Column::name).collect(Collectors.toSet()));
    return new MatchedTables(
        match.apply(train, inTrain),
        match.apply(heldOut, inHeldOut),
        match.apply(synthetic, inSynthetic),
        leftOut,
        train.schema().unmodelled().stream()
            .filter(column -> column.reason() != Unmodelled.Reason.EMPTY)
            .toList());
  }

  /**
   * A table that was read by itself, or drawn, may have ordinary cells where the training rows have
   * none.
   */
  private static Fingerprints fingerprints(Table table, Schema train) {
    Map<String, IntToDoubleFunction> withheld = new HashMap<>(table.fingerprints().withheld());
    for (Unmodelled column : train.unmodelled()) {
      int index = table.schema().names().indexOf(column.name());
      if (index >= 0) {
        Column own = table.schema().columns().get(index);
        withheld.put(
            column.name(),
            row ->
                Double.isNaN(table.get(row, index))
                    ? Double.NaN
                    : Fingerprints.of(own.spell(table.get(row, index))));
      }
    }
    IntToDoubleFunction subject =
        train.subject().size() == 1 ? withheld.get(train.subject().get(0)) : null;
    return new Fingerprints(
        Optional.ofNullable(subject).or(table.fingerprints()::subjects), withheld);
  }

  /** Each training column's index in another table, or -1. With no header, the order decides. */
  private static int[] locate(Schema train, Schema other, String role) {
    if (!(train.named() && other.named())) {
      try {
        return Matching.locate(train, other);
      } catch (InputException mismatch) {
        throw new InputException(
            "the %s rows have %s and the training rows %s, and with no header they cannot be matched"
                .formatted(role, Messages.count(other.width(), "column"), train.width()),
            mismatch);
      }
    }
    List<String> names = other.names();
    List<String> folded = names.stream().map(Cells::fold).toList();
    Set<String> taken = Set.copyOf(train.names());
    return train.names().stream()
        .mapToInt(
            name -> {
              int alike = folded.indexOf(Cells.fold(name));
              boolean isFree = alike >= 0 && !taken.contains(names.get(alike));
              return names.contains(name) || !isFree ? names.indexOf(name) : alike;
            })
        .toArray();
  }

  private static IntToDoubleFunction recoded(Table table, int index, Column to, LabelCodes codes) {
    Column from = table.schema().columns().get(index);
    if (from.isNumeric() && to.isNumeric()) {
      boolean sameClock = from.notation().time().equals(to.notation().time());
      Column onClock = new Column(from.name(), Column.Type.REAL, List.of(), to.notation());
      Table source = sameClock ? table : table.selectColumns(index).alignedTo(Schema.of(onClock));
      // Adding zero turns -0 into 0, which would otherwise sort and hash as another value.
      return row -> source.get(row, sameClock ? index : 0) + 0.0;
    }
    Map<Double, Double> known = new HashMap<>(Map.of(Double.NaN, Double.NaN));
    Function<Double, Double> convert =
        value -> to.isNumeric() ? number(from.spell(value)) : codes.of(from.spell(value));
    return row -> known.computeIfAbsent(table.get(row, index), convert);
  }

  /** A word in a column of numbers is outside any range. */
  private static double number(String text) {
    double value = ParsedNumber.of(text).value();
    return Double.isNaN(value) ? Double.POSITIVE_INFINITY : value + 0.0;
  }
}
