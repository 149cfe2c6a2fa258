package org.neboa.api.internal.families;

import java.util.Set;
import org.neboa.api.BlanksException.Task;
import org.neboa.api.Family;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.ColumnTypes;

/** The kinds of rows that several families take. */
public interface Takes {
  /** Rows with any blanks, to fit, score and fill. */
  interface AnyBlanks extends Family {
    @Override
    default Set<Task> withAnyBlanks() {
      return Set.of(Task.values());
    }
  }

  /** Complete rows to fit, and rows with any blanks to score and fill. */
  interface BlanksOnceFitted extends Family {
    @Override
    default Set<Task> withAnyBlanks() {
      return Set.of(Task.SCORE, Task.FILL);
    }
  }

  /** Binary and categorical columns. */
  interface States extends Family {
    @Override
    default Table reads(Table rows, Settings settings) {
      return ColumnTypes.asStates(rows, name());
    }
  }

  /** Numbers, all as reals. */
  interface Reals extends Family {
    @Override
    default Table reads(Table rows, Settings settings) {
      return ColumnTypes.asReals(rows, name());
    }
  }
}
