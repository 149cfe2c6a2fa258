package org.neboa.api;

import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;

/** A model that can tell which cells of a row it did not expect. */
public interface Explainer extends Model {
  /**
   * For each cell, in the schema's column order, by how many nats it is less likely than the value
   * that the model most expected there; 0 for a blank. The figure has no unit, so columns compare.
   * A model with one order conditions on the earlier cells, and any other on all the others.
   */
  Array surprises(Table rows, Engine engine);
}
