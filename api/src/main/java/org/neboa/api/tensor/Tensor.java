package org.neboa.api.tensor;

import static org.neboa.api.tensor.DType.FLOAT32;
import static org.neboa.api.tensor.DType.INT64;
import static org.neboa.api.tensor.Operations.floats;
import static org.neboa.api.tensor.Operations.primitive;
import static org.neboa.api.tensor.Operations.require;
import static org.neboa.api.tensor.Operations.requireIndexing;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A value inside a {@link Step}. It holds no numbers and needs no freeing: its methods check shapes
 * and record what a backend will compute. Elementwise methods broadcast as NumPy does, and a
 * negative axis counts from the last.
 */
public final class Tensor {
  private static final AtomicLong CREATED = new AtomicLong();

  private final long serial = CREATED.getAndIncrement();
  private final DType type;
  private final Shape shape;
  private final Origin origin;

  Tensor(DType type, Shape shape, Origin origin) {
    this.type = type;
    this.shape = shape;
    this.origin = origin;
  }

  public static Tensor constant(Array value) {
    return new Tensor(value.type(), value.shape(), new Origin.Constant(value));
  }

  public static Tensor filled(DType type, Shape shape, double value) {
    return constant(Array.scalar(type, value)).broadcastTo(shape);
  }

  /** Uniform draws in (0, 1). Each stream of a seed (two integers) is independent of the others. */
  public static Tensor uniform(Tensor seed, int stream, DType type, Shape shape) {
    require(seed.type == INT64 && seed.shape.equals(Shape.of(2)), "a seed is two integers", seed);
    require(type.isFloat(), "uniforms are floats", seed);
    return primitive(Op.UNIFORM, type, shape, List.of(seed), stream);
  }

  /** For each of a vector of indices, a row of {@code length} zeros with a 1 at that index. */
  public static Tensor oneHot(Tensor indices, int length, DType type) {
    Tensor places = constant(Array.indices(IntStream.range(0, length).toArray()).cast(type));
    return indices.cast(type).reshape(indices.extent(0), 1).equalTo(places);
  }

  public static Tensor concat(int axis, List<Tensor> parts) {
    Tensor first = parts.get(0);
    Shape across = first.shape.without(axis);
    for (Tensor part : parts) {
      require(part.shape.without(axis).equals(across), "cannot concatenate", first, part);
    }
    Shape joined = first.shape.with(axis, parts.stream().mapToInt(part -> part.extent(axis)).sum());
    return parts.size() == 1 ? first : floats(Op.CONCAT, joined, parts, joined.axis(axis));
  }

  /** The results of a kernel, or of its definition where the backend does not offer it. */
  public static List<Tensor> fused(
      Kernel kernel, List<Tensor> operands, UnaryOperator<List<Tensor>> definition) {
    // Aliases keep two arguments apart, for the adjoint, even when they are one tensor.
    List<Tensor> arguments = operands.stream().map(operand -> operand.alias(true)).toList();
    List<Tensor> defined = List.copyOf(definition.apply(arguments));
    List<Tensor> results = new ArrayList<>();
    for (Tensor each : defined) {
      Origin origin = new Origin.Fused(kernel, arguments, defined, results.size());
      results.add(new Tensor(each.type, each.shape, origin));
    }
    return List.copyOf(results);
  }

  /** Every tensor that the roots reach through {@code edges}, each after those it is made from. */
  public static List<Tensor> ancestry(
      Collection<Tensor> roots, Function<Tensor, List<Tensor>> edges) {
    Set<Tensor> reached = new HashSet<>();
    Deque<Tensor> pending = new ArrayDeque<>(roots);
    while (!pending.isEmpty()) {
      Tensor next = pending.pop();
      if (reached.add(next)) {
        pending.addAll(edges.apply(next));
      }
    }
    return reached.stream().sorted(Comparator.comparingLong(tensor -> tensor.serial)).toList();
  }

  public DType type() {
    return type;
  }

  public Shape shape() {
    return shape;
  }

  public int extent(int axis) {
    return shape.extent(axis);
  }

  public Origin origin() {
    return origin;
  }

  public Tensor exp() {
    return unary(Op.EXP);
  }

  public Tensor log() {
    return unary(Op.LOG);
  }

  public Tensor sqrt() {
    return unary(Op.SQRT);
  }

  public Tensor tanh() {
    return unary(Op.TANH);
  }

