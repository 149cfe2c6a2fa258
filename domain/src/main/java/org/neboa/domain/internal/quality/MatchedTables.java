package org.neboa.domain.internal.quality;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.neboa.api.Column;
import org.neboa.api.Fingerprints;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.Unmodelled;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.binding.Matching;
import org.neboa.api.internal.binding.Recoding;
import org.neboa.api.internal.binding.Sequences;
import org.neboa.domain.internal.codecs.ValueCounts;
import org.neboa.domain.internal.math.Vectors;

/**
 * The three tables under one schema: the columns that they share, with numbers as reals, and the
 * training rows' labels before any others. Each may have been read with its own types, or written
 * by another tool.
 *
 * @param original the training rows' own schema
 */
public record MatchedTables(Schema original, Table train, Table heldOut, Table synthetic) {
  /** Stands for a word in a column of numbers, which is outside any range. */
  private static final double WORD = Double.MAX_VALUE;

  /** The function reads a label as a number, and gives NaN if it is none. */
  public static MatchedTables of(
      Table train, Table heldOut, Table synthetic, ToDoubleFunction<String> number) {
    Schema original = train.schema();
    int[] inHeldOut = locate(original, heldOut.schema(), "held-out");
    int[] inSynthetic = locate(original, synthetic.schema(), "synthetic");
    List<Column> columns = new ArrayList<>();
    List<List<IntToDoubleFunction>> cells = new ArrayList<>();
    for (int i = 0; i < original.width(); i++) {
      if (inHeldOut[i] != Matching.ABSENT && inSynthetic[i] != Matching.ABSENT) {
        Codes codes = new Codes(original.columns().get(i), number);
        IntToDoubleFunction own = codes.of(train, i);
        cells.add(
            List.of(own, codes.of(heldOut, inHeldOut[i]), codes.of(synthetic, inSynthetic[i])));
        columns.add(codes.column());
      }
    }
    if (columns.isEmpty()) {
      Function<Table, String> names = table -> Messages.listed(table.schema().names());
      throw new InputException(
          "the three tables share no column: the training rows have %s; the held-out rows %s; the synthetic rows %s"
              .formatted(names.apply(train), names.apply(heldOut), names.apply(synthetic)));
    }
    Schema shared = Schema.of(columns.toArray(Column[]::new));
    Table[] all = {train, heldOut, synthetic};
    for (int k = 0; k < all.length; k++) {
      int which = k;
      Table.Cells coded = (row, i) -> cells.get(i).get(which).applyAsDouble(row);
      all[k] = Table.computed(shared, all[k].rows(), coded).with(fingerprints(all[k], original));
    }
    return new MatchedTables(original, all[0], all[1], all[2]);
  }

  /** The training columns that one of the other tables lacks. */
  List<String> leftOut() {
    Set<String> shared = Set.copyOf(train.schema().names());
    return original.names().stream().filter(name -> !shared.contains(name)).toList();
  }

  /** The training file's identifiers and free text. */
  List<Unmodelled> withheld() {
    List<Unmodelled> all = original.layout().unmodelled();
    return all.stream().filter(column -> column.reason() != Unmodelled.Reason.EMPTY).toList();
  }

  /** A table read by itself, or drawn, may have ordinary cells where training rows have none. */
  private static Fingerprints fingerprints(Table table, Schema train) {
    Map<String, IntToDoubleFunction> withheld =
        table.fingerprints().withCellsOf(table, train.layout().unmodelled()).withheld();
    IntToDoubleFunction subject =
        train.layout().subject().size() == 1 ? withheld.get(train.layout().subject().get(0)) : null;
    return new Fingerprints(
        Optional.ofNullable(subject).or(table.fingerprints()::subjects),
        withheld,
        Optional.empty(),
        (train.isSequential() ? Sequences.keyed(table, train) : table).fingerprints().texts(),
        Optional.empty());
  }

  private static int[] locate(Schema train, Schema other, String role) {
    if (train.named() && other.named()) {
      return Matching.byName(train.names(), other.names());
    }
    try {
      return Matching.locate(train, other);
    } catch (InputException mismatch) {
      throw new InputException(
          "the %s rows have %s and the training rows %s, and with no header they cannot be matched"
              .formatted(role, Messages.count(other.width(), "column"), train.width()),
          mismatch);
    }
  }

  /** Gives the values of one column the same codes in every table. */
  private static final class Codes {
    private final Column training;
    private final ToDoubleFunction<String> number;
    private final Map<String, Integer> labels = new LinkedHashMap<>();
    private final Map<String, List<String>> byMeaning;

    Codes(Column training, ToDoubleFunction<String> number) {
      this.training = training;
      this.number = number;
      training.labels().forEach(label -> labels.put(label, labels.size()));
      this.byMeaning = training.labels().stream().collect(Collectors.groupingBy(this::meaning));
    }

    /** With the labels of all the tables so far. */
    Column column() {
      return training.isNumeric()
          ? training.asReal()
          : Column.categorical(training.name(), List.copyOf(labels.keySet()));
    }

    IntToDoubleFunction of(Table table, int index) {
      Column own = table.schema().columns().get(index);
      if (own.isNumeric() && training.isNumeric()) {
        Table.Cells onClock = Recoding.of(table, Schema.of(column()), new int[] {index}, true);
        // Adding zero turns -0 into 0, which would otherwise sort as another value.
        return row -> onClock.get(row, 0) + 0.0;
      }
      double[] values =
          own.hasStates()
              ? Vectors.of(own.states(), state -> state)
              : new ValueCounts(table.known(index)).values;
      double[] codes = Arrays.stream(values).map(value -> code(own.spell(value))).toArray();
      return row -> {
        double cell = table.get(row, index);
        return Double.isNaN(cell)
            ? cell
            : codes[own.hasStates() ? (int) cell : Vectors.countBelow(values, cell)];
      };
    }

    private double code(String text) {
      if (training.isNumeric()) {
        double value = number.applyAsDouble(text);
        return Double.isFinite(value) ? value : WORD;
      }
      List<String> alike = byMeaning.getOrDefault(meaning(text), List.of());
      return labels.computeIfAbsent(alike.size() == 1 ? alike.get(0) : text, key -> labels.size());
    }

    /** Other tools write 501 for 00501, 1.0 for 1, and TRUE for True. */
    private String meaning(String label) {
      double value = number.applyAsDouble(label);
      // Past 15 digits, different codes may have the same float64.
      boolean isText = Double.isNaN(value) || label.length() > 15;
      return isText ? Matching.fold(label) : Messages.number(value);
    }
  }
}
