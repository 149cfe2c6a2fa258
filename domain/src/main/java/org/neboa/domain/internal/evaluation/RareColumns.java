package org.neboa.domain.internal.evaluation;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.neboa.api.BlanksException;
import org.neboa.api.Column;
import org.neboa.api.Family;
import org.neboa.api.Table;
import org.neboa.api.Unmodelled;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.binding.Binding;
import org.neboa.api.internal.privacy.RareLabels;
import org.neboa.api.internal.privacy.Subjects;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Refuse;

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
    if (!byDefault || !family.withAnyBlanks().contains(BlanksException.Task.FIT)) {
      return classes;
    }
    // The family has no probability for a label that it lacks, but takes blanks.
    Table kept = setAside(classes, label);
    Table features = label.map(kept.schema()::indexOf).map(kept::withoutColumn).orElse(kept);
    return underSharedLabels(kept, features).known();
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
      boolean isThin = !column.hasStates() && !Subjects.fill(rows, i, least);
      boolean mostly = RareLabels.areText(column) ? RareLabels.areMost(rows, i, least) : isThin;
      if (mostly && !column.isNumeric() && column.notation().declared()) {
        notes.accept(
            "The column %s was given a type, so its labels are saved and drawn, although most belong to fewer than %s subjects."
                .formatted(name, least));
      } else if (mostly) {
        Unmodelled rare = new Unmodelled(column.name(), Unmodelled.Reason.RARE, Optional.empty());
        aside.add(column.isNumeric() ? rare : unmodelled.apply(rows, i));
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
      Predicate<String> differ = name -> Subjects.differ(rows, rows.schema().indexOf(name));
      aside.removeIf(own -> own.reason() == Unmodelled.Reason.RARE && differ.test(own.name()));
    }
    aside.forEach(column -> withheld.add("the column " + Messages.quoted(column.name())));
    String none =
        "fewer than %s subjects hold most values of every column, so there is nothing to fit; %s";
    Refuse.when(aside.size() == features && features > 0, none.formatted(least, OVERRULING));
    if (!withheld.isEmpty()) {
      String note = "Withheld the values that fewer than %s subjects hold: %s. %s.";
      notes.accept(note.formatted(least, Messages.listed(withheld), OVERRULING));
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

  /** The rows, in which the rare labels of some of their columns count as unseen. */
  private Binding underSharedLabels(Table rows, Table some) {
    Map<String, Column> shared =
        Maps.uniqueIndex(RareLabels.without(some, least).columns(), Column::name);
    return Binding.of(rows.schema().map(own -> shared.getOrDefault(own.name(), own)), rows);
  }
}
