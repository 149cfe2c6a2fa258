package org.neboa.domain.internal.inference.chains;

import java.util.List;
import org.neboa.api.Figure;
import org.neboa.api.Fingerprints;
import org.neboa.api.Kind;
import org.neboa.api.Scores;
import org.neboa.api.Setting;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;
import org.neboa.domain.internal.math.LogSpace;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Batches;
import org.neboa.domain.internal.rows.RowGroups;

/**
 * Scores each row by the log of the mean of its own importance weights. That errs low on average,
 * and comes with its standard error. A row's cells key its draws, so no other row can change it.
 */
public final class ImportanceScores {
  public static final Setting<Integer> SAMPLES =
      Setting.integer("samples", 2, 10_000_000, "weighted draws in each row's score").adjustable();

  private static final int MOST_AT_ONCE = 256;

  /** So many log-weights of one row, in any shape. */
  public interface LogWeights {
    Tensor of(Named<Tensor> p, Tensor row, Draws draws, int count);
  }

  private final int rounds;
  private final int atOnce;
  private final Step step;

  public ImportanceScores(LogWeights logWeights, int samples) {
    this.rounds = (samples - 1) / MOST_AT_ONCE + 1;
    this.atOnce = (samples - 1) / rounds + 1;
    this.step =
        (p, in) -> {
          Tensor own = logWeights.of(p, in.get("row"), new Draws(in.get("seed")), atOnce);
          Tensor logs = own.reshape(atOnce).cast(DType.FLOAT64);
          return Step.Result.of("sum", logs.logSumExp(0))
              .and("squares", logs.times(2).logSumExp(0));
        };
  }

  public Scores of(Table rows, Batches.Encoder encoder, Named<Array> weights, Engine engine) {
    List<Figure> found =
        RowGroups.onceForCopies(rows, engine, one -> estimate(one, encoder, weights, engine));
    return new Scores(Vectors.of(rows.rows(), r -> found.get(r).value()), Kind.LOWER_BOUND)
        .withStdErrors(r -> found.get(r).stdError().orElse(0));
  }

  /** By the delta method, the log of a mean has the mean's standard error over the mean. */
  private Figure estimate(Table one, Batches.Encoder encoder, Named<Array> weights, Engine engine) {
    Array row = encoder.encode(one, new int[1]);
    Randomness randomness = Randomness.of(Fingerprints.of(one.row(0)));
    double sum = Double.NEGATIVE_INFINITY;
    double squares = Double.NEGATIVE_INFINITY;
    for (int round = 0; round < rounds; round++) {
      Named<Array> inputs = Named.of("row", row).with("seed", randomness.branch(round).seed());
      Named<Array> own = engine.run(weights, step, inputs);
      sum = LogSpace.add(sum, own.get("sum").get(0));
      squares = LogSpace.add(squares, own.get("squares").get(0));
    }
    double n = (double) rounds * atOnce;
    double variance = (n * Math.exp(squares - 2 * sum) - 1) / (n - 1);
    return Figure.estimate(sum - Math.log(n), variance > 0 ? Math.sqrt(variance) : 0);
  }
}
