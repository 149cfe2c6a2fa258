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
  /**
   * How many rows and positions {@link #dots} takes at once, so that each load serves several
   * products.
   */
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
    Loops<float[]> loops = Linked.instance(Loops.class, "VectorLoops");
    boolean fusesInHardware = loops.lanes() >= 8 || "aarch64".equals(System.getProperty("os.arch"));
    return fusesInHardware ? Optional.of(loops) : Optional.empty();
  }

  /** Whether vectors are of 512 bits, which also brings 32 registers for them. */
  public static boolean hasWidestVectors() {
    return vectorised().filter(loops -> loops.lanes() >= 16).isPresent();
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

  /** {@link #add} on one tile, whose fixed length the compiler unrolls. */
  abstract void addTile(A x, int xAt, A y, int yAt, A sum, int at);

  /** {@code h = activation(a)}, at the same indices. An input of minus infinity gives about 0. */
  abstract void activate(Activation activation, A a, A h, int at, int length);

  /**
   * {@link #rowDots} for {@link #DOTS} consecutive rows of {@code h}, one after another from the
   * start of {@code out}.
   */
  abstract void dots(A v, int vAt, int stride, A h, int hAt, int length, A out);

  /**
   * The products of a row of {@code h} with {@link #DOTS} rows of {@code v}, each left as a vector
   * of partial sums.
   */
  abstract void rowDots(A v, int vAt, int stride, A h, int hAt, int length, A out, int at);

  /** The sum of one such vector. */
  abstract double total(A lanes, int at);

  /**
   * For each row r, with its tiles of {@code h} and {@code dh} and the number {@code g[at + r *
   * stride]}: {@code dh += g v} and {@code dv += g h}.
   */
  abstract void spread(A g, int at, int stride, int rows, A v, A dv, int vAt, A h, A dh);

  /**
   * On the tiles at an index: {@code da += dh activation'(h)}, {@code dh = 0}, {@code sum += da}.
   */
  abstract void settle(Activation activation, A h, A dh, A da, int at, A sum, int sumAt);

  /** {@link Kernel#ADAM} on a range of any length. Results may be their operands. */
  abstract void adam(List<A> operands, List<A> results, int from, int to);
}