  public Tensor cos() {
    return unary(Op.COS);
  }

  public Tensor sigmoid() {
    return unary(Op.SIGMOID);
  }

  public Tensor softplus() {
    return unary(Op.SOFTPLUS);
  }

  /** The log of the gamma function, for positive numbers. */
  public Tensor logGamma() {
    return SpecialFunctions.logGamma(cast(DType.FLOAT64)).cast(type);
  }

  /** The error function. */
  public Tensor erf() {
    return SpecialFunctions.erf(cast(DType.FLOAT64)).cast(type);
  }

  public Tensor relu() {
    return maximum(scalar(0));
  }

  public Tensor negate() {
    return times(-1);
  }

  /** {@code 1 - this}. */
  public Tensor complement() {
    return scalar(1).minus(this);
  }

  public Tensor cast(DType target) {
    return target == type ? this : primitive(Op.CAST, target, shape, List.of(this));
  }

  /** The same value, which differentiation treats as a constant. */
  public Tensor stopGradient() {
    return alias(false);
  }

  public Tensor plus(Tensor other) {
    return binary(Op.ADD, other);
  }

  public Tensor plus(double value) {
    return plus(scalar(value));
  }

  public Tensor minus(Tensor other) {
    return binary(Op.SUBTRACT, other);
  }

  public Tensor times(Tensor other) {
    return binary(Op.MULTIPLY, other);
  }

  public Tensor times(double value) {
    return times(scalar(value));
  }

  public Tensor dividedBy(Tensor other) {
    return binary(Op.DIVIDE, other);
  }

  /** The greater of the two; at a tie the gradient goes to {@code other}. */
  public Tensor maximum(Tensor other) {
    return binary(Op.MAXIMUM, other);
  }

  /** The value, or the nearer end of a range that it lies outside. */
  public Tensor clamp(double low, double high) {
    return maximum(scalar(low)).negate().maximum(scalar(-high)).negate();
  }

  /** 1 where this is greater, else 0. */
  public Tensor greaterThan(Tensor other) {
    return binary(Op.GREATER, other);
  }

  /** 1 where the two are equal, else 0. */
  public Tensor equalTo(Tensor other) {
    return binary(Op.EQUAL, other);
  }

  /** {@code then} where this is not 0, else {@code otherwise}, even if the other is not finite. */
  public Tensor select(Tensor then, Tensor otherwise) {
    Shape common = shape.broadcast(then.shape).broadcast(otherwise.shape);
    List<Tensor> all = Stream.of(this, then, otherwise).map(x -> x.broadcastTo(common)).toList();
    return floats(Op.SELECT, common, all);
  }

  public Tensor matmul(Tensor other) {
    return matmul(other, false, false);
  }

  /** The product of two matrices, or of two stacks of matrices, each optionally transposed. */
  public Tensor matmul(Tensor other, boolean transposeThis, boolean transposeOther) {
    int rank = shape.rank();
    boolean fit =
        rank == other.shape.rank() && (rank == 2 || (rank == 3 && extent(0) == other.extent(0)));
    require(fit, "matmul takes two matrices or two stacks of them", this, other);
    int flipThis = transposeThis ? 1 : 0;
    int flipOther = transposeOther ? 1 : 0;
    require(
        extent(-1 - flipThis) == other.extent(-2 + flipOther), "inner extents differ", this, other);
    int[] product = shape.extents();
    product[rank - 2] = extent(-2 + flipThis);
    product[rank - 1] = other.extent(-1 - flipOther);
    return floats(Op.MATMUL, Shape.of(product), List.of(this, other), flipThis, flipOther);
  }

  public Tensor sum(int axis) {
    return floats(Op.SUM, shape.without(axis), List.of(this), shape.axis(axis));
  }

  /** The sum of all elements. */
  public Tensor sum() {
    return reshape(shape.size()).sum(0);
  }

  public Tensor mean(int axis) {
    return sum(axis).dividedBy(scalar(extent(axis)));
  }

  /** The mean of all elements. */
  public Tensor mean() {
    return reshape(shape.size()).mean(0);
  }

  /** {@code log sum exp}, without overflow. It removes the axis, as {@link #sum(int)} does. */
  public Tensor logSumExp(int axis) {
    double finite = type == FLOAT32 ? Float.MAX_VALUE : Double.MAX_VALUE;
    Tensor shift = max(axis).stopGradient().clamp(-finite, finite);
    return minus(shift.reshape(shape.with(axis, 1))).exp().sum(axis).log().plus(shift);
  }

