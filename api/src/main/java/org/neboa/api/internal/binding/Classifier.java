package org.neboa.api.internal.binding;

import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.neboa.api.Model;
import org.neboa.api.Scores;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;

/** A model of rows and their class, which classifies by Bayes' rule. */
public interface Classifier extends Model {
  /** The array in which a model of all the columns together notes the index of its label. */
  String LABEL = "label";

  /** The index of a model's label, if it was fitted with one: for each class, or all together. */
  static OptionalInt labelOf(Model model) {
    if (model instanceof Classifier own) {
      return OptionalInt.of(own.labelColumn());
    }
    Named<Array> arrays = model.snapshot().arrays();
    double index =
        arrays.has(LABEL) && arrays.get(LABEL).shape().size() == 1 ? arrays.get(LABEL).get(0) : -1;
    return IntStream.range(0, model.schema().width())
        .filter(i -> i == index && model.schema().columns().get(i).hasStates())
        .findFirst();
  }

  /** The index of the label in the schema. */
  int labelColumn();

  /** For each class, the rows' scores if they had that class. They may lack the label column. */
  List<Scores> scoreClasses(Table rows, Engine engine);
}
