package org.neboa.api.tensor;

import static org.neboa.api.tensor.DType.INT64;

import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs steps on one backend, and owns the weights uploaded to score and sample. Thread-safe. */
public final class Engine implements AutoCloseable {
  /** How many models' weights stay uploaded. */
  static final int CACHED_MODELS = 16;

  /** Whether to use the kernels that a backend offers, or only its primitives. */
  public enum Kernels {
    FUSED,
    COMPOSED;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private final Backend backend;
  private final Kernels kernels;
  private final @Nullable DType precision;
  final boolean checksNaN;
  private final Runnable cancellation;
  private final SessionCache cache = new SessionCache();

  /** An engine that computes in each model's own precision. */
  public Engine(Backend backend, Kernels kernels) {
    this(backend, kernels, null);
  }

  /** An engine that computes in {@code precision}, or in each model's own if that is null. */
  public Engine(Backend backend, Kernels kernels, @Nullable DType precision) {
    this(backend, kernels, precision, false, () -> {});
  }

  private Engine(
      Backend backend, Kernels kernels, @Nullable DType type, boolean checksNaN, Runnable check) {
    if (type == INT64) {
      throw new IllegalArgumentException("the precision is float32 or float64");
    }
    this.backend = backend;
    this.kernels = kernels;
    this.precision = type;
    this.checksNaN = checksNaN;
    this.cancellation = check;
  }

  /**
   * A second, slower engine for debugging, which the caller closes. A step whose result holds NaN
   * throws an {@link ArithmeticException} that names the first operation to give it, and its line
   * of code.
   */
  public Engine checkingNaN() {
    return new Engine(backend, kernels, precision, true, cancellation);
  }

  /** A second engine, which the caller closes. Before each step it runs a check that may throw. */
  public Engine cancelledBy(Runnable check) {
    return new Engine(backend, kernels, precision, checksNaN, check);
  }

  /** Runs that check, for long work that takes no steps. */
  public void checkCancelled() {
    cancellation.run();
  }

  public Backend backend() {
    return backend;
  }

  /** The precision to work in, for a model that would otherwise use {@code usual}. */
  public DType precision(DType usual) {
    return precision == null ? usual : precision;
  }

  /** Uploads state that steps will update. The caller closes the session. */
  public Session open(Named<Array> state) {
    cache.requireOpen();
    return new Session(this, state, false);
  }

  /**
   * Runs a step that only reads its state. The weights are cast to this engine's precision and stay
   * uploaded, by their identity, while they are among the most recently used.
   */
  public Named<Array> run(Named<Array> weights, Step step, Named<Array> inputs) {
    return using(weights, session -> session.run(step, inputs));
  }

  /**
   * Runs {@code start} on such weights, and then some work's steps on what that carries. It stays
   * in the backend if that {@link Backend#hasOwnMemory}, or if it {@code isLarge}.
   */
  public <T> T carrying(
      Named<Array> weights,
      boolean isLarge,
      Step start,
      Named<Array> inputs,
      Function<Carry, T> work) {
    return using(
        weights,
        shared ->
            isLarge || backend.hasOwnMemory()
                ? Carry.kept(shared, () -> weights.map(this::inPrecision), start, inputs, work)
                : Carry.passed(shared, start, inputs, work));
  }

  @Override
  public void close() {
    cache.close();
  }

  Set<Kernel> offered() {
    return kernels == Kernels.FUSED ? backend.kernels() : Set.of();
  }

  private <T> T using(Named<Array> weights, Function<Session, T> work) {
    return cache.using(
        weights, () -> new Session(this, weights.map(this::inPrecision), true), work);
  }

  private Array inPrecision(Array array) {
    return array.type().isFloat() ? array.cast(precision(array.type())) : array;
  }
}
