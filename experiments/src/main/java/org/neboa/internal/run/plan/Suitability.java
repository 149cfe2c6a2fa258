package org.neboa.internal.run.plan;

import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.neboa.api.BlanksException;
import org.neboa.api.CellException;
import org.neboa.api.Table;
import org.neboa.datasets.internal.tables.TableText;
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

  static void requireNoStrayBlanks(ModelPlan model, String data, DataSet.Part part) {
    Set<BlanksException.Task> able = model.family().withAnyBlanks();
    boolean inFit =
        part.train().hasBlanks() || part.validation().filter(Table::hasBlanks).isPresent();
    if ((inFit && !able.contains(BlanksException.Task.FIT))
        || (part.test().hasBlanks() && !able.contains(BlanksException.Task.SCORE))) {
      throw model
          .origin()
          .fault(
              data
                  + " has blank cells, which "
                  + model.family().name()
                  + " cannot take; deep-nade can");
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
