package org.neboa.api;

import org.neboa.api.tensor.Engine;

/**
 * A model that fills blank cells given the known ones, which it leaves as they are. Both methods
 * throw {@link BlanksException} if it cannot condition on a row's known cells.
 */
public interface Imputer extends Model {
  /** Fills each row's blanks with one draw from their joint distribution. */
  Table draw(Table rows, long seed, Engine engine);

  /** Fills each blank with its own most likely value, which some models find by drawing. */
  Table guess(Table rows, long seed, Engine engine);

  /**
   * Whether it can condition on these rows' known cells. A model that does not say so itself fills
   * them to find out.
   */
  default boolean canFill(Table rows, Engine engine) {
    return BlanksException.accepts(() -> draw(rows, 0, engine));
  }

  /**
   * For a conditional model, a sample for each row, in which nothing but the inputs is known.
   * Unlike a fill, it has blanks wherever the model's samples would.
   */
  default Table sampleFor(Table rows, long seed, Engine engine) {
    return draw(rows, seed, engine);
  }

  @Override
  default Table sample(int count, long seed, Engine engine) {
    return draw(Table.blank(schema(), count), seed, engine);
  }
}
