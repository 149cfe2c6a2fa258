package org.neboa.api.internal.families;

import org.neboa.api.Snapshot;
import org.neboa.api.Table;

/** A family that works out bounds and rules from its rows, which a sample may get wrong. */
public interface NeedsExtremeRows {
  /** The few rows of a part that a sample must have, if the model's findings are to hold for it. */
  int[] extremeRows(Snapshot model, Table part);
}
