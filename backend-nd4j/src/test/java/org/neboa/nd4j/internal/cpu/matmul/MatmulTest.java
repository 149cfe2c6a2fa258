package org.neboa.nd4j.internal.cpu.matmul;

import static org.assertj.core.api.Assertions.assertThat;
import static org.neboa.api.tensor.DType.FLOAT32;

import java.util.Random;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Device;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Session;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.api.testing.Numbers;
import org.neboa.api.testing.ReferenceBackend;
import org.neboa.nd4j.internal.Nd4jProvider;

class MatmulTest {
  private static final int[] EXTENTS = {1, 2, 3, 4, 5, 16, 23, 24, 33, 64, 65, 130, 257, 300};

  private final Engine reference = new Engine(new ReferenceBackend(), Engine.Kernels.COMPOSED);

  @ParameterizedTest
  @EnumSource(names = {"FLOAT32", "FLOAT64"})
  void randomShapesAndDensitiesEqualTheReferenceOnAnyNumberOfThreads(DType type) {
    try (Engine one = engine(1);
        Engine three = engine(3)) {
      for (int seed = 0; seed < 150; seed++) {
        Random random = new Random(seed);
        int stack = random.nextInt(4) == 0 ? 3 : 0;
        int rows = EXTENTS[random.nextInt(seed % 2 == 0 ? 9 : EXTENTS.length)];
        int depth = EXTENTS[random.nextInt(11)];
        int columns =
            EXTENTS[EXTENTS.length - 1 - random.nextInt(seed % 2 == 0 ? 4 : EXTENTS.length)];
        boolean flipA = random.nextBoolean();
        boolean flipB = random.nextInt(3) == 0;
        Named<Array> in =
            Named.of("a", matrix(random, stack, rows, depth, flipA, random.nextBoolean() ? 0.1 : 1))
                .with("b", matrix(random, stack, depth, columns, flipB, 1))
                .map(array -> array.cast(type));
        Step step = (state, x) -> Step.Result.of("c", x.get("a").matmul(x.get("b"), flipA, flipB));

        Named<Array> product = once(one, step, in);

        Numbers.assertClose(product, once(reference, step, in), type == FLOAT32 ? 1e-5 : 1e-12);
        assertThat(once(three, step, in)).as("seed %s", seed).isEqualTo(product);
      }
    }
  }

  /** These span several blocks of terms. */
  @ParameterizedTest
  @EnumSource(names = {"FLOAT32", "FLOAT64"})
  void largeProductsEqualTheReferenceOnAnyNumberOfThreads(DType type) {
    Random random = new Random(0);
    for (int layout = 0; layout < 8; layout++) {
      boolean flipA = (layout & 1) != 0;
      boolean flipB = (layout & 2) != 0;
      int stack = layout == 7 ? 2 : 0;
      int depth = 130 + random.nextInt(300);
      Named<Array> in =
          Named.of("a", matrix(random, stack, 180 + random.nextInt(40), depth, flipA, 1))
              .with("b", matrix(random, stack, depth, 180 + random.nextInt(40), flipB, 1))
              .map(array -> array.cast(type));
      Step step = (state, x) -> Step.Result.of("c", x.get("a").matmul(x.get("b"), flipA, flipB));
      try (Engine one = engine(1)) {
        Named<Array> product = once(one, step, in);
        Numbers.assertClose(product, once(reference, step, in), type == FLOAT32 ? 1e-5 : 1e-12);
        for (int threads : new int[] {2, 3, 16}) {
          try (Engine many = engine(threads)) {
            assertThat(once(many, step, in).equals(product))
                .as("layout %s, %s threads", layout, threads)
                .isTrue();
          }
        }
      }
    }
  }

  @Test
  void aSparseRowGivesTheSameBitsAmongDenseOnes() {
    Random random = new Random(0);
    Array sparse = matrix(random, 0, 40, 100, false, 0.05);
    double[] mixed = matrix(random, 0, 40, 100, false, 1).toDoubles();
    System.arraycopy(sparse.toDoubles(), 0, mixed, 0, 100);
    Named<Array> weights = Named.of("b", matrix(random, 0, 100, 300, false, 1));
    Step firstRow = (state, x) -> Step.Result.of("c", x.get("a").matmul(x.get("b")).slice(0, 0, 1));

    try (Engine engine = engine(2)) {
      assertThat(once(engine, firstRow, weights.with("a", sparse)))
          .isEqualTo(once(engine, firstRow, weights.with("a", Array.of(sparse.shape(), mixed))));
    }
  }

  /** With AVX2 this goes to OpenBLAS, and otherwise it spans several blocks of columns. */
  @Test
  void aVeryLargeProductIsRightInItsFirstAndLastRows() {
    Random random = new Random(0);
    Named<Array> in =
        Named.of("a", matrix(random, 0, 613, 601, false, 1))
            .with("b", matrix(random, 0, 601, 1100, false, 1));
    UnaryOperator<Tensor> ends = x -> x.gather(Tensor.constant(Array.indices(0, 612)));
    Step whole = (state, x) -> Step.Result.of("c", ends.apply(x.get("a").matmul(x.get("b"))));
    Step twoRows = (state, x) -> Step.Result.of("c", ends.apply(x.get("a")).matmul(x.get("b")));
    try (Engine one = engine(1);
        Engine three = engine(3)) {
      Numbers.assertClose(once(one, whole, in), once(reference, twoRows, in), 1e-12);
      assertThat(once(three, whole, in)).isEqualTo(once(one, whole, in));
    }
  }

  @Test
  void aVeryDeepProductIsRight() {
    Random random = new Random(0);
    Named<Array> in = Named.of("a", matrix(random, 0, 5, 3073, false, 1));
    Step step =
        (state, x) -> Step.Result.of("c", x.get("a").exp().matmul(x.get("a"), false, true).tanh());

    try (Engine engine = engine(2)) {
      Numbers.assertClose(once(engine, step, in), once(reference, step, in), 1e-10);
    }
  }

  private static Engine engine(int threads) {
    return new Engine(
        new Nd4jProvider().open(Device.CPU, threads, note -> {}), Engine.Kernels.FUSED);
  }

  private static Named<Array> once(Engine engine, Step step, Named<Array> inputs) {
    try (Session session = engine.open(Named.none())) {
      return session.run(step, inputs);
    }
  }

  private static Array matrix(
      Random random, int stack, int rows, int columns, boolean flipped, double density) {
    int first = flipped ? columns : rows;
    int second = flipped ? rows : columns;
    Shape shape = stack == 0 ? Shape.of(first, second) : Shape.of(stack, first, second);
    return Array.of(
        shape,
        random.doubles(shape.size()).map(u -> u < density ? random.nextGaussian() : 0).toArray());
  }
}
