package org.neboa.domain.internal.codecs;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.neboa.api.InputException;
import org.neboa.api.Snapshot;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Shape;
import org.neboa.domain.internal.math.Lazy;
import org.neboa.domain.internal.rows.Refuse;

/** Several lists of numbers in one saved array, each after its length. They may be empty. */
public final class Packed {
  private Packed() {}

  /** The array of what is written. */
  public static Array of(Consumer<Writer> write) {
    Writer out = new Writer();
    write.accept(out);
    return Array.vector(out.numbers.build().toArray());
  }

  /** What a large array holds, read when it is first needed, since most questions need few. */
  public static <T> Lazy<T> later(Snapshot snapshot, String array, Function<Reader, T> read) {
    Refuse.when(!snapshot.arrays().has(array), "the array '" + array + "' is missing");
    return new Lazy<>(
        () -> {
          try {
            return read.apply(new Reader(snapshot, array));
          } catch (IndexOutOfBoundsException mismatch) {
            throw new InputException(
                "the model is damaged: its array '" + array + "' does not fit its columns",
                mismatch);
          }
        });
  }

  /** Writes the lists in turn. */
  public static final class Writer {
    private final DoubleStream.Builder numbers = DoubleStream.builder();

    public Writer add(double... list) {
      numbers.add(list.length);
      Arrays.stream(list).forEach(numbers);
      return this;
    }

    public Writer add(int[] list) {
      return add(Arrays.stream(list).asDoubleStream().toArray());
    }
  }

  /** Reads them back in the same order. */
  public static final class Reader {
    private final Array numbers;
    private int at;

    public Reader(Snapshot snapshot, String array) {
      this(snapshot.array(array, Shape.of(snapshot.length(array))));
    }

    public Reader(Array array) {
      this.numbers = array;
    }

    /** The next list. If the array is too short for it, this throws IndexOutOfBoundsException. */
    public double[] next() {
      int first = pass();
      double[] list = new double[at - first];
      for (int i = 0; i < list.length; i++) {
        list[i] = numbers.get(first + i);
      }
      return list;
    }

    /** The same, for a list that must have this length. */
    public double[] next(int length) {
      require(numbers.get(at) == length);
      return next();
    }

    /** The next list, which must be of whole numbers from 0 and below a bound. */
    public int[] nextIndices(int bound) {
      int first = pass();
      int[] indices = new int[at - first];
      for (int i = 0; i < indices.length; i++) {
        indices[i] = Objects.checkIndex((int) numbers.get(first + i), bound);
      }
      return indices;
    }

    /** As many things as the next number says. */
    public <T> List<T> nextList(Supplier<T> read) {
      return Stream.generate(read).limit(Math.max(0, (int) nextNumber())).toList();
    }

    /** Throws the same if what was read does not pass a check. */
    public void require(boolean passes) {
      Objects.checkIndex(0, passes ? 1 : 0);
    }

    public double nextNumber() {
      return next(1)[0];
    }

    /** Moves past the next list, and gives the index of its first number. */
    private int pass() {
      int length = (int) numbers.get(at++);
      at = Objects.checkFromIndexSize(at, length, numbers.shape().size()) + length;
      return at - length;
    }
  }
}
