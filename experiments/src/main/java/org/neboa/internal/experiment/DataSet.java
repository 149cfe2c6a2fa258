package org.neboa.internal.experiment;

import java.util.List;
import java.util.OptionalInt;
import org.neboa.api.Table;
import org.neboa.datasets.internal.io.Sha256;
import org.neboa.domain.internal.evaluation.CrossValidation;

/**
 * One item of {@code data}, read and split into training and held-out rows.
 *
 * @param method sentences for the report that say how it was prepared and split
 */
record DataSet(
    String name,
    CrossValidation parts,
    OptionalInt imageWidth,
    List<String> method,
    List<ModelPlan> models) {
  /** Text that changes whenever the columns or cells do. */
  static String identity(Table rows) {
    return rows.schema() + Sha256.of(rows);
  }

  int folds() {
    return parts.folds().size();
  }

  CrossValidation.Fold firstFold() {
    return parts.folds().get(0);
  }
}
