package org.neboa.nd4j.internal.kernels;

import java.util.List;
import java.util.Optional;

/**
 * The inner loops of the kernels, over one type of array. Lengths are multiples of {@link #lanes},
 * and a tile is {@link #tile} consecutive values.
 *
 * @param <A> {@code float[]} or {@code double[]}
 */
public abstract class Loops<A> {
  /** How many rows {@link #dots} takes at once, sharing each load of a weight. */
  static final int DOTS = 4;

  Loops() {}

  public static Loops<double[]> plain() {
    return new PlainLoops();
  }

  /** The Vector API's loops, if the JVM has the module and the processor fuses multiply-adds. */
  @SuppressWarnings("unchecked")
  public static Optional<Loops<float[]>> vectorised() {
    if (!vectorApiIsOn()) {
      return Optional.empty();
    }
    try {
      // By name, because that class is compiled apart and links only when the module is there.
      Class<?> type = Class.forName(Loops.class.getPackageName() + ".VectorLoops");
      Loops<float[]> loops = (Loops<float[]>) type.getDeclaredConstructor().newInstance();
      boolean fusesInHardware =
          loops.lanes() >= 8 || "aarch64".equals(System.getProperty("os.arch"));
      return fusesInHardware ? Optional.of(loops) : Optional.empty();
    } catch (ReflectiveOperationException broken) {
      throw new LinkageError("VectorLoops is missing from this build", broken);
    }
  }

  public static boolean vectorApiIsOn() {
    try {
      Class.forName("jdk.incubator.vector.FloatVector");
      return true;
    } catch (ClassNotFoundException off) {
      return false;
    }
  }

  abstract int lanes();

  abstract int tile();

  abstract A allocate(int length);

  abstract double get(A array, int at);

  abstract void set(A array, int at, double value);

  abstract void fill(A array, int from, int to, double value);

  /** {@code sum = x + y}. */
  abstract void add(A x, int xAt, A y, int yAt, A sum, int at, int length);

  /** {@code h = activation(a)}, at the same indices. An input of minus infinity gives about 0. */
  abstract void activate(Activation activation, A a, A h, int at, int length);

  /**
   * The products of one row of weights with {@link #DOTS} consecutive rows of {@code h}, into the
   * start of {@code out}, which has room for {@code DOTS * lanes()} values.
   */
  abstract void dots(A weights, int weightsAt, A h, int at, int length, A out);

  /**
   * For each row r, with its tiles of {@code h} and {@code dh} and the number {@code g[at + r *
   * stride]}: {@code dh += g v} and {@code dv += g h}.
   */
  abstract void spread(A g, int at, int stride, int rows, A v, A dv, A h, A dh);

  /**
   * On the tiles at an index: {@code da += dh activation'(h)}, {@code dh = 0}, {@code sum += da}.
   */
  abstract void settle(Activation activation, A h, A dh, A da, int at, A sum);

  /** {@link Kernel#ADAM} on a range of any length. Results may be their operands. */
  abstract void adam(List<A> operands, List<A> results, int from, int to);
}
