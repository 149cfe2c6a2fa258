package org.neboa.api.tensor;

import static org.neboa.api.tensor.DType.FLOAT32;
import static org.neboa.api.tensor.DType.FLOAT64;
import static org.neboa.api.tensor.DType.INT64;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Immutable numbers on the heap, in row-major order: what goes into a step and what comes out. */
public final class Array {
  private final DType type;
  private final Shape shape;
  private final Object values;

  private Array(DType type, Shape shape, Object values, int length) {
    if (length != shape.size()) {
      throw new IllegalArgumentException(length + " values do not fill the shape " + shape);
    }
    this.type = type;
    this.shape = shape;
    this.values = values;
  }

  public static Array of(Shape shape, float[] values) {
    return new Array(FLOAT32, shape, values.clone(), values.length);
  }

  public static Array of(Shape shape, double[] values) {
    return new Array(FLOAT64, shape, values.clone(), values.length);
  }

  public static Array of(Shape shape, long[] values) {
    return new Array(INT64, shape, values.clone(), values.length);
  }

  public static Array vector(double... values) {
    return of(Shape.of(values.length), values);
  }

  public static Array indices(int... values) {
    return of(Shape.of(values.length), Arrays.stream(values).asLongStream().toArray());
  }

  public static Array scalar(DType type, double value) {
    return of(Shape.SCALAR, new double[] {value}).cast(type);
  }

  public static Array zeros(DType type, Shape shape) {
    int size = shape.size();
    return switch (type) {
      case FLOAT32 -> new Array(type, shape, new float[size], size);
      case FLOAT64 -> new Array(type, shape, new double[size], size);
      case INT64 -> new Array(type, shape, new long[size], size);
    };
  }

  /** Fills an array in place, which saves copying a large one. Unset values are 0. */
  public static final class Builder {
    private @Nullable Array array;

    public Builder(DType type, Shape shape) {
      this.array = zeros(type, shape);
    }

    /** Sets the element at a row-major index. */
    public void set(int index, double value) {
      Object values = Objects.requireNonNull(array, "it is built already").values;
      if (values instanceof float[] floats) {
        floats[index] = (float) value;
      } else if (values instanceof double[] doubles) {
        doubles[index] = value;
      } else {
        ((long[]) values)[index] = (long) value;
      }
    }

    /** Ends the builder's use. */
    public Array build() {
      Array built = Objects.requireNonNull(array, "it is built already");
      array = null;
      return built;
    }
  }

  /** Reads the values at the buffer's position, in its byte order, without moving it. */
  public static Array read(DType type, Shape shape, ByteBuffer bytes) {
    Array array = zeros(type, shape);
    switch (type) {
      case FLOAT32 -> bytes.asFloatBuffer().get((float[]) array.values);
      case FLOAT64 -> bytes.asDoubleBuffer().get((double[]) array.values);
      case INT64 -> bytes.asLongBuffer().get((long[]) array.values);
    }
    return array;
  }

  /** Writes the values at the buffer's position, in its byte order, without moving it. */
  public void write(ByteBuffer bytes) {
    switch (type) {
      case FLOAT32 -> bytes.asFloatBuffer().put((float[]) values);
      case FLOAT64 -> bytes.asDoubleBuffer().put((double[]) values);
      case INT64 -> bytes.asLongBuffer().put((long[]) values);
    }
  }

  public DType type() {
    return type;
  }

  public Shape shape() {
    return shape;
  }

  /** The element at a row-major index. */
  public double get(int index) {
    return switch (type) {
      case FLOAT32 -> ((float[]) values)[index];
      case FLOAT64 -> ((double[]) values)[index];
      case INT64 -> (double) ((long[]) values)[index];
    };
  }

  public double[] toDoubles() {
    if (values instanceof double[] doubles) {
      return doubles.clone();
    }
    double[] copy = new double[shape.size()];
    for (int i = 0; i < copy.length; i++) {
      copy[i] = get(i);
    }
    return copy;
  }

  public float[] toFloats() {
    if (values instanceof float[] floats) {
      return floats.clone();
    }
    float[] copy = new float[shape.size()];
    for (int i = 0; i < copy.length; i++) {
      copy[i] = (float) get(i);
    }
    return copy;
  }

  public long[] toLongs() {
    return values instanceof long[] longs
        ? longs.clone()
        : Arrays.stream(toDoubles()).mapToLong(value -> (long) value).toArray();
  }

  public Array cast(DType target) {
    if (target == type) {
      return this;
    }
    return switch (target) {
      case FLOAT32 -> new Array(target, shape, toFloats(), shape.size());
      case FLOAT64 -> new Array(target, shape, toDoubles(), shape.size());
      case INT64 -> new Array(target, shape, toLongs(), shape.size());
    };
  }

  public Array reshape(Shape target) {
    return new Array(type, target, values, shape.size());
  }

  public boolean isFinite() {
    for (int i = 0; i < shape.size(); i++) {
      if (!Double.isFinite(get(i))) {
        return false;
      }
    }
    return true;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Array array
        && shape.equals(array.shape)
        && Objects.deepEquals(values, array.values);
  }

  @Override
  public int hashCode() {
    // Java's hash of small whole doubles has only twelve bits that vary, and such rows are keys.
    long hash = shape.hashCode();
    for (int i = 0; i < shape.size(); i++) {
      hash = Long.rotateLeft(hash ^ Double.doubleToLongBits(get(i)), 23) * 0x9E3779B97F4A7C15L;
    }
    return Long.hashCode(hash);
  }

  @Override
  public String toString() {
    return type + " " + shape;
  }
}
