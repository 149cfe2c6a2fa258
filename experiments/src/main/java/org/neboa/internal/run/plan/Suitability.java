package org.neboa.internal.run.plan;

import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.neboa.api.BlanksException;
import org.neboa.api.CellException;
import org.neboa.api.Family;
import org.neboa.api.Table;
import org.neboa.datasets.internal.tables.TableText;
import org.neboa.internal.installed.Families;
import org.neboa.internal.scoring.ComparableScores;

/** Checks that each model can take a table, and that their figures will be on one scale. */
record Suitability(String data, TableText text, List<ModelPlan> models) {
  /** If one model reads a numeric column as real, they all must. */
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
        throw model
            .origin()
            .fault(
                model.name()
                    + " gives probabilities on "
                    + data
                    + " where others give densities, so they cannot be ranked; list the data again under another name");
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
        throw model
            .origin()
            .fault(
                "%s has blank cells, which %s cannot take. %s"
                    .formatted(data, family.name(), Families.takingBlanks(installed, task)));
      }
    }
  }

  private Set<Long> realColumns(ModelPlan model, Table rows) {
    return model
        .origin()
        .checked(
            () -> {
              try {
                return model.grid().stream()
                    .map(
                        searched ->
                            ComparableScores.realColumns(
                                model.family().reads(rows, model.with(searched))))
                    .collect(Collectors.toSet());
              } catch (CellException fault) {
                throw text.locate(fault).at(data);
              }
            });
  }
}
