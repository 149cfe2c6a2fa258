package org.neboa.api.internal.binding;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.neboa.api.Column;
import org.neboa.api.Family;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.WrongColumnType;

/** Converts a table's columns to the types that a family models; see {@link Family#reads}. */
public final class ColumnTypes {
  private static final int MOST_NAMED = 50;
  private static final int MOST_BITS = 100;

  private ColumnTypes() {}

  /** Every column binary. */
  public static Table asBits(Table rows, String family) {
    UnaryOperator<Column> asBit =
        own -> own.type() == Column.Type.BINARY ? own : Column.binary(own.name());
    String remedy = family + " models bits: correct it, binarize grey levels, or use deep-nade";
    return as(rows, asBit, WrongColumnType.Needed.BITS, remedy);
  }

  /** As bits if every column can be read so, and otherwise as reals. */
  public static Table asBitsOrReals(Table rows, String family) {
    return rows.schema().allAre(Column.Type.BINARY) ? rows : asReals(rows, family);
  }

  /** Every column real, whole numbers and bits included. */
  public static Table asReals(Table rows, String family) {
    String remedy = family + " models numbers: leave the column out, or use deep-nade";
    return as(rows, Column::asReal, WrongColumnType.Needed.NUMBERS, remedy);
  }

  /** Every column binary or categorical; the numbers in any other become its labels. */
  public static Table asStates(Table rows, String family) {
    List<Column> columns = new ArrayList<>(rows.schema().columns());
    for (int i = 0; i < columns.size(); i++) {
      Column column = columns.get(i);
      if (column.type() == Column.Type.REAL) {
        List<String> reals =
            columns.stream().filter(c -> c.type() == Column.Type.REAL).map(Column::name).toList();
        throw new InputException(
            "the column %s is real, but %s models categories: leave it out, read it as categorical, or use deep-nade or gaussian-net%s"
                .formatted(Messages.quoted(column.name()), family, likewise(reals)),
            new WrongColumnType(reals, WrongColumnType.Needed.CATEGORIES));
      }
      if (column.type() == Column.Type.INTEGER) {
        double[] values = rows.known(i).distinct().limit(Column.MAX_LABELS + 1).sorted().toArray();
        if (values.length > Column.MAX_LABELS) {
          throw new InputException(
              "the column %s passes the limit of %s different labels for %s: leave it out, or use table"
                  .formatted(Messages.quoted(column.name()), Column.MAX_LABELS, family));
        }
        List<String> labels = Arrays.stream(values).mapToObj(column::spell).distinct().toList();
        columns.set(i, Column.categorical(column.name(), labels));
      }
    }
    return rows.alignedTo(rows.schema().withColumns(columns));
  }

  /** Tells tables such as pictures from those that the family {@code table} is meant for. */
  public static boolean isWideAndBinary(Schema schema) {
    return schema.width() > MOST_BITS && schema.allAre(Column.Type.BINARY);
  }

  /** Refuses the schema of a snapshot unless every column has this type. */
  public static Schema require(Schema schema, Column.Type type) {
    schema.columns().forEach(column -> require(column, type));
    return schema;
  }

  public static void require(Column column, Column.Type type) {
    if (column.type() != type) {
      String name = Messages.quoted(column.name());
      throw new InputException("the column %s is %s, not %s".formatted(name, column.type(), type));
    }
  }

  private static Table as(
      Table rows, UnaryOperator<Column> change, WrongColumnType.Needed needed, String remedy) {
    try {
      return rows.alignedTo(rows.schema().map(change));
    } catch (CellException fault) {
      List<String> unfit = new ArrayList<>(List.of(fault.column()));
      for (int i = 0; i < rows.width() && unfit.size() < MOST_NAMED; i++) {
        String name = rows.schema().columns().get(i).name();
        if (!unfit.contains(name) && !fits(rows.selectColumns(i), change)) {
          unfit.add(name);
        }
      }
      String problem = fault.problem() + ", and " + remedy + likewise(unfit);
      CellException refusal = new CellException(fault.row(), fault.column(), problem);
      refusal.initCause(new WrongColumnType(unfit, needed));
      throw refusal;
    }
  }

  private static boolean fits(Table column, UnaryOperator<Column> change) {
    try {
      return column.alignedTo(column.schema().map(change)).width() == 1;
    } catch (CellException unfit) {
      return false;
    }
  }

  private static String likewise(List<String> columns) {
    List<String> others = columns.stream().skip(1).map(Messages::quoted).toList();
    return others.isEmpty() ? "" : "; likewise " + Messages.listed(others);
  }
}
