package org.neboa.domain.internal.conditioning;

import static org.neboa.api.internal.binding.Binding.Mark.UNSEEN;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.neboa.api.CellException;
import org.neboa.api.Column;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.binding.Binding;
import org.neboa.api.internal.binding.Tables;
import org.neboa.api.internal.privacy.Subjects;

/** What is said of the cells whose label a model has never seen, and how their rows are filled. */
public final class UnseenLabels {
  private UnseenLabels() {}

  /**
   * For each column that has any, how many rows have them. It names only the labels that the model
   * would not have withheld.
   */
  public static List<String> describe(Binding rows, Snapshot model) {
    if (!rows.has(UNSEEN)) {
      return List.of();
    }
    Table all = rows.all();
    int least = Subjects.leastIn(model);
    boolean countable =
        least == 1
            || model.schema().layout().subject().isEmpty()
            || all.fingerprints().subjects().isPresent();
    List<String> lines = new ArrayList<>();
    for (int i = 0; i < all.width(); i++) {
      Column column = all.schema().columns().get(i);
      int seen = rows.schema().columns().get(i).states();
      double[] cells =
          column.states() > seen ? all.known(i).filter(x -> x >= seen).toArray() : new double[0];
      if (cells.length > 0) {
        boolean[] shared = Subjects.share(all, i, least);
        List<String> labels =
            Arrays.stream(cells)
                .distinct()
                .filter(label -> countable && shared[(int) label])
                .mapToObj(label -> Messages.quoted(column.spell(label)))
                .toList();
        lines.add(
            "The column %s has a label that the model has not seen in %s%s"
                .formatted(
                    Messages.quoted(column.name()),
                    Messages.count(cells.length, "row"),
                    labels.isEmpty() ? "" : " (" + Messages.listed(labels) + ")"));
      }
    }
    return lines;
  }

  /**
   * Fills the rows' blanks as if those cells were blank too, and then puts their labels back.
   *
   * @throws CellException naming such a cell, if the model cannot fill its row without it
   */
  public static Table fill(Binding rows, Conditioning model, UnaryOperator<Table> filler) {
    if (!rows.has(UNSEEN)) {
      return filler.apply(rows.known());
    }
    Table all = rows.all();
    // A row with nothing to fill comes back as it was, so any known label may stand in there.
    Table known = standingIn(rows, row -> all.firstBlank(row).isPresent() ? Double.NaN : 0);
    if (!model.canFill(known)) {
      for (int row : known.rowsWithBlanks().toArray()) {
        if (rows.count(row, UNSEEN) > 0 && !model.canFill(known.selectRows(row))) {
          throw fault(rows, row, "this model cannot fill the row's blanks without that cell");
        }
      }
    }
    Table filled = filler.apply(known);
    return Tables.map(
        all, all.schema(), (row, i) -> (rows.mark(row, i) == UNSEEN ? all : filled).get(row, i));
  }

  /** The rows under the model's labels, with each row's own stand-in for the unseen ones. */
  static Table standingIn(Binding rows, IntToDoubleFunction standIn) {
    return Tables.map(
        rows.all(),
        rows.schema(),
        (row, i) ->
            rows.mark(row, i) == UNSEEN ? standIn.applyAsDouble(row) : rows.all().get(row, i));
  }

  static IntStream columnsIn(Binding rows, int row) {
    return IntStream.range(0, rows.schema().width()).filter(i -> rows.mark(row, i) == UNSEEN);
  }

  static CellException fault(Binding rows, int row, String problem) {
    int index = columnsIn(rows, row).findFirst().orElseThrow();
    Column column = rows.all().schema().columns().get(index);
    return new CellException(
        row,
        column.name(),
        "the label %s is new to the model, and %s; correct it, or fit a family that takes any blanks"
            .formatted(Messages.quoted(column.spell(rows.all().get(row, index))), problem));
  }
}
