package org.neboa.internal.fitting;

import com.google.common.primitives.Booleans;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.StandIn;
import org.neboa.api.Table;
import org.neboa.api.Unmodelled;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.binding.Binding;
import org.neboa.api.internal.privacy.RareLabels;
import org.neboa.api.internal.privacy.Subjects;
import org.neboa.datasets.internal.tables.cells.Cells;
import org.neboa.datasets.internal.tables.people.Templates;

/**
 * Sets aside the columns whose values are mostly held by too few subjects, and says what a fit
 * withholds.
 */
public record RareColumns(int least, Consumer<String> notes) {

  private static final String OVERRULING =
      "--set min-subjects=1 would keep them, and publish their real values";

  /** The column {@code label} of a classifier stays as it is. */
  public Table setAside(Table rows, Optional<String> label) {
    List<Unmodelled> aside = new ArrayList<>();
    List<String> withheld = new ArrayList<>();
    for (int i = 0; i < rows.width() && least > 1; i++) {
      Column column = rows.schema().columns().get(i);
      String name = Messages.quoted(column.name());
      if (label.equals(Optional.of(column.name()))) {
        continue;
      }
      boolean mostly =
          RareLabels.areText(column)
              ? RareLabels.areMost(rows, i, least)
              : !column.hasStates() && !Subjects.fill(rows, i, least);
      if (mostly && !column.isNumeric() && column.notation().declared()) {
        notes.accept(
            "The column %s was given a type, so its labels are saved and drawn, although most belong to fewer than %s subjects."
                .formatted(name, least));
      } else if (mostly) {
        aside.add(unmodelled(rows, i));
      } else if (RareLabels.areText(column)) {
        long rare =
            Booleans.asList(Subjects.share(rows, i, least)).stream()
                .filter(shared -> !shared)
                .count();
        if (rare > 0) {
          withheld.add(Messages.count(rare, "label") + " of " + name);
        }
      }
    }

    int features = rows.width() - (label.isPresent() ? 1 : 0);
    if (aside.size() == features) {
      // Rather than fit nothing, take the mean of the few subjects that there are.
      aside.removeIf(
          column ->
              column.reason() == Unmodelled.Reason.RARE
                  && Subjects.differ(rows, rows.schema().indexOf(column.name())));
    }
    aside.forEach(column -> withheld.add("the column " + Messages.quoted(column.name())));
    if (aside.size() == features && features > 0) {
      throw new InputException(
          "fewer than %s subjects hold most values of every column, so there is nothing to fit; %s"
              .formatted(least, OVERRULING));
    }
    if (!withheld.isEmpty()) {
      notes.accept(
          "Withheld the values that fewer than %s subjects hold: %s. %s."
              .formatted(least, Messages.listed(withheld), OVERRULING));
    }
    return aside.isEmpty() ? rows : TrainingRows.settingAside(rows, aside);
  }

  /** The model of a class that few subjects hold would be their rows. */
  public Table withoutRareClasses(Table rows, String label) {
    int index = rows.schema().indexOf(label);
    if (!RareLabels.areText(rows.schema().columns().get(index))
        || RareLabels.areMost(rows, index, least)) {
      return rows;
    }
    List<Column> columns = new ArrayList<>(rows.schema().columns());
    columns.set(index, RareLabels.without(rows.selectColumns(index), least).columns().get(0));
    Binding common = Binding.of(rows.schema().withColumns(columns), rows);
    int[] kept =
        IntStream.range(0, rows.rows())
            .filter(row -> common.mark(row, index) != Binding.Mark.UNSEEN)
            .toArray();
    if (kept.length == rows.rows()) {
      return rows;
    }
    notes.accept(
        "Left out the %s of classes that fewer than %s subjects hold. %s."
            .formatted(Messages.count(rows.rows() - kept.length, "row"), least, OVERRULING));
    return common.known().selectRows(kept);
  }

  /** For a family that has no probability for a label that it lacks, but takes blanks. */
  public Table blankRareLabels(Table rows, Optional<String> label) {
    Schema common =
        RareLabels.without(
            label.map(name -> rows.withoutColumn(rows.schema().indexOf(name))).orElse(rows), least);
    List<Column> columns = new ArrayList<>(common.columns());
    label
        .map(rows.schema()::indexOf)
        .ifPresent(at -> columns.add(at, rows.schema().columns().get(at)));
    return Binding.of(rows.schema().withColumns(columns), rows).known();
  }

  private static Unmodelled unmodelled(Table rows, int index) {
    Column column = rows.schema().columns().get(index);
    List<String> labels = column.labels();
    if (column.isNumeric()) {
      return new Unmodelled(column.name(), Unmodelled.Reason.RARE, Optional.empty());
    }
    if (2 * labels.stream().filter(Cells::isPhrase).count() > labels.size()) {
      return new Unmodelled(column.name(), Unmodelled.Reason.FREE_TEXT, Optional.empty());
    }
    long cells = rows.known(index).count();
    StandIn standIn =
        Templates.of(
            Optional.empty(), labels, labels.size() == cells, 1 - (double) cells / rows.rows());
    return new Unmodelled(column.name(), Unmodelled.Reason.IDENTIFIER, Optional.of(standIn));
  }
}
