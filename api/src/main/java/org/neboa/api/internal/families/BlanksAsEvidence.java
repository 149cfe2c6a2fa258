package org.neboa.api.internal.families;

import java.util.Set;
import org.neboa.api.Model;

/** A model that learns something of a row from which of its cells are blank. */
public interface BlanksAsEvidence {
  /** The names of the columns in which a blank is evidence. */
  Set<String> tellingColumns();

  /** The same model, to which a blank in these columns is only a cell that nobody gave. */
  Model withUnknown(Set<String> columns);
}
