package org.neboa.api.internal.binding;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.neboa.api.BlanksException;
import org.neboa.api.Column;
import org.neboa.api.Family;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;

/** What holds for every conditional model: it must be told its inputs, and draws none of them. */
public final class Inputs {
  private Inputs() {}

  /** An order of the columns, with the inputs moved to its front. */
  public static int[] first(Schema schema, int[] order) {
    return IntStream.concat(Arrays.stream(schema.inputs()), Arrays.stream(order))
        .distinct()
        .toArray();
  }

  /** The columns that are no inputs. */
  public static int[] outputs(Schema schema) {
    int[] inputs = schema.inputs();
    return IntStream.range(0, schema.width())
        .filter(i -> Arrays.binarySearch(inputs, i) < 0)
        .toArray();
  }

  /** The columns that rows to draw for must have. */
  public static Schema of(Schema model) {
    if (model.inputs().length == 0) {
      throw new InputException(
          "this model has no inputs to draw for; 'impute' fills blanks, and --given sets a cell");
    }
    return model.withColumns(Arrays.stream(model.inputs()).mapToObj(model.columns()::get).toList());
  }

  /** Rows that hold a model's inputs, under all its columns, of which the others are blank. */
  public static Table alone(Table given, Schema model) {
    Schema own = of(model);
    boolean isWhole = given.width() == model.width() && !given.schema().named();
    Table inputs =
        Binding.of(own, isWhole ? given.selectColumns(model.inputs()) : given).requireValid().all();
    int[] sources = Matching.byName(model.names(), own.names());
    // A column keeps any labels that the model has not seen.
    List<Column> columns = new ArrayList<>(model.columns());
    for (int i = 0; i < sources.length; i++) {
      if (sources[i] >= 0) {
        columns.set(i, inputs.schema().columns().get(sources[i]));
      }
    }
    Table.Cells cells = (row, i) -> sources[i] < 0 ? Double.NaN : inputs.get(row, sources[i]);
    return Tables.map(inputs, model.withColumns(columns), cells);
  }

  /** Refuses inputs or sequences for a family that would pass over them. */
  public static void requireTaken(Family family, Schema schema) {
    if (schema.isSequential() && !family.takesSequences()) {
      throw new InputException(
          family.name() + " takes no sequences; table, forest, hmm and rnn-nade do");
    }
    if (schema.isSequential() && !schema.layout().inputs().isEmpty()) {
      throw new InputException("a fit takes inputs or a sequence, but not both");
    }
    if (!schema.layout().inputs().isEmpty() && !family.takesInputs()) {
      throw new InputException(
          family.name()
              + " takes no inputs; table, forest, rbm, markov-net and the autoregressive families do");
    }
  }

  /** Refuses to rank a model that takes more as given than the others do, or less. */
  public static void requireComparable(Schema model, Schema rows) {
    if (model.isSequential() != rows.isSequential()
        || !Set.copyOf(model.layout().inputs()).equals(Set.copyOf(rows.layout().inputs()))) {
      throw new InputException(
          "its scores take other columns as given than the rest's do, so they cannot be ranked");
    }
  }

  /** Refuses a question that needs the inputs' own distribution. */
  public static void refuseSample(Schema schema) {
    List<String> inputs = schema.layout().inputs();
    if (!inputs.isEmpty()) {
      throw new InputException(
          "this model is conditional on %s, so it draws only for given rows, as in 'sample --data'"
              .formatted(Messages.listed(inputs)));
    }
  }

  /** For rows that are aligned to the model. */
  public static boolean areKnown(Table rows) {
    return Arrays.stream(rows.schema().inputs())
        .allMatch(i -> rows.known(i).count() == rows.rows());
  }

  public static void requireKnown(Table rows, BlanksException.Task task) {
    if (!areKnown(rows)) {
      BlanksException.refuseAny(
          rows.selectColumns(rows.schema().inputs()), task, "a conditional model needs its inputs");
    }
  }
}
