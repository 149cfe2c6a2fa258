package org.neboa.api;

import java.util.List;
import org.neboa.api.tensor.Engine;

/**
 * A model that knows any cell's distribution given any others. Predictions, probabilities and
 * conditional rows all follow from that. For a model that lacks it, they are worked out from its
 * scores and its fills.
 */
public interface Conditioner extends Model {
  /**
   * For each row, one column's distribution given the row's other known cells. It depends on that
   * row and the seed alone.
   *
   * @param column an index in the model's schema. The rows' own cells in it are ignored
   */
  List<CellDistribution> conditionals(Table rows, int column, long seed, Engine engine);
}
