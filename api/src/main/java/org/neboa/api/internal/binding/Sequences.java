package org.neboa.api.internal.binding;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.neboa.api.Column;
import org.neboa.api.FileLayout;
import org.neboa.api.Fingerprints;
import org.neboa.api.InputException;
import org.neboa.api.Model;
import org.neboa.api.Schema;
import org.neboa.api.Sequential;
import org.neboa.api.StandIn;
import org.neboa.api.Table;
import org.neboa.api.Unmodelled;
import org.neboa.api.internal.Messages;

/** Finds the sequences among rows. Their keys are no cells, but travel as {@link Fingerprints}. */
public final class Sequences {
  private Sequences() {}

  /** Takes a column out of the rows, to be their key. */
  public static Table by(Table rows, String column) {
    Schema schema = rows.schema();
    int index = schema.indexOf(column);
    String name = schema.names().get(index);
    StandIn fresh = StandIn.counter("sequence-", 0, "", 1);
    Schema rest =
        schema.settingAside(
            List.of(new Unmodelled(name, Unmodelled.Reason.IDENTIFIER, Optional.of(fresh))));
    FileLayout layout = rest.layout();
    Schema keyed =
        rest.withLayout(
            layout
                .withColumns(layout.columns(), layout.unmodelled(), List.of(name))
                .withSequence(List.of(name)));
    return rows.withoutColumn(index).alignedTo(keyed).with(keysIn(rows, index));
  }

  /** The rows with a model's key, which they may hold as an ordinary column. */
  public static Table keyed(Table rows, Schema model) {
    String key = model.layout().sequence().get(0);
    int index = rows.schema().names().indexOf(key);
    if (index < 0 && !rows.fingerprints().texts().containsKey(key)) {
      throw new InputException(
          "this model is of sequences, so the rows need its key, the column "
              + Messages.quoted(key)
              + (rows.schema().fileNames().contains(key)
                  ? "; read them for the model, or with that sequence"
                  : ""));
    }
    return index < 0 ? rows : rows.with(keysIn(rows, index));
  }

  /** Each sequence's rows, in the order of their first. A row with a blank key is a sequence. */
  public static List<int[]> in(Table rows) {
    return in(rows, rows.schema());
  }

  /** The same by a model's key. */
  public static List<int[]> in(Table rows, Schema model) {
    IntFunction<String> keys =
        Objects.requireNonNull(
            keyed(rows, model).fingerprints().texts().get(model.layout().sequence().get(0)));
    Map<Object, IntStream.Builder> members = new LinkedHashMap<>();
    for (int row = 0; row < rows.rows(); row++) {
      String key = keys.apply(row);
      members.computeIfAbsent(key.isEmpty() ? row : key, first -> IntStream.builder()).add(row);
    }
    return members.values().stream().map(own -> own.build().toArray()).toList();
  }

  /** For a split of too few sequences, cuts them into at least so many stretches. */
  public static Table atLeast(int count, Table rows) {
    List<int[]> all = rows.schema().isSequential() ? in(rows) : List.of();
    if (all.isEmpty() || all.size() >= count) {
      return rows;
    }
    int stretches = Math.max(10, count);
    String[] keys = new String[rows.rows()];
    for (int[] own : all) {
      for (int t = 0; t < own.length; t++) {
        keys[own[t]] = own[0] + " " + (long) t * stretches / own.length;
      }
    }
    return rows.with(
        rows.fingerprints().withKeys(rows.schema().layout().sequence().get(0), row -> keys[row]));
  }

  /** The rows, with a note of which withheld columns have one value in every sequence. */
  public static Table withShared(Table rows) {
    FileLayout layout = rows.schema().layout();
    List<int[]> all = in(rows);
    Set<String> shared = new LinkedHashSet<>(layout.sequence());
    List<Unmodelled> columns = new ArrayList<>();
    for (Unmodelled own : layout.unmodelled()) {
      IntToDoubleFunction cells = rows.fingerprints().withheld().get(own.name());
      if (cells != null && all.stream().noneMatch(sequence -> varies(cells, sequence))) {
        shared.add(own.name());
      }
      double blanks = own.name().equals(layout.sequence().get(0)) ? 0 : 1;
      UnaryOperator<StandIn> ofSequence =
          old -> new StandIn(old.template(), old.first(), true, blanks * old.blankShare());
      Unmodelled asShared = new Unmodelled(own.name(), own.reason(), own.standIn().map(ofSequence));
      columns.add(shared.contains(own.name()) ? asShared : own);
    }
    FileLayout noted = layout.withColumns(layout.columns(), columns, layout.subject());
    return rows.alignedTo(rows.schema().withLayout(noted.withSequence(List.copyOf(shared))));
  }

  private static boolean varies(IntToDoubleFunction cells, int[] rows) {
    return Arrays.stream(rows).mapToDouble(cells).filter(x -> !Double.isNaN(x)).distinct().count()
        > 1;
  }

  /** A number that a sequence's rows share. In a sample it counts the sequences from 0. */
  public static long numberOf(Table rows, int row) {
    return (long) Math.abs(rows.fingerprints().subject(row)) % Integer.MAX_VALUE;
  }

  /** For a family of sequences alone. */
  public static Table require(Table rows, String family) {
    if (!rows.schema().isSequential()) {
      throw new InputException(
          family
              + " is for sequences; name the column of their key, as in 'fit --sequence COLUMN'");
    }
    return rows;
  }

  /** Refuses a question that takes rows to be independent. */
  public static void refuse(Model model, String asker) {
    if (model instanceof Sequential) {
      throw new InputException(
          "this %s model is of sequences, which %s does not take"
              .formatted(model.snapshot().family(), asker));
    }
  }

  private static Fingerprints keysIn(Table rows, int index) {
    Column column = rows.schema().columns().get(index);
    double[] cells = rows.column(index);
    return rows.fingerprints()
        .withKeys(column.name(), row -> Double.isNaN(cells[row]) ? "" : column.spell(cells[row]));
  }
}
