package org.neboa.api;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.neboa.api.internal.Messages;

/** The ways in which families take a table's columns; see {@link Family#reads}. */
public final class Readings {
  private Readings() {}

  /** Every column binary. */
  public static Table asBits(Table rows, String family) {
    return as(
        rows,
        column -> column.type() == Column.Type.BINARY ? column : Column.binary(column.name()),
        family
            + " models bits: correct it, give --binarize for grey levels or --label for classes, or use deep-nade");
  }

  /** Every column real, whole numbers and bits included. */
  public static Table asReals(Table rows, String family) {
    return as(
        rows,
        column -> Column.real(column.name()),
        family + " models numbers: leave the column out with --ignore, or use deep-nade");
  }

  /** Every column binary or categorical; the numbers in any other become its labels. */
  public static Table asStates(Table rows, String family) {
    List<Column> columns = new ArrayList<>(rows.schema().columns());
    for (int i = 0; i < columns.size(); i++) {
      Column column = columns.get(i);
      if (column.type() == Column.Type.REAL) {
        throw new InputException(
            "the column %s is real, but %s models categories: give --ignore %s or --type %s, or use deep-nade"
                .formatted(
                    Messages.quoted(column.name()),
                    family,
                    Messages.argument(column.name()),
                    Messages.argument(column.name() + "=categorical")));
      }
      if (column.type() == Column.Type.INTEGER) {
        columns.set(
            i,
            Column.categorical(
                column.name(), rows.known(i).distinct().sorted().mapToObj(column::spell).toList()));
      }
    }
    return rows.alignedTo(rows.schema().withColumns(columns));
  }

  /** Refuses the schema of a snapshot unless every column has this type. */
  public static Schema require(Schema schema, Column.Type type) {
    for (Column column : schema.columns()) {
      if (column.type() != type) {
        throw new InputException(
            "the column "
                + Messages.quoted(column.name())
                + " is "
                + column.type()
                + ", not "
                + type);
      }
    }
    return schema;
  }

  private static Table as(Table rows, UnaryOperator<Column> change, String remedy) {
    try {
      return rows.alignedTo(rows.schema().map(change));
    } catch (CellException fault) {
      throw new CellException(fault.row(), fault.column(), fault.problem() + ", and " + remedy);
    }
  }
}
