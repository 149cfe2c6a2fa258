package org.neboa.internal.verbs;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import org.neboa.api.Column;
import org.neboa.api.Model;
import org.neboa.api.Schema;
import org.neboa.api.internal.binding.Binding;
import org.neboa.datasets.internal.tables.TableReader;

/**
 * How a verb wants a model's columns read.
 *
 * @param anyCells whether a cell may be one that its column cannot hold, or that cannot be read
 * @param anyColumns whether the rows may lack some columns
 * @param ignored a column that the rows may lack, and whose cells may stop nothing
 */
public record Input(boolean anyCells, boolean anyColumns, OptionalInt ignored) {
  public static final Input STRICT = new Input(false, false, OptionalInt.empty());
  public static final Input ANY_CELLS = new Input(true, false, OptionalInt.empty());
  public static final Input ANYTHING = new Input(true, true, OptionalInt.empty());

  public TableReader reader(TableReader plain, Model model) {
    if (equals(STRICT)) {
      return plain.forModel(model);
    }
    Schema lenient = Binding.anyNumbers(model.schema());
    if (anyCells) {
      return (anyColumns ? plain.forAnyOf(lenient) : plain.forModel(lenient)).lenient();
    }
    List<Column> columns = new ArrayList<>(model.schema().columns());
    ignored.ifPresent(index -> columns.set(index, lenient.columns().get(index)));
    return plain.forModel(model.schema().withColumns(columns), ignored);
  }
}
