package org.neboa.api.internal.families;

import java.util.function.UnaryOperator;
import org.neboa.api.FitContext;
import org.neboa.api.Model;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;

/**
 * A family whose fit needs nothing of most rows but sums over them. The rows can then lie in parts,
 * on machines that each add up their own.
 */
public interface FitsBySums {
  /** The fit under settings that are already validated. */
  Fit bySums(Settings settings);

  /** Both sides of such a fit. A question and its sums are arrays that only the family reads. */
  interface Fit {
    /** One part's terms. Every part gives float64 arrays of the same names and shapes. */
    Named<Array> sums(Named<Array> question, Table part, Engine engine);

    /**
     * The model of all the rows. It is what one machine fits to a large table, up to rounding, if
     * {@code sample} is that table's {@link Table#spread}.
     *
     * @param total answers a question with the sum of every part's {@link #sums}
     */
    Model fit(Table sample, long rows, UnaryOperator<Named<Array>> total, FitContext context);
  }
}
