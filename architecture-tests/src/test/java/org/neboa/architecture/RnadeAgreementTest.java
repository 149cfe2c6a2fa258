package org.neboa.architecture;

import static org.neboa.api.tensor.DType.FLOAT32;
import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Kernel;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.api.testing.Numbers;
import org.neboa.api.testing.ReferenceBackend;
import org.neboa.domain.Gradients;

/** RNADE's kernel and its adjoint, held against the recurrence on the reference backend. */
class RnadeAgreementTest {
  /** Sizes on both sides of a vector, a panel and a tile. */
  @ParameterizedTest
  @CsvSource({"1, 1, 1, 1", "3, 4, 5, 2", "32, 3, 32, 8", "37, 6, 70, 13", "70, 2, 17, 30"})
  void theKernelGivesTheRecurrenceAndItsGradients(int rows, int columns, int hidden, int outputs) {
    Step step =
        (none, in) -> {
          List<Tensor> operands = Stream.of("z", "W", "c", "rho", "V").map(in::get).toList();
          Tensor y = Tensor.fused(Kernel.RNADE, operands, RnadeAgreementTest::recurrence).get(0);
          Named<Tensor> weights = in.only(name -> !name.equals("z"));
          return new Step.Result(
              Named.none(), Gradients.of(y.times(0.1).cos().sum(), weights).with("y", y));
        };
    IntFunction<Named<Array>> operands =
        seed -> {
          Random random = new Random(seed);
          return Named.of("z", Numbers.normal(random, rows, columns))
              .with("W", Numbers.normal(random, columns, hidden))
              .with("c", Numbers.normal(random, hidden))
              .with("rho", Numbers.normal(random, columns))
              .with("V", Numbers.normal(random, outputs * columns, hidden));
        };
    Named<Array> none = Named.none();
    Named<Array> expected = ReferenceBackend.engine().run(none, step, operands.apply(2));
    for (DType type : List.of(FLOAT32, FLOAT64)) {
      try (Engine engine = Engines.ND4J_FUSED.open(type)) {
        // The second run meets whatever the first left in the kernels' scratch space.
        engine.run(none, step, Numbers.in(type, operands.apply(1)));
        Numbers.assertClose(
            engine.run(none, step, Numbers.in(type, operands.apply(2))),
            expected,
            Numbers.tolerance(type));
      }
    }
  }

  private static List<Tensor> recurrence(List<Tensor> in) {
    Tensor z = in.get(0);
    Tensor W = in.get(1);
    Tensor V = in.get(4).reshape(in.get(4).extent(0) / z.extent(1), z.extent(1), W.extent(1));
    Tensor a = in.get(2).broadcastTo(Shape.of(z.extent(0), W.extent(1)));
    List<Tensor> each = new ArrayList<>();
    for (int i = 0; i < z.extent(1); i++) {
      Tensor h = a.times(in.get(3).slice(0, i, i + 1)).relu();
      each.add(V.slice(1, i, i + 1).reshape(V.extent(0), V.extent(2)).matmul(h, false, true));
      a = a.plus(z.slice(1, i, i + 1).times(W.slice(0, i, i + 1)));
    }
    return List.of(Tensor.concat(1, each).reshape(in.get(4).extent(0), z.extent(0)));
  }
}
