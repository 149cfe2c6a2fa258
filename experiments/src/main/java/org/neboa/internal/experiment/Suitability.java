package org.neboa.internal.experiment;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.neboa.api.BlanksException;
import org.neboa.api.CellException;
import org.neboa.api.Family;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.datasets.internal.tables.TableText;
import org.neboa.internal.config.Families;
import org.neboa.internal.fitting.TrainingRows;
import org.neboa.internal.scoring.ComparableScores;

/** Checks that each model can take a table, and that their figures will be on one scale. */
record Suitability(String data, TableText text, List<ModelPlan> models) {
  /**
   * The table as all the models will read it: if one reads a numeric column as real, they all must.
   */
  Table commonReading(Consumer<String> notes) {
    Table rows = text.table();
    long own = ComparableScores.realColumns(rows);
    boolean real =
        models.stream()
            .flatMap(model -> realColumns(model, rows).stream())
            .anyMatch(count -> count > own);
    Table common = real ? ComparableScores.withNumbersAsReals(rows) : rows;
    if (real) {
      notes.accept("Some models give only densities, so all read every numeric column as real.");
    }
    for (ModelPlan model : models) {
      if (!realColumns(model, common).equals(Set.of(ComparableScores.realColumns(common)))) {
        String problem =
            "%s gives probabilities on %s where others give densities, so they cannot be ranked;"
                + " list the data again under another name";
        throw model.origin().fault(problem.formatted(model.name(), data));
      }
    }
    return common;
  }

  static void requireBlanksAllowed(
      ModelPlan model, String data, DataSet.Part part, List<Family> installed) {
    Family family = model.family();
    boolean inFit =
        part.train().hasBlanks() || part.validation().filter(Table::hasBlanks).isPresent();
    for (BlanksException.Task task :
        List.of(BlanksException.Task.FIT, BlanksException.Task.SCORE)) {
      boolean needed = task == BlanksException.Task.FIT ? inFit : part.test().hasBlanks();
      if (needed && !family.withAnyBlanks().contains(task)) {
        String problem =
            "%s has blank cells, which %s cannot take. ".formatted(data, family.name());
        throw model.origin().fault(problem + Families.takingBlanks(installed, task));
      }
    }
  }

  /** How many columns the model reads as real, at each point of its grid. */
  private Set<Long> realColumns(ModelPlan model, Table rows) {
    Set<Long> counts = new HashSet<>();
    for (Settings searched : model.grid()) {
      counts.add(
          ComparableScores.realColumns(model.origin().checked(() -> read(model, searched, rows))));
    }
    return counts;
  }

  private Table read(ModelPlan model, Settings searched, Table rows) {
    try {
      return TrainingRows.readBy(model.family(), rows, model.with(searched));
    } catch (CellException fault) {
      throw text.locate(fault).at(data);
    }
  }
}
