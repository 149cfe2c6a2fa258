package org.neboa.domain.internal.frameworks.tabular;

import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.neboa.api.Conditioner;
import org.neboa.api.Explainer;
import org.neboa.api.Findings;
import org.neboa.api.Progress;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Inputs;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Shape;
import org.neboa.domain.Split;
import org.neboa.domain.internal.conditioning.Conditioning;
import org.neboa.domain.internal.conditioning.KeyedDraws;
import org.neboa.domain.internal.conditioning.TakesAnyBlanks;
import org.neboa.domain.internal.math.Vectors;

/** What the models of a {@link TabularFamily} answer alike. */
public interface TabularModel
    extends TakesAnyBlanks,
        Explainer,
        Conditioner,
        Conditioning.Chooser,
        KeyedDraws.GuessesEachRowAlone,
        Findings {
  TableRows rows();

  /** Draws by the model's own density. */
  TableSampler sampler(Engine engine);

  @Override
  default Table sample(int count, long seed, Engine engine) {
    Inputs.refuseSample(schema());
    return sampler(engine).sample(count, seed);
  }

  @Override
  default Table sampleFor(Table given, long seed, Engine engine) {
    return rows().sampledFor(given, open -> sampler(engine).complete(open, seed));
  }

  @Override
  default boolean scoresUnseenLabels() {
    return true;
  }

  @Override
  default Set<String> informativeBlanks() {
    return rows().informativeBlanks();
  }

  @Override
  default List<String> findings() {
    return rows().codec().findings();
  }

  @Override
  default List<String> rules() {
    return rows().codec().spelledRules();
  }

  /** {@link #surprises}, from what gives those of a batch of extended rows by column. */
  default Array surprisesByBatch(Table given, Engine engine, UnaryOperator<double[][]> byColumn) {
    Split.requireRows(given, 1, "explaining");
    double[][] rows = rows().extended(given);
    int width = schema().width();
    Function<double[][], double[]> byRow =
        batch -> {
          double[][] columns = byColumn.apply(batch);
          return Vectors.of(batch.length * width, cell -> columns[cell % width][cell / width]);
        };
    return Array.of(
        Shape.of(rows.length, width),
        RowBatches.numbers(rows, engine, new Progress.Task() {}, byRow));
  }
}
