package org.neboa.domain.internal.frameworks.forests;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.neboa.api.FitContext;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Shape;
import org.neboa.domain.internal.codecs.Packed;
import org.neboa.domain.internal.frameworks.tabular.Predictor;
import org.neboa.domain.internal.frameworks.tabular.TableCodec;
import org.neboa.domain.internal.frameworks.tabular.columns.Variable;
import org.neboa.domain.internal.math.Lazy;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.training.Jobs;

/**
 * A Bayesian network in which each variable has a forest over all those before it. It predicts
 * variables only in its own order.
 */
public record ForestChain(Sources sources, List<VariableForest> forests) implements Predictor {
  private static final String ROWS = "forest_rows";
  private static final double NEARLY_ALL = 0.95;

  public static ForestChain fit(Lesson lesson, Settings settings, FitContext context) {
    Sources sources = lesson.sources();
    VariableForest.Size size =
        VariableForest.Size.of(
            settings, (double) lesson.training() * sources.codec.variables.size());
    int[] inOrder = Arrays.stream(sources.codec.ownOrder).flatMap(sources::of).toArray();
    BiFunction<Integer, Randomness, VariableForest> forest =
        (v, own) -> {
          // An input's own forest only stands in for its blanks, so it reads nothing.
          boolean isInput = sources.codec.isInput(sources.columnOf(v).column());
          int[] given = Arrays.copyOf(inOrder, isInput ? 0 : Ints.indexOf(inOrder, v));
          return VariableForest.fit(lesson, v, given, size, own);
        };
    return new ForestChain(
        sources, grow(sources.codec.variables.size(), "Growing trees", context, forest));
  }

  /** Grows the trees of some columns side by side, each with its own random numbers. */
  public static <T> List<T> grow(
      int count, String what, FitContext context, BiFunction<Integer, Randomness, T> trees) {
    Randomness randomness = Randomness.of(context.seed()).branch(what);
    IntFunction<T> one =
        i -> {
          context.engine().checkCancelled();
          return trees.apply(i, randomness.branch(i));
        };
    return Jobs.run(context, what, count, one);
  }

  public static boolean isIn(Snapshot snapshot) {
    return snapshot.arrays().has(ROWS);
  }

  public static ForestChain restore(TableCodec codec, Snapshot snapshot) {
    Sources sources = new Sources(codec, (int) snapshot.array(ROWS, Shape.of(1)).get(0));
    List<Lazy<VariableForest>> forests =
        Vectors.list(
            codec.variables.size(),
            v -> Packed.later(snapshot, "forest_" + v, in -> VariableForest.read(sources, v, in)));
    return new ForestChain(sources, Lists.transform(forests, Lazy::get));
  }

  public Named<Array> toArrays() {
    Map<String, Array> arrays = new LinkedHashMap<>(Map.of(ROWS, Array.vector(sources.learned)));
    IntStream.range(0, forests.size())
        .forEach(v -> arrays.put("forest_" + v, Packed.of(forests.get(v)::write)));
    return Named.copyOf(arrays);
  }

  @Override
  public Walk start(double[][] cells, Engine engine) {
    return new Walk(sources.start(cells));
  }

  /** One batch. Where an earlier variable is missing, a typical value stands in for it. */
  public final class Walk implements Batch {
    private final Sources.Cells cells;
    private final BitSet guessed = new BitSet();
    private final int[] variables = sources.codec.variablesOf(sources.codec.ownOrder);
    private int passed;
    private Lazy<double[]> rarity = new Lazy<>(() -> new double[0]);
    private double[] expected = {};

    private Walk(Sources.Cells cells) {
      this.cells = cells;
    }

    @Override
    public void observe(int variable, double[] values) {
      cells.observe(variable, values);
    }

    @Override
    public void expect(double[] values) {
      expected = values;
    }

    @Override
    public IntFunction<Variable.Conditional> predict(int variable) {
      for (int place = Ints.indexOf(variables, variable); passed < place; passed++) {
        guess(variables[passed]);
      }
      IntFunction<Variable.Conditional> p = given(variable, expected);
      expected = new double[0];
      return p;
    }

    /**
     * How much of the last prediction to take in a row, given the usual share. It is none if it
     * rested on a stand-in, and nearly all in a small group that stands apart, which a smoother
     * model would blur.
     */
    public double share(int row, double usual) {
      if (guessed.get(row)) {
        return 0;
      }
      return usual >= NEARLY_ALL ? usual : usual + (NEARLY_ALL - usual) * rarity.get()[row];
    }

    private IntFunction<Variable.Conditional> given(int variable, double[] asked) {
      VariableForest forest = forests.get(variable);
      Forest.Leaves own = forest.leaves(cells);
      rarity = new Lazy<>(() -> forest.forest().rarities(own));
      return forest.conditionals(own, cells.rows, asked);
    }

    private void guess(int variable) {
      int[] missing = cells.missing(variable);
      if (missing.length > 0) {
        IntFunction<Variable.Conditional> p = given(variable, new double[0]);
        double[] values = Vectors.filled(cells.count, Double.NaN);
        for (int r : missing) {
          values[r] = p.apply(r).typical();
          guessed.set(r);
        }
        cells.observe(variable, values);
      }
    }
  }
}
