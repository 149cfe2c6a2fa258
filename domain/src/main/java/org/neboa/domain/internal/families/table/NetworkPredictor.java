package org.neboa.domain.internal.families.table;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Parameter;
import org.neboa.domain.internal.frameworks.tabular.Predictor;
import org.neboa.domain.internal.frameworks.tabular.RowBatches;
import org.neboa.domain.internal.frameworks.tabular.columns.Variable;
import org.neboa.domain.internal.math.Vectors;

/** Runs the network on a batch as its variables become known, keeping the first layer's sums. */
final class NetworkPredictor implements Predictor {
  /** Batches are padded to one of these sizes, so that few programs are compiled. */
  private static final int[] SIZES = {1, 16, 64, 128, RowBatches.SIZE / 2, RowBatches.SIZE};

  /** A wide row is read this many inputs at a time, which bounds a program's memory. */
  private static final int MOST_INPUTS = 1024;

  private final TableNetwork network;
  private final Named<Array> parameters;
  private final Step read = (p, in) -> Step.Result.of("sums", sums(p, in));
  private final Step predict = this::predict;
  private final Step predictAgain = this::outputs;

  NetworkPredictor(TableNetwork network, Named<Array> parameters) {
    this.network = network;
    this.parameters = parameters;
  }

  @Override
  public Batch start(double[][] cells, Engine engine) {
    return new Rows(cells.length, engine);
  }

  private Tensor sums(Named<Tensor> p, Named<Tensor> in) {
    Tensor before = in.has("sums") ? in.get("sums") : network.first.bias(p);
    Tensor weights = network.first.weights(p).gather(in.get("which"));
    return in.get("inputs").matmul(weights).times(in.get("sign")).plus(before);
  }

  private Step.Result predict(Named<Tensor> p, Named<Tensor> in) {
    Tensor sums = sums(p, in);
    if (in.has("rows")) {
      Tensor some = network.hidden(p, sums.gather(in.get("rows")));
      return Step.Result.of("sums", sums)
          .and("outputs", network.outputsAt(p, some, in.get("wanted")));
    }
    Tensor hidden = network.hidden(p, sums);
    return Step.Result.of("sums", sums)
        .and("hidden", hidden)
        .and("outputs", network.outputsAt(p, hidden, in.get("wanted")));
  }

  private Step.Result outputs(Named<Tensor> p, Named<Tensor> in) {
    return Step.Result.of("outputs", network.outputsAt(p, in.get("hidden"), in.get("wanted")));
  }

  private static int sizeFor(int rows) {
    return Arrays.stream(SIZES).filter(size -> size >= rows).min().orElseThrow();
  }

  /** Each length has a program, which keeps its buffers, so lengths go up in few steps. */
  private static Array padded(int[] indices) {
    int step = Math.max(8, Integer.highestOneBit(indices.length) / 4);
    return Array.indices(Arrays.copyOf(indices, (indices.length + step - 1) / step * step));
  }

  private final class Rows implements Batch {
    private final int count;
    private final Engine engine;
    private Named<Array> sums = Named.none();

    /** The last layer's units, which serve every variable until another is observed. */
    private Named<Array> hidden = Named.none();

    /** The values that have been observed since the network last ran, by variable. */
    private final Map<Integer, double[]> pending = new TreeMap<>();

    /** -1 while the pending values are to be taken off the sums. */
    private int sign = 1;

    private Rows(int count, Engine engine) {
      this.count = count;
      this.engine = engine;
    }

    @Override
    public void observe(int variable, double[] values) {
      if (sign < 0) {
        catchUp();
      }
      pending.merge(
          variable,
          values,
          (old, now) -> Vectors.of(count, r -> Double.isNaN(now[r]) ? old[r] : now[r]));
    }

    @Override
    public IntFunction<Variable.Conditional> predict(int variable) {
      int[] wanted = network.outputsOf(variable);
      if (pending.isEmpty() && hidden.names().isEmpty()) {
        observe(variable, Vectors.filled(count, Double.NaN));
      }
      Array outputs =
          (pending.isEmpty()
                  ? engine.run(parameters, predictAgain, hidden.with("wanted", padded(wanted)))
                  : run(Named.of("wanted", padded(wanted))))
              .get("outputs");
      return conditionals(variable, wanted.length, outputs, r -> r);
    }

