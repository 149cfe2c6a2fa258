package org.neboa.api.internal.binding;

import java.util.List;
import org.neboa.api.Model;
import org.neboa.api.Scores;
import org.neboa.api.Table;
import org.neboa.api.tensor.Engine;

/** A model of rows and their class, which classifies by Bayes' rule. */
public interface Classifier extends Model {
  /** The index of the label in the schema. */
  int labelColumn();

  /** For each class, the rows' scores if they had that class. They may lack the label column. */
  List<Scores> scoreClasses(Table rows, Engine engine);
}
