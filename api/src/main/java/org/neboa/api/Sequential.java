package org.neboa.api;

import java.util.OptionalInt;
import org.neboa.api.tensor.Engine;

/**
 * A model of sequences: the rows that share a key follow one another, in their table's order. Each
 * answer about a row is given the earlier rows of its sequence, so a sequence's log-density is the
 * sum of its rows' scores. A sample is of whole sequences, of which only the last may be cut.
 */
public interface Sequential extends Imputer {
  /**
   * The rows, each with what it needs of the earlier ones, so that any can be asked about alone.
   */
  Table withPasts(Table rows, Engine engine);

  /**
   * Draws what follows each of some sequences, under its own key.
   *
   * @param rows how many for each; if empty, each goes on until the model ends it
   */
  Table continued(Table sequences, OptionalInt rows, long seed, Engine engine);
}
