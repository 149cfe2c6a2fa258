package org.neboa.domain.internal.families.privatenet;

import java.util.Optional;
import org.neboa.api.Column;
import org.neboa.domain.internal.privacy.Cut;

/**
 * Finds a column's values by paid measurements: some that it needs, and then more while they are
 * worth it.
 */
interface ColumnSearch {
  /** A count stands out from the noise at so many deviations. */
  double SIGNIFICANT = 3;

  /** A column as the model has it, and as the curator is to read it. */
  record Found(Column column, Bins bins, Cut.Variable variable) {}

  /** What a further measurement would cost, or 0 if none is wanted. */
  double wanted();

  void refine();

  /** Empty if no value stood out from the noise. A number gets about so many bins. */
  Optional<Found> found(int bins);
}
