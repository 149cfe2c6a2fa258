package org.neboa.domain.internal.evaluation;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.neboa.api.BlanksException;
import org.neboa.api.Column;
import org.neboa.api.Family;
import org.neboa.api.InputException;
import org.neboa.api.Table;
import org.neboa.api.Unmodelled;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.binding.Binding;
import org.neboa.api.internal.privacy.RareLabels;
import org.neboa.api.internal.privacy.Subjects;
import org.neboa.domain.internal.math.Vectors;

/**
 * Sets aside the columns whose values are mostly held by too few subjects, and says what a fit
 * withholds.
 *
 * @param unmodelled says what a column of rare labels is, given the rows and its index
 */
public record RareColumns(
    int least, BiFunction<Table, Integer, Unmodelled> unmodelled, Consumer<String> notes) {

  private static final String OVERRULING =
      "--set min-subjects=1 would keep them, and publish their real values";

  /**
   * The rows as a family may be fitted to them.
   *
   * @param byDefault whether neboa chose the family, which is then kept from what few subjects hold
   *     even if it has no way of its own to withhold it
   */
  public Table withheldFrom(Family family, Table rows, Optional<String> label, boolean byDefault) {
    Table classes =
        label.filter(any -> byDefault).map(name -> withoutRareClasses(rows, name)).orElse(rows);
    if (family.settings().contains(Subjects.LEAST)) {
      return setAside(classes, label);
    }
    return byDefault && family.withAnyBlanks().contains(BlanksException.Task.FIT)
        ? blankRareLabels(setAside(classes, label), label)
        : classes;
  }

  /** The column {@code label} of a classifier stays as it is. */
  private Table setAside(Table rows, Optional<String> label) {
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
        aside.add(
            column.isNumeric()
                ? new Unmodelled(column.name(), Unmodelled.Reason.RARE, Optional.empty())
                : unmodelled.apply(rows, i));
      } else if (RareLabels.areText(column)) {
        int rare = column.states() - RareLabels.shared(rows, i, least).size();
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
  private Table withoutRareClasses(Table rows, String label) {
    int index = rows.schema().indexOf(label);
    if (!RareLabels.areText(rows.schema().columns().get(index))
        || RareLabels.areMost(rows, index, least)) {
      return rows;
    }
    Binding shared = underSharedLabels(rows, rows.selectColumns(index));
    int[] kept = Vectors.where(rows.rows(), row -> shared.count(row, Binding.Mark.UNSEEN) == 0);
    if (kept.length == rows.rows()) {
      return rows;
    }
    notes.accept(
        "Left out the %s of classes that fewer than %s subjects hold. %s."
            .formatted(Messages.count(rows.rows() - kept.length, "row"), least, OVERRULING));
    return shared.known().selectRows(kept);
  }

  /** For a family that has no probability for a label that it lacks, but takes blanks. */
  private Table blankRareLabels(Table rows, Optional<String> label) {
    Table features = label.map(rows.schema()::indexOf).map(rows::withoutColumn).orElse(rows);
    return underSharedLabels(rows, features).known();
  }

  /** The rows, in which the rare labels of some of their columns count as unseen. */
  private Binding underSharedLabels(Table rows, Table some) {
    Map<String, Column> shared =
        Maps.uniqueIndex(RareLabels.without(some, least).columns(), Column::name);
    return Binding.of(
        rows.schema().map(column -> shared.getOrDefault(column.name(), column)), rows);
  }
}
