package org.neboa.api.network;

import java.util.List;
import java.util.OptionalDouble;
import org.neboa.api.Model;

/** A model with a directed graph over its variables, as a Bayesian network has. */
public interface Directed extends Model {
  /**
   * An arc between two variables, by their names.
   *
   * @param strength the share of bootstrap samples whose learned graph links the two, in either
   *     direction; empty if the fit had no {@code bootstrap}
   */
  record Arc(String parent, String child, OptionalDouble strength) {}

  List<Arc> arcs();
}
