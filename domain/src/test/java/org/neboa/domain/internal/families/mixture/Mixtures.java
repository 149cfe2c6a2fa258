package org.neboa.domain.internal.families.mixture;

import org.neboa.api.Model;
import org.neboa.api.Schema;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;

/** Mixtures from given parameters, whose densities are known in closed form. */
public final class Mixtures {
  private Mixtures() {}

  public static Model of(Array weights, double... means) {
    int components = weights.shape().size();
    Shape shape = Shape.of(components, means.length / components);
    Named<Array> arrays = Named.of("means", Array.of(shape, means)).with("weights", weights);
    return new BernoulliMixture()
        .restore(
            new Snapshot(
                "bernoulli-mixture",
                Settings.of("components", components),
                Schema.binary(shape.extent(1)),
                arrays));
  }
}
