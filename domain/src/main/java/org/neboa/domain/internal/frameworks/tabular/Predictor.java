package org.neboa.domain.internal.frameworks.tabular;

import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import org.neboa.api.tensor.Engine;
import org.neboa.domain.internal.frameworks.tabular.columns.Variable;
import org.neboa.domain.internal.math.Lazy;

/** Gives each variable's distribution in a batch of rows, as their other variables become known. */
public interface Predictor {
  /**
   * A batch in which no variable is known yet.
   *
   * @param cells extended rows, which the caller keeps up to date with the cells that it has
   *     observed
   */
  Batch start(double[][] cells, Engine engine);

  /** One batch. */
  interface Batch {
    /** Gives a variable's value in each row, or NaN where it stays as it was. */
    void observe(int variable, double[] values);

    /** A variable's distribution in each row, given all that has been observed. */
    IntFunction<Variable.Conditional> predict(int variable);

    /** The same, if only some rows will be asked about. Their indices ascend. */
    default IntFunction<Variable.Conditional> predictIn(int variable, int[] rows) {
      return predict(variable);
    }

    /** Says whose masses the next prediction will be asked for, so that it can find all at once. */
    default void expect(double[] values) {}

    /**
     * Another batch, which knows all that this one has observed but some variables. It is empty if
     * the predictor cannot forget.
     *
     * @param cells the rows without those variables' cells
     * @param forgotten the values that were observed of them
     */
    default Optional<Batch> without(double[][] cells, Map<Integer, double[]> forgotten) {
      return Optional.empty();
    }

    /** Whether it can predict a variable from later ones too. */
    default boolean takesAnyOrder() {
      return false;
    }

    /** As {@link #predict}, but nothing is worked out for a variable that no row asks about. */
    default IntFunction<Variable.Conditional> predictLazily(int variable) {
      Lazy<IntFunction<Variable.Conditional>> once = new Lazy<>(() -> predict(variable));
      return r -> once.get().apply(r);
    }
  }
}
