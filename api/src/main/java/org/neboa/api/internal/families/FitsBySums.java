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
 * on machines that each add up their own. One machine's fit is the case of one part.
 *
 * <p>The settings are already validated. A question and its sums are arrays that only the family
 * reads.
 */
public interface FitsBySums {
  /**
   * What a fit has of the rows: the whole table's {@link Table#spread}, and a function that answers
   * a question with the sum of every part's {@link #sums}.
   */
  record Parts(Table sample, long rows, UnaryOperator<Named<Array>> total) {}

  /** One part's terms. Every part gives float64 arrays of the same names and shapes. */
  Named<Array> sums(Settings settings, Named<Array> question, Table part, Engine engine);

  /** The model of all the rows. It is what one machine fits to a large table, up to rounding. */
  Model fitBySums(Settings settings, Parts parts, FitContext context);
}
