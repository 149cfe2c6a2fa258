package org.neboa.api;

import java.util.List;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;

/** A model as plain data: all that is saved of it. */
public record Snapshot(
    String family, Settings settings, Schema schema, Named<Array> arrays, List<Snapshot> children) {
  public Snapshot {
    children = List.copyOf(children);
  }

  public Snapshot(String family, Settings settings, Schema schema, Named<Array> arrays) {
    this(family, settings, schema, arrays, List.of());
  }

  public Snapshot withArrays(Named<Array> others) {
    return new Snapshot(family, settings, schema, others, children);
  }

  /**
   * The length of an array's first axis. For a missing or scalar array it is 1, so that {@link
   * #array} can report the problem.
   */
  public int length(String name) {
    Shape shape = arrays.has(name) ? arrays.get(name).shape() : Shape.SCALAR;
    return shape.rank() > 0 ? shape.extent(0) : 1;
  }

  /**
   * An array that a family needs.
   *
   * @throws InputException if it is missing, has another shape or is not finite
   */
  public Array array(String name, Shape shape) {
    if (!arrays.has(name)) {
      throw new InputException("the array '" + name + "' is missing");
    }
    Array array = arrays.get(name);
    if (!array.shape().equals(shape)) {
      throw new InputException(
          "the array '" + name + "' has the shape " + array.shape() + " in place of " + shape);
    }
    if (!array.isFinite()) {
      throw new InputException("the array '" + name + "' holds a value that is not finite");
    }
    return array;
  }
}
