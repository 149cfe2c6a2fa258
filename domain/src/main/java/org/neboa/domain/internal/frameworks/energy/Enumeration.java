package org.neboa.domain.internal.frameworks.energy;

import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.Arrays;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.neboa.api.Progress;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Session;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Parameter;
import org.neboa.domain.internal.conditioning.Particles;
import org.neboa.domain.internal.math.CategoricalSampler;
import org.neboa.domain.internal.math.LogSpace;
import org.neboa.domain.internal.rows.Batches;
import org.neboa.domain.internal.rows.RowStep;

/** Exact answers for an energy model, by visiting every state of its smaller block. */
final class Enumeration {
  /** The largest block that is summed over for log Z. */
  static final int MOST_SUMMED = 25;

  /** The largest block for exact sampling, which holds the probability of every state. */
  static final int MOST_DRAWN = 20;

  private static final int VALUES_PER_BATCH = 1 << 18;

  private final BipartiteEnergy blocks;
  private final Named<Array> parameters;
  private final RowStep visibleGivenHidden;

  Enumeration(BipartiteEnergy blocks, Named<Array> parameters) {
    this.blocks = blocks;
    this.parameters = parameters;
    this.visibleGivenHidden =
        RowStep.drawing((p, h, draws) -> blocks.visibles().draw(blocks.visibleLogits(p, h), draws));
  }

  double logZ(Engine engine, Progress progress) {
    return LogSpace.sum(overAllStates(masses -> masses.logSumExp(0), engine, progress));
  }

  /** Independent rows: a state of the smaller block by its probability, then the visible units. */
  Table sample(Schema schema, int count, Randomness randomness, Engine engine) {

    double[] logs = overAllStates(UnaryOperator.identity(), engine, Progress.SILENT);
    CategoricalSampler sampler = new CategoricalSampler(Particles.shares(logs));
    DType type = Parameter.precision(parameters, engine);
    return Batches.of(Table.blank(schema, count), Batches.bits(type))
        .fill(
            batch -> {
              Randomness own = randomness.branch(batch.index());
              IntStream drawn = Arrays.stream(own.uniforms(batch.size())).mapToInt(sampler::pick);
              Array states = blocks.states(drawn).cast(type);
              Named<Array> inputs = Named.of("rows", states).with("seed", own.branch(0).seed());
              return blocks.visibleIsSmaller()
                  ? states
                  : engine.run(parameters, visibleGivenHidden, inputs).get("result");
            });
  }

  /** What {@code reduce} makes of each batch of states' log-masses, end to end, in float64. */
  private double[] overAllStates(UnaryOperator<Tensor> reduce, Engine engine, Progress progress) {
    int total = 1 << blocks.smaller();
    int fitting = Math.max(1, VALUES_PER_BATCH / Math.max(blocks.visible(), blocks.hidden()));
    int batch = Math.min(total, Integer.highestOneBit(fitting));
    Step step =
        (p, in) -> Step.Result.of("result", reduce.apply(blocks.logMasses(p, in.get("states"))));
    DoubleStream.Builder results = DoubleStream.builder();
    try (Session session = engine.open(parameters.map(array -> array.cast(FLOAT64)));
        Progress.Task task = progress.begin("Summing Z", total / batch)) {
      for (int first = 0; first < total; first += batch) {
        Array states = blocks.states(IntStream.range(first, first + batch));
        Array result = session.run(step, Named.of("states", states)).get("result");
        Arrays.stream(result.toDoubles()).forEach(results);
        task.advance(1);
      }
    }
    return results.build().toArray();
  }
}
