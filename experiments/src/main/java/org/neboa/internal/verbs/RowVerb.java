package org.neboa.internal.verbs;

import org.neboa.api.Table;

/** A verb that gives one row of results for each row of a batch. */
public interface RowVerb {
  /** How its rows are to be read. */
  default Input input() {
    return Input.STRICT;
  }

  /**
   * About how many columns its results have. If they are many, it gets fewer rows at once; if 0,
   * all.
   */
  default int resultsPerRow() {
    return 1;
  }

  Results answer(ModelContext model, Table rows);
}
