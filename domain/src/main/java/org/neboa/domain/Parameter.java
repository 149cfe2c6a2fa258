package org.neboa.domain;

import static org.neboa.api.tensor.DType.FLOAT32;
import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.List;
import org.hipparchus.util.MathArrays;
import org.neboa.api.NeboaException;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Shape;
import org.neboa.domain.internal.math.Vectors;

/** One array that a family learns: its name, its shape and where training starts it. */
public record Parameter(String name, Shape shape, Start start) {
  /** An array whose name starts with this keeps the value that it starts with. */
  public static final String FIXED = "fixed_";

  /** Gives the starting values, in row-major order. */
  @FunctionalInterface
  public interface Start {
    double[] values(Table train, Randomness randomness);
  }

  public static Parameter zeros(String name, int... extents) {
    return filled(name, 0, extents);
  }

  public static Parameter filled(String name, double value, int... extents) {
    Shape shape = Shape.of(extents);
    return new Parameter(name, shape, (train, randomness) -> Vectors.filled(shape.size(), value));
  }

  /** Normal values around 0 with this standard deviation. */
  public static Parameter normal(String name, double scale, int... extents) {
    Shape shape = Shape.of(extents);
    Start start = (train, random) -> MathArrays.scale(scale, random.normals(shape.size()));
    return new Parameter(name, shape, start);
  }

  /** The logits of {@link Bernoulli#baseRates}. */
  public static Parameter baseRateLogits(String name, int columns) {
    return new Parameter(name, Shape.of(columns), (train, random) -> Bernoulli.baseLogits(train));
  }

  public static boolean isLearned(String name) {
    return !name.startsWith(FIXED);
  }

  /** The type that steps on these arrays work in. */
  public static DType precision(Named<Array> parameters, Engine engine) {
    return engine.precision(parameters.values().get(0).type());
  }

  static Named<Array> start(
      List<Parameter> parameters, Table train, Randomness randomness, DType type) {
    Named<Array> arrays = Named.none();
    for (Parameter parameter : parameters) {
      if (arrays.has(parameter.name)) {
        throw new NeboaException(
            "two of the family's parameters are named " + Messages.quoted(parameter.name));
      }
      double[] values = parameter.start.values(train, randomness.branch(parameter.name));
      arrays = arrays.with(parameter.name, Array.of(parameter.shape, values).cast(type));
    }
    return arrays;
  }

  /** The parameters' arrays in a snapshot, checked, and in the widest precision among them. */
  public static Named<Array> restore(List<Parameter> parameters, Snapshot snapshot) {
    Named<Array> arrays = Named.none();
    for (Parameter parameter : parameters) {
      arrays = arrays.with(parameter.name, snapshot.array(parameter.name, parameter.shape));
    }
    DType type =
        arrays.values().stream().allMatch(array -> array.type() == FLOAT32) ? FLOAT32 : FLOAT64;
    return arrays.map(array -> array.cast(type));
  }
}
