package org.neboa.domain.internal.frameworks.tabular;

import java.util.Optional;
import java.util.function.Supplier;
import org.neboa.api.Column;
import org.neboa.api.FitContext;
import org.neboa.api.InputException;
import org.neboa.api.Model;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.ColumnTypes;
import org.neboa.api.internal.families.NeedsExtremeRows;
import org.neboa.api.internal.families.Takes;
import org.neboa.api.internal.privacy.RareLabels;

/** A family that takes any columns and blanks, through a {@link TableCodec}. */
public interface TabularFamily extends Takes.AnyBlanks, NeedsExtremeRows {
  @Override
  default Table reads(Table rows, Settings settings) {
    return rows;
  }

  @Override
  default Optional<String> unsuitedTo(Table rows) {
    return Optional.of("it is for mixed columns, and these are many bits")
        .filter(reason -> ColumnTypes.isWideAndBinary(rows.schema()));
  }

  @Override
  default int mostLabels() {
    return Column.MAX_POOLED_LABELS;
  }

  @Override
  default boolean takesInputs() {
    return true;
  }

  @Override
  default boolean takesSequences() {
    return true;
  }

  /** The rest of a fit, once the columns are worked out. */
  Model fitEncoded(Settings settings, EncodedTable data, FitContext context);

  @Override
  default boolean keepsSpelling() {
    return true;
  }

  @Override
  default int[] extremeRows(Snapshot model, Table part) {
    return ExtremeRows.in(RareLabels.pooled(part, model.schema()), TableCodec.restore(model))
        .distinct()
        .toArray();
  }

  /** Restores a model, whose lists of numbers may be damaged. */
  default Model checked(Supplier<Model> restore) {
    try {
      return restore.get();
    } catch (IndexOutOfBoundsException mismatch) {
      throw new InputException(
          "the arrays of this " + name() + " model do not fit its columns", mismatch);
    }
  }
}
