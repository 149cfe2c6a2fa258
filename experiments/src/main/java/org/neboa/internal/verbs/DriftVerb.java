package org.neboa.internal.verbs;

import org.neboa.api.Table;
import org.neboa.api.internal.binding.Binding;
import org.neboa.domain.internal.monitoring.DriftCounts;

/**
 * Tests whether a batch is like the training rows. Its rows may hold {@link Input#ANY_NUMBERS}.
 *
 * @param level a p-value under this counts as drift
 */
public record DriftVerb(double level) {
  public static final double USUAL_LEVEL = 0.05;

  public DriftVerb {
    ModelContext.requireShare(level, "the level");
  }

  public static DriftCounts compare(ModelContext model, Table rows) {
    Binding bound = Binding.of(model.schema(), rows);
    return model.run(scorer -> DriftCounts.of(model.baseline(), scorer, bound));
  }
}
