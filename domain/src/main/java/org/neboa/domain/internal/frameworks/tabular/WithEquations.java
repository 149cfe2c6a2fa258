package org.neboa.domain.internal.frameworks.tabular;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import org.neboa.api.tensor.Engine;
import org.neboa.domain.internal.frameworks.tabular.columns.ColumnCodec;
import org.neboa.domain.internal.frameworks.tabular.columns.Mixture;
import org.neboa.domain.internal.frameworks.tabular.columns.Uniform;
import org.neboa.domain.internal.frameworks.tabular.columns.Variable;
import org.neboa.domain.internal.frameworks.tabular.rules.Equation;

/**
 * A predictor that knows nothing of equations, taught those that hold in only some rows. Where a
 * cell is the last unknown of one, its solution gets the equation's share of the probability.
 */
public record WithEquations(TableCodec codec, Predictor plain) implements Predictor {
  @Override
  public Batch start(double[][] cells, Engine engine) {
    return taught(plain.start(cells, engine), cells);
  }

  private Batch taught(Batch batch, double[][] cells) {
    return new Batch() {
      @Override
      public Optional<Batch> without(double[][] rest, Map<Integer, double[]> forgotten) {
        return batch.without(rest, forgotten).map(own -> taught(own, rest));
      }

      @Override
      public void observe(int variable, double[] values) {
        batch.observe(variable, values);
      }

      @Override
      public IntFunction<Variable.Conditional> predict(int variable) {
        return mixed(variable, batch.predict(variable));
      }

      @Override
      public IntFunction<Variable.Conditional> predictIn(int variable, int[] rows) {
        return mixed(variable, batch.predictIn(variable, rows));
      }

      private IntFunction<Variable.Conditional> mixed(
          int variable, IntFunction<Variable.Conditional> p) {
        ColumnCodec column = codec.columnOf(variable);
        List<Equation> own =
            codec.equations.stream()
                .filter(each -> !each.isRule() && each.columns().contains(column.column()))
                .sorted(Comparator.comparingDouble(Equation::share))
                .toList();

        return own.isEmpty() ? p : r -> taught(p.apply(r), column, own, cells[r]);
      }

      @Override
      public boolean takesAnyOrder() {
        return batch.takesAnyOrder();
      }
    };
  }

  private static Variable.Conditional taught(
      Variable.Conditional plain, ColumnCodec column, List<Equation> equations, double[] row) {
    Variable.Conditional p = plain;
    for (Equation equation : equations) {
      Optional<Uniform> solutions =
          equation.lacksOnly(column.column(), row)
              ? column.solutions(equation.allowed(column.column(), row), row)
              : Optional.empty();
      if (solutions.isPresent()) {
        p = new Mixture(p, solutions.get(), equation.share());
      }
    }
    return p;
  }
}
