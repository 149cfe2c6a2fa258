package org.neboa.domain.internal.frameworks.energy;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Parameter;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Batches;
import org.neboa.domain.internal.rows.Refuse;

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
  private final BipartiteEnergy energy;
  private final Units visibles;
  private final Named<Array> parameters;
  private final Step start = (p, in) -> start(in.get("given"));
  private final Step iterate = this::iterate;

  MeanFieldUpdates(BipartiteEnergy blocks, Named<Array> parameters) {
    this.energy = blocks;
    this.visibles = blocks.visibles();
    this.parameters = parameters;
  }

  Array bounds(Table rows, int iterations, Engine engine) {
    return Batches.of(rows, visibles.encoder(Parameter.precision(parameters, engine)))
        .matrix(
            batch -> {
              List<Array> pairs = new ArrayList<>();
              run(batch.rows(), iterations, engine, pairs::add);
              return Vectors.matrix(
                  batch.size(), 2 * iterations, (r, i) -> pairs.get(i / 2).get(2 * r + i % 2));
            });
  }

  Array conditionals(Table rows, int iterations, Engine engine) {
    int width = rows.width();
    DType type = Parameter.precision(parameters, engine);
    double[] conditionals = new double[Shape.of(rows.rows(), width).size()];
    for (int row = 0; row < rows.rows(); row++) {
      // Copy i of the row knows the cells before i.
      double[] v = rows.row(row);
      Array prefixes = Vectors.matrix(width, width, (i, k) -> k < i ? v[k] : visibles.blank);
      Array xi = run(prefixes.cast(type), iterations, engine, pair -> {});
      for (int i = 0; i < width; i++) {
        conditionals[row * width + i] = xi.get(i * width + i);
      }
    }
    return Array.of(Shape.of(rows.rows(), width), conditionals);
  }

  private Array run(Array given, int iterations, Engine engine, Consumer<Array> bounds) {
    Refuse.when(iterations < 1, "mean field needs at least one iteration");
    Named<Array> q = engine.run(parameters, start, Named.of("given", given));
    for (int i = 0; i < iterations; i++) {
      Named<Array> last = q.only(name -> !name.equals("bounds"));
      q = engine.run(parameters, iterate, last.with("given", given));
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
    Tensor logMass = hidden.softplus().sum(1).minus(energy.visibleEnergy(p, in.get("xi")));
    Tensor afterTau = logMass.plus(in.get("entropy"));
    Tensor visible = energy.visibleLogits(p, tau);
    Tensor xi = visibles.fill(given, visibles.mean(visible));
    Tensor entropy = visibles.entropies(visible).times(visibles.isBlank(given)).sum(1);
    Tensor negativeEnergy = xi.times(visible).sum(1).minus(energy.hiddenEnergy(p, tau));
    Tensor afterXi = negativeEnergy.plus(entropy).plus(Units.BITS.entropies(hidden).sum(1));
    Tensor bounds = Tensor.concat(0, List.of(afterTau, afterXi)).reshape(2, given.extent(0));
    return Step.Result.of("xi", xi).and("entropy", entropy).and("bounds", bounds.transpose());
  }
}
