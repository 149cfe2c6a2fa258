package org.neboa.internal.experiment;

import java.util.List;
import java.util.OptionalInt;
import org.neboa.domain.internal.evaluation.CrossValidation;

/** One item of {@code data}, read and split. Its {@code method} tells the report how. */
record DataSet(
    String name,
    CrossValidation parts,
    OptionalInt imageWidth,
    List<String> method,
    List<ModelPlan> models) {
  int folds() {
    return parts.folds().size();
  }

  CrossValidation.Fold firstFold() {
    return parts.folds().get(0);
  }
}
