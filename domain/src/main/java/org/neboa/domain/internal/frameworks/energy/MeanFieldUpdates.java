package org.neboa.domain.internal.frameworks.energy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.neboa.api.InputException;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Energy;
import org.neboa.domain.Parameter;
import org.neboa.domain.internal.rows.Batches;

/**
 * Mean field for two blocks. From {@code xi = 0} in the blank cells, each iteration sets
 *
 * <pre>
 * tau = sigmoid(hiddenLogits(xi)),  then  xi = sigmoid(visibleLogits(tau)) in the blank cells,
 * </pre>
 *
 * <p>and each update maximises the bound {@code -E(xi, tau) + H(xi) + H(tau)} over its block. For
 * an RBM, one iteration given the earlier cells is the tied NADE with the same weights.
 */
final class MeanFieldUpdates {
  private final Energy energy;
  private final VisibleUnits visibles;
  private final Named<Array> parameters;
  private final Step start = (p, in) -> start(in.get("given"));
  private final Step iterate = this::iterate;

  MeanFieldUpdates(BipartiteEnergy blocks, Named<Array> parameters) {
    this.energy = blocks;
    this.visibles = blocks.visibles();
    this.parameters = parameters;
  }

  Array bounds(Table rows, int iterations, Engine engine) {
    return Batches.matrix(
        rows,
        visibles.encoder(Parameter.precision(parameters, engine)),
        batch -> {
          int count = batch.rows().shape().extent(0);
          List<Array> pairs = new ArrayList<>();
          run(batch.rows(), iterations, engine, pairs::add);
          double[] bounds = new double[count * 2 * iterations];
          Arrays.setAll(
              bounds, i -> pairs.get(i / 2 % iterations).get(i / (2 * iterations) * 2 + i % 2));
          return Array.of(Shape.of(count, 2 * iterations), bounds);
        });
  }

  Array conditionals(Table rows, int iterations, Engine engine) {
    int width = rows.width();
    double[] conditionals = new double[Shape.of(rows.rows(), width).size()];
    for (int row = 0; row < rows.rows(); row++) {
      // Copy i of the row knows the cells before i.
      double[] v = rows.row(row);
      double[] prefixes = new double[Shape.of(width, width).size()];
      Arrays.setAll(
          prefixes, cell -> cell % width < cell / width ? v[cell % width] : visibles.blank);
      Array xi =
          run(
              Array.of(Shape.of(width, width), prefixes)
                  .cast(Parameter.precision(parameters, engine)),
              iterations,
              engine,
              pair -> {});
      for (int i = 0; i < width; i++) {
        conditionals[row * width + i] = xi.get(i * width + i);
      }
    }
    return Array.of(Shape.of(rows.rows(), width), conditionals);
  }

  private Array run(Array given, int iterations, Engine engine, Consumer<Array> bounds) {
    if (iterations < 1) {
      throw new InputException("mean field needs at least one iteration");
    }
    Named<Array> q = engine.run(parameters, start, Named.of("given", given));
    for (int i = 0; i < iterations; i++) {
      q =
          engine.run(
              parameters,
              iterate,
              Named.of("given", given).with("xi", q.get("xi")).with("entropy", q.get("entropy")));
      bounds.accept(q.get("bounds"));
    }
    return q.get("xi");
  }

  private Step.Result start(Tensor given) {
    return Step.Result.of("xi", given.times(visibles.isBlank(given).complement()))
        .and("entropy", Tensor.filled(given.type(), Shape.of(given.extent(0)), 0));
  }

  private Step.Result iterate(Named<Tensor> p, Named<Tensor> in) {
    Tensor given = in.get("given");
    Tensor hidden = energy.hiddenLogits(p, in.get("xi"));
    Tensor tau = hidden.sigmoid();
    Tensor afterTau =
        hidden
            .softplus()
            .sum(1)
            .minus(energy.visibleEnergy(p, in.get("xi")))
            .plus(in.get("entropy"));

    Tensor visible = energy.visibleLogits(p, tau);
    Tensor xi = visibles.fill(given, visibles.mean(visible));
    Tensor entropy = entropies(visibles, visible).times(visibles.isBlank(given)).sum(1);
    Tensor afterXi =
        xi.times(visible)
            .sum(1)
            .minus(energy.hiddenEnergy(p, tau))
            .plus(entropy)
            .plus(entropies(VisibleUnits.BITS, hidden).sum(1));

    int rows = given.extent(0);
    return Step.Result.of("xi", xi)
        .and("entropy", entropy)
        .and(
            "bounds",
            Tensor.concat(1, List.of(afterTau.reshape(rows, 1), afterXi.reshape(rows, 1))));
  }

  /** Each unit's entropy, relative to its base measure. */
  private static Tensor entropies(VisibleUnits units, Tensor eta) {
    return units.logPartition(eta).minus(eta.times(units.mean(eta)));
  }
}
