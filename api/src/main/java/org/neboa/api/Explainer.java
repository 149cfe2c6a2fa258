package org.neboa.api;

import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;

/** A model that can tell which cells of a row it did not expect. */
public interface Explainer extends Model {
  /**
   * For each cell, in the schema's column order, by how many nats it is less likely than the value
   * that the model most expected there; 0 for a blank. It does not depend on a column's units, so
   * columns can be compared. A model with a fixed order conditions on the earlier cells; any other
   * model conditions on all the other cells.
   */
  Array surprises(Table rows, Engine engine);
}