  public Tensor logSoftmax(int axis) {
    return minus(logSumExp(axis).reshape(shape.with(axis, 1)));
  }

  public Tensor softmax(int axis) {
    return logSoftmax(axis).exp();
  }

  public Tensor max(int axis) {
    return floats(Op.MAX, shape.without(axis), List.of(this), shape.axis(axis));
  }

  public Tensor argmax(int axis) {
    require(type.isFloat(), "argmax takes floats", this);
    return primitive(Op.ARGMAX, INT64, shape.without(axis), List.of(this), shape.axis(axis));
  }

  /** The inclusive running sum, from the start of the axis or from its end. */
  public Tensor cumsum(int axis, boolean fromEnd) {
    return floats(Op.CUMSUM, shape, List.of(this), shape.axis(axis), fromEnd ? 1 : 0);
  }

  public Tensor reshape(int... extents) {
    return reshape(Shape.of(extents));
  }

  public Tensor reshape(Shape target) {
    require(target.size() == shape.size(), "cannot reshape to " + target, this);
    return target.equals(shape) ? this : primitive(Op.RESHAPE, type, target, List.of(this));
  }

  /** The transpose of a matrix. */
  public Tensor transpose() {
    return permute(1, 0);
  }

  /** Reorders the axes: axis i of the result is {@code axes[i]} of this. */
  public Tensor permute(int... axes) {
    int[] order = Arrays.stream(axes).map(shape::axis).toArray();
    boolean permutes =
        order.length == shape.rank() && Arrays.stream(order).distinct().count() == order.length;
    require(permutes, Arrays.toString(axes) + " does not permute the axes", this);
    Shape permuted = Shape.of(Arrays.stream(order).map(this::extent).toArray());
    return floats(Op.TRANSPOSE, permuted, List.of(this), order);
  }

  public Tensor broadcastTo(Shape target) {
    require(shape.broadcast(target).equals(target), "cannot broadcast to " + target, this);
    return target.equals(shape) ? this : floats(Op.BROADCAST, target, List.of(this));
  }

  /** Indices {@code from} (inclusive) to {@code to} (exclusive) of one axis. */
  public Tensor slice(int axis, int from, int to) {
    Objects.checkFromToIndex(from, to, extent(axis));
    return to - from == extent(axis)
        ? this
        : floats(Op.SLICE, shape.with(axis, to - from), List.of(this), shape.axis(axis), from);
  }

  /** Adds this many zeros before and after the entries of one axis. */
  public Tensor pad(int axis, int before, int after) {
    Function<Integer, Stream<Tensor>> zeros =
        count -> count == 0 ? Stream.of() : Stream.of(filled(type, shape.with(axis, count), 0));
    Stream<Tensor> first = Stream.concat(zeros.apply(before), Stream.of(this));
    return concat(axis, Stream.concat(first, zeros.apply(after)).toList());
  }

  /** The entries along axis 0 at a vector of indices, which must be in range. */
  public Tensor gather(Tensor indices) {
    requireIndexing(this, indices);
    return primitive(Op.GATHER, type, shape.with(0, indices.extent(0)), List.of(this, indices));
  }

  /** Adds entry i of axis 0 into entry {@code indices[i]} of {@code length} entries of zeros. */
  public Tensor scatterAdd(Tensor indices, int length) {
    requireIndexing(this, indices);
    require(indices.extent(0) == extent(0), "each entry needs one index", this, indices);
    return primitive(Op.SCATTER_ADD, type, shape.with(0, length), List.of(this, indices));
  }

  /** A scalar constant of this tensor's type. */
  public Tensor scalar(double value) {
    return constant(Array.scalar(type, value));
  }

  /** For debugging: returns this tensor, and has each run of its step print it to System.err. */
  public Tensor print(String name) {
    Inspection.print(name, this);
    return this;
  }

  @Override
  public String toString() {
    return type + " " + shape;
  }

  private Tensor alias(boolean passesGradient) {
    return new Tensor(type, shape, new Origin.Alias(this, passesGradient));
  }

  private Tensor unary(Op op) {
    return floats(op, shape, List.of(this));
  }

  private Tensor binary(Op op, Tensor other) {
    return floats(op, shape.broadcast(other.shape), List.of(this, other));
  }
}
