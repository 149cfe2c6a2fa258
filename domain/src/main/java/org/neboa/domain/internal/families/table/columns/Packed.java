package org.neboa.domain.internal.families.table.columns;

import java.util.Arrays;
import java.util.Objects;
import java.util.stream.DoubleStream;
import org.neboa.api.Snapshot;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Shape;

/** Several lists of numbers in one saved array, each after its length. They may be empty. */
public final class Packed {
  private Packed() {}

  /** Writes the lists in turn. */
  public static final class Writer {
    private final DoubleStream.Builder numbers = DoubleStream.builder();

    public Writer add(double... list) {
      numbers.add(list.length);
      Arrays.stream(list).forEach(numbers);
      return this;
    }

    public Array toArray() {
      return Array.vector(numbers.build().toArray());
    }
  }

  /** Reads them back in the same order. */
  public static final class Reader {
    private final double[] numbers;
    private int at;

    public Reader(Snapshot snapshot, String array) {
      this.numbers = snapshot.array(array, Shape.of(snapshot.length(array))).toDoubles();
    }

    /** The next list. If the array is too short for it, this throws IndexOutOfBoundsException. */
    public double[] next() {
      int length = (int) numbers[at++];
      at = Objects.checkFromIndexSize(at, length, numbers.length) + length;
      return Arrays.copyOfRange(numbers, at - length, at);
    }

    /** The same, for a list that must have this length. */
    public double[] next(int length) {
      if (numbers[at] != length) {
        throw new IndexOutOfBoundsException("a list should have " + length + " numbers");
      }
      return next();
    }

    public double nextNumber() {
      return next(1)[0];
    }
  }
}
