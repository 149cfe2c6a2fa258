package org.neboa.domain.internal.conditioning;

import org.neboa.api.Imputer;
import org.neboa.api.Table;
import org.neboa.api.tensor.Engine;

/** A model that scores and fills rows with any pattern of blanks. */
public interface TakesAnyBlanks extends Imputer {
  @Override
  default boolean canScore(Table rows, Engine engine) {
    return true;
  }

  @Override
  default boolean canFill(Table rows, Engine engine) {
    return true;
  }
}
