package org.neboa.api;

import java.util.List;
import org.neboa.api.tensor.Engine;

/** A model that is an equal mixture of members, such as one network under several orderings. */
public interface Ensemble extends Model {
  /** The mixture's scores, and the members' scores from which they were computed. */
  record Breakdown(Scores mixture, List<Scores> members) {}

  Breakdown scoreMembers(Table rows, Engine engine, Progress progress);

  @Override
  default Scores score(Table rows, Engine engine) {
    return scoreMembers(rows, engine, Progress.SILENT).mixture();
  }
}
