package org.neboa.domain.internal.training;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.neboa.api.tensor.Array;

/** One loss for each epoch so far, in a form that checkpoints keep. */
public record LossHistory(List<Double> losses) {
  public static final LossHistory NONE = new LossHistory(List.of());

  public static LossHistory of(Array saved) {
    return new LossHistory(Arrays.stream(saved.toDoubles()).boxed().toList());
  }

  public LossHistory then(double loss) {
    return new LossHistory(Stream.concat(losses.stream(), Stream.of(loss)).toList());
  }

  public Array toArray() {
    return Array.vector(losses.stream().mapToDouble(loss -> loss).toArray());
  }
}
