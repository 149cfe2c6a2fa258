package org.neboa.domain.internal.families.table;

import com.google.common.primitives.Doubles;
import com.google.common.primitives.Ints;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.neboa.api.InputException;
import org.neboa.api.Snapshot;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.domain.internal.frameworks.forests.ForestChain;
import org.neboa.domain.internal.frameworks.tabular.Chain;
import org.neboa.domain.internal.frameworks.tabular.Predictor;
import org.neboa.domain.internal.frameworks.tabular.RowBatches;
import org.neboa.domain.internal.frameworks.tabular.Scorer;
import org.neboa.domain.internal.frameworks.tabular.TableCodec;
import org.neboa.domain.internal.frameworks.tabular.columns.Mixture;
import org.neboa.domain.internal.frameworks.tabular.columns.Variable;
import org.neboa.domain.internal.math.LogSpace;
import org.neboa.domain.internal.math.Vectors;

/**
 * Each variable's mixture of the network and its forest, in the model's own order. The shares are
 * the forests', by extended column.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Blend(Predictor network, ForestChain forests, double[] shares) implements Predictor {
  private static final String SHARES = "forest_shares";

  /** Shares are tried in so many equal steps. */
  private static final int STEPS = 40;

  /**
   * The forests' cells look more real than their likelihood says, and the more variables a row has,
   * the likelier is one odd cell from the network. So the forests' share may cost (variables /
   * WIDE)^2 nats a cell.
   */
  private static final double WIDE = 100;

  /** Each share is the largest under which the validation rows are nearly at their likeliest. */
  static Named<Array> fit(Predictor network, ForestChain forests, double[][] rows, Engine engine) {
    TableCodec codec = forests.sources().codec;
    double[][] own = logTerms(codec, network, rows, engine);
    double[][] theirs = logTerms(codec, forests, rows, engine);
    double slack = Math.pow((codec.variables.size() - codec.inputVariables()) / WIDE, 2);
    double[] shares = Vectors.of(own.length, i -> share(own[i], theirs[i], slack));
    return forests.toArrays().with(SHARES, Array.vector(shares));
  }

  static Blend restore(Predictor network, TableCodec codec, Snapshot snapshot) {
    double[] shares = snapshot.array(SHARES, Shape.of(codec.columns.size())).toDoubles();
    if (!Arrays.stream(shares).allMatch(share -> share >= 0 && share <= 1)) {
      throw new InputException("the array '" + SHARES + "' must lie from 0 to 1");
    }
    return new Blend(network, ForestChain.restore(codec, snapshot), shares);
  }

  @Override
  public Batch start(double[][] cells, Engine engine) {
    Batch first = network.start(cells, engine);
    ForestChain.Walk second = forests.start(cells, engine);
    return new Batch() {
      @Override
      public void observe(int variable, double[] values) {
        first.observe(variable, values);
        second.observe(variable, values);
      }

      @Override
      public void expect(double[] values) {
        second.expect(values);
      }

      /** The network alone knows how to do without an earlier cell. */
      @Override
      public IntFunction<Variable.Conditional> predict(int variable) {
        IntFunction<Variable.Conditional> own = first.predictLazily(variable);
        IntFunction<Variable.Conditional> theirs = second.predict(variable);
        double usual = shares[forests.sources().codec.columnOf(variable).column()];
        return r -> Mixture.of(() -> own.apply(r), () -> theirs.apply(r), second.share(r, usual));
      }
    };
  }

  private static double share(double[] own, double[] theirs, double slack) {
    int[] rows =
        Vectors.where(own.length, r -> own[r] != 0 && Double.isFinite(Math.max(own[r], theirs[r])));
    IntToDoubleFunction logLikelihood =
        step -> {
          double share = (double) step / STEPS;
          return Arrays.stream(rows)
              .mapToDouble(
                  r -> LogSpace.add(Math.log1p(-share) + own[r], Math.log(share) + theirs[r]))
              .sum();
        };
    double[] each = Vectors.of(STEPS + 1, logLikelihood);
    double least = Doubles.max(each) - slack * rows.length;
    return (double) Ints.max(Vectors.where(each.length, step -> each[step] >= least)) / STEPS;
  }

  /** By extended column, and then by row; 0 for a blank. */
  private static double[][] logTerms(
      TableCodec codec, Predictor predictor, double[][] rows, Engine engine) {
    Scorer scorer = new Scorer(codec, new Chain(predictor, codec.ownOrder), engine);
    List<double[][]> batches = RowBatches.mapRows(rows, engine, scorer::logTerms).toList();
    IntFunction<double[]> ofColumn =
        i -> batches.stream().flatMapToDouble(batch -> Arrays.stream(batch[i])).toArray();
    return IntStream.range(0, codec.columns.size()).mapToObj(ofColumn).toArray(double[][]::new);
  }
}
