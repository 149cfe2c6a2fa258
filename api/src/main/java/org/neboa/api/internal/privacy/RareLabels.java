package org.neboa.api.internal.privacy;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.binding.Binding;

/** Takes out of a table the labels that too few subjects hold. */
public final class RareLabels {
  /** Stands for every label that a model lacks. No file has a null character in a label. */
  private static final String POOLED = "\0";

  private RareLabels() {}

  /** Whether a column's labels come from its cells. Those of bits and of true and false do not. */
  public static boolean areText(Column column) {
    return !column.isNumeric() && !column.isBoolean();
  }

  /** Whether over half of a column's known cells have such a label. */
  public static boolean areMost(Table rows, int column, int least) {
    boolean[] shared = Subjects.share(rows, column, least);
    return rows.known(column).map(label -> shared[(int) label] ? -1 : 1).sum() > 0;
  }

  /** A column's labels that are not rare. */
  public static List<String> shared(Table rows, int column, int least) {
    boolean[] shared = Subjects.share(rows, column, least);
    List<String> labels = rows.schema().columns().get(column).labels();
    return IntStream.range(0, shared.length).filter(i -> shared[i]).mapToObj(labels::get).toList();
  }

  /**
   * The rows' columns without such labels. A column that is mostly such labels keeps them all if
   * the user declared its type, since that is how to overrule its being taken for an identifier.
   *
   * @throws InputException if a column would have no label left
   */
  public static Schema without(Table rows, int least) {
    List<Column> columns = new ArrayList<>(rows.schema().columns());
    for (int i = 0; i < columns.size() && least > 1; i++) {
      Column column = columns.get(i);
      if (areText(column) && !keepsAll(rows, i, least)) {
        List<String> kept = shared(rows, i, least);
        if (kept.isEmpty()) {
          throw tooFewSubjects(column, least);
        }
        columns.set(
            i, kept.size() == column.states() ? column : Column.categorical(column.name(), kept));
      }
    }
    return rows.schema().withColumns(columns);
  }

  public static InputException tooFewSubjects(Column column, int least) {
    return new InputException(
        "fewer than %s subjects hold each value of the column %s; leave it out, or set min-subjects=1, which publishes its real values"
            .formatted(least, Messages.quoted(column.name())));
  }

  /**
   * Some of a table's rows, as they would be if they were new. A label that is kept only because
   * they hold it themselves is pooled.
   */
  public static Table asIfNew(Table some, Table all, int least) {
    return pooled(some, all.schema().map(own -> areText(own) ? ofOthers(own, all, least) : own));
  }

  private static Column ofOthers(Column own, Table all, int least) {
    int index = all.schema().columns().indexOf(own);
    List<String> kept = shared(all, index, keepsAll(all, index, least) ? 2 : least + 1);
    return kept.isEmpty() || kept.size() == own.states()
        ? own
        : Column.categorical(own.name(), kept);
  }

  private static boolean keepsAll(Table rows, int column, int least) {
    return rows.schema().columns().get(column).notation().declared()
        && areMost(rows, column, least);
  }

  /** The rows under a model's columns, which each gain a last label for all those they lack. */
  public static Table pooled(Table rows, Schema model) {
    Table aligned = Binding.of(model, rows).requireValid().all();
    if (aligned.schema().equals(model)) {
      return aligned;
    }
    List<Column> pooled = new ArrayList<>(model.columns());
    for (int i = 0; i < pooled.size(); i++) {
      Column own = pooled.get(i);
      if (aligned.schema().columns().get(i).states() > own.states()) {
        List<String> labels = Stream.concat(own.labels().stream(), Stream.of(POOLED)).toList();
        pooled.set(i, Column.categorical(own.name(), labels));
      }
    }
    double[] last =
        model.columns().stream()
            .mapToDouble(own -> own.isNumeric() ? Double.POSITIVE_INFINITY : own.states())
            .toArray();
    Table.Cells cells = (row, i) -> Math.min(aligned.get(row, i), last[i]);
    return Table.computed(model.withColumns(pooled), rows.rows(), cells).with(rows.fingerprints());
  }
}
