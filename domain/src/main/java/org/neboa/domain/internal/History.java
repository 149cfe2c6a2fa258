package org.neboa.domain.internal;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.neboa.api.tensor.Array;

/** One loss for each epoch so far, in a form that checkpoints keep. */
public record History(List<Double> losses) {
  public static final History NONE = new History(List.of());

  public static History of(Array saved) {
    return new History(Arrays.stream(saved.toDoubles()).boxed().toList());
  }

  public History then(double loss) {
    return new History(Stream.concat(losses.stream(), Stream.of(loss)).toList());
  }

  public Array toArray() {
    return Array.vector(losses.stream().mapToDouble(loss -> loss).toArray());
  }
}
