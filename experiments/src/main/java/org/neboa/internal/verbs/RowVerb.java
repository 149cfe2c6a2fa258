package org.neboa.internal.verbs;

import org.neboa.api.Table;

/** A verb that gives one row of results for each row of a batch. */
public interface RowVerb {
  /** How its rows are to be read. */
  default Input input() {
    return Input.STRICT;
  }

  /**
   * About how many columns its results have. A caller gives it fewer rows at once if they are many.
   */
  default int resultsPerRow() {
    return 1;
  }

  Results answer(ModelContext model, Table rows);
}