    /** Where blanks are scattered, most rows need no pass through the hidden layers. */
    @Override
    public IntFunction<Variable.Conditional> predictIn(int variable, int[] rows) {
      if (pending.isEmpty() || sizeFor(rows.length) == sizeFor(count)) {
        return predict(variable);
      }
      int[] wanted = network.outputsOf(variable);
      Named<Array> asked =
          Named.of("wanted", padded(wanted))
              .with("rows", Array.indices(Arrays.copyOf(rows, sizeFor(rows.length))));
      return conditionals(
          variable, wanted.length, run(asked).get("outputs"), r -> Arrays.binarySearch(rows, r));
    }

    /** From outputs in which each row has some place, and {@code length} numbers before padding. */
    private IntFunction<Variable.Conditional> conditionals(
        int variable, int length, Array outputs, IntUnaryOperator place) {
      Array shifts = sums.get("sums");
      int shift = network.shiftOf(variable);
      int K = network.components;
      int width = outputs.shape().extent(1);
      int sumsWidth = shifts.shape().extent(1);
      return r -> {
        double[] own = new double[length];
        int first = place.applyAsInt(r) * width;
        for (int i = 0; i < own.length; i++) {
          own[i] = outputs.get(first + i);
        }
        for (int mean = own.length - 2 * K; shift >= 0 && mean < own.length - K; mean++) {
          own[mean] += shifts.get(r * sumsWidth + shift);
        }
        return network.variables.get(variable).given(own);
      };
    }

    @Override
    public Optional<Batch> without(double[][] cells, Map<Integer, double[]> forgotten) {
      if (!pending.isEmpty()) {
        catchUp();
      }
      Rows rest = new Rows(count, engine);
      rest.sums = sums;
      rest.pending.putAll(forgotten);
      rest.sign = -1;
      return Optional.of(rest);
    }

    private void catchUp() {
      sums = engine.run(parameters, read, readMost());
      hidden = Named.none();
    }

    /** Takes in the pending values, and gives some outputs. */
    private Named<Array> run(Named<Array> asked) {
      Named<Array> results = engine.run(parameters, predict, readMost().with(asked));
      sums = results.only("sums"::equals);
      hidden = results.only("hidden"::equals);
      return results;
    }

    /**
     * Adds the pending values to the sums, or takes them off. The last part is left to the caller's
     * step.
     */
    private Named<Array> readMost() {
      List<Integer> part = new ArrayList<>();
      int inputs = 0;
      for (int observed : pending.keySet()) {
        int own = network.variables.get(observed).inputs();
        if (inputs > 0 && inputs + own > MOST_INPUTS) {
          sums = engine.run(parameters, read, sums.with(inputs(part)));
          part.clear();
          inputs = 0;
        }
        part.add(observed);
        inputs += own;
      }
      Named<Array> last = sums.with(inputs(part));
      pending.clear();
      sign = 1;
      return last;
    }

    @Override
    public boolean takesAnyOrder() {
      return true;
    }

    private Named<Array> inputs(List<Integer> observed) {
      IntFunction<IntStream> own =
          v -> IntStream.range(network.firstInput[v], network.firstInput[v + 1]);
      Array which = padded(observed.stream().flatMapToInt(own::apply).toArray());
      int width = which.shape().size();
      Shape shape = Shape.of(sizeFor(count), width);
      DType type = Parameter.precision(parameters, engine);
      Array.Builder inputs = new Array.Builder(type, shape);
      int at = 0;
      for (int v : observed) {
        Variable variable = network.variables.get(v);
        double[] values = requireNonNull(pending.get(v));
        for (int r = 0; r < count; r++) {
          if (!Double.isNaN(values[r])) {
            variable.writeInputs(values[r], inputs, r * width + at);
          }
        }
        at += variable.inputs();
      }
      return Named.of("inputs", inputs.build())
          .with("which", which)
          .with("sign", Array.scalar(type, sign));
    }
  }
}
