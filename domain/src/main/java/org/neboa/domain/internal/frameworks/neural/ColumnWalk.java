package org.neboa.domain.internal.frameworks.neural;

import static org.neboa.api.tensor.DType.FLOAT32;
import static org.neboa.api.tensor.DType.FLOAT64;
import static org.neboa.api.tensor.DType.INT64;

import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Carry;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;
import org.neboa.domain.Parameter;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Batches;
import org.neboa.domain.nn.Cells;
import org.neboa.domain.nn.ColumnDistribution;
import org.neboa.domain.nn.ColumnGroup;
import org.neboa.domain.nn.Columns;
import org.neboa.domain.nn.Layer;
import org.neboa.domain.nn.RunningSum;

/** Scores, fills and explains a batch one column at a time, carrying a running sum. */
final class ColumnWalk {
  /** What is done at a column. Each gives a number for each row. */
  enum Visit {
    /** The log-mass of a known cell, which is then added to the sum. */
    SCORE,
    /** The surprise of a known cell, which is then added to the sum. */
    EXPLAIN,
    /** The surprise of a known cell, with its own term taken out of the sum. */
    EXPLAIN_GIVEN_THE_REST,
    /** A draw for a blank given all the known cells, which is then added to the sum. */
    DRAW,
    /** The same given only the earlier cells. A known cell joins the sum in its turn. */
    DRAW_IN_TURN,
    /** The best guess for a blank. */
    GUESS
  }

  private final ColumnEncoding encoding;
  private final RunningSum network;
  private final int width;
  private final int[] groupOfColumn;

  /** For each visit, a step for each group. */
  private final Map<Visit, List<Step>> steps = new EnumMap<>(Visit.class);

  ColumnWalk(ColumnEncoding encoding, Layer layers) {
    List<ColumnGroup> groups = encoding.columns().groups();
    this.encoding = encoding;
    this.network =
        layers instanceof RunningSum sum ? sum : new WholeNetwork(layers, encoding.columns());
    this.width = encoding.columns().count();
    this.groupOfColumn = new int[width];
    IntStream.range(0, groups.size())
        .forEach(g -> groups.get(g).columns().forEach(column -> groupOfColumn[column] = g));
    for (Visit v : Visit.values()) {
      steps.put(v, groups.stream().<Step>map(group -> (p, in) -> visit(v, group, p, in)).toList());
    }
  }

  /** By how many nats each cell is less likely than its distribution's mode. */
  static Tensor surprise(ColumnDistribution distribution, Tensor out, Cells cells) {
    return distribution.logPeak(out, cells).minus(distribution.logMass(out, cells)).relu();
  }

  /** The number that the visit gives for each cell, as {@code [n,D]}. */
  Array walk(
      Named<Array> p,
      Visit visit,
      Batches.Batch batch,
      int[] order,
      Randomness randomness,
      Engine engine) {
    boolean seesAll =
        visit == Visit.EXPLAIN_GIVEN_THE_REST || visit == Visit.DRAW || visit == Visit.GUESS;
    boolean readsRows = seesAll && hasKnownCells(batch);
    Step start = new Start(this, batch.rows().shape(), Parameter.precision(p, engine));
    Named<Array> inputs = readsRows ? Named.of("rows", batch.rows()) : Named.none();
    return engine.carrying(
        p, false, start, inputs, carry -> walk(carry, visit, batch, order, randomness));
  }

  /** An encoded row has its values, and then a 1 for each that is known. */
  private boolean hasKnownCells(Batches.Batch batch) {
    for (int r = 0; r < batch.size(); r++) {
      for (int column = 0; column < width; column++) {
        if (batch.rows().get(2 * r * width + width + column) != 0) {
          return true;
        }
      }
    }
    return false;
  }

  private Array walk(
      Carry carry, Visit visit, Batches.Batch batch, int[] order, Randomness randomness) {
    int n = batch.size();
    IntFunction<Array> encodedColumn =
        at -> Array.vector(Vectors.of(n, r -> batch.rows().get(2 * r * width + at)));
    double[] results = new double[n * width];
    for (int column : order) {
      int group = groupOfColumn[column];
      int member =
          Collections.binarySearch(encoding.columns().groups().get(group).columns(), column);
      Named<Array> inputs =
          Named.of("member", Array.indices(member))
              .with("x", encodedColumn.apply(column))
              .with("known", encodedColumn.apply(width + column).cast(FLOAT32))
              .with("seed", randomness.branch(column).seed());
      Array result =
          carry.run(Objects.requireNonNull(steps.get(visit)).get(group), inputs).get("result");
      for (int r = 0; r < n; r++) {
        results[r * width + column] = result.get(r);
      }
    }
    return Array.of(Shape.of(n, width), results);
  }

  /** The first sum: of the known cells of the input {@code rows}, or without that of none. */
  private record Start(ColumnWalk walk, Shape shape, DType type) implements Step {
    @Override
    public Result apply(Named<Tensor> p, Named<Tensor> in) {
      Tensor rows = in.has("rows") ? in.get("rows") : Tensor.filled(FLOAT64, shape, 0);
      Tensor inputs = walk.encoding.inputs(rows, ColumnEncoding.known(rows, type));
      return new Result(Named.of("a", walk.network.sum(p, inputs)), Named.none());
    }
  }

  /** The distributions work in float64, so that the far tails keep their digits. */
  private Step.Result visit(Visit visit, ColumnGroup group, Named<Tensor> p, Named<Tensor> in) {
    ColumnDistribution distribution = group.distribution();
    Tensor member = in.get("member");
    Tensor known = in.get("known").cast(FLOAT64);
    Tensor W = network.inputWeights(p, group, member);
    BiFunction<Cells, Tensor, Tensor> termsWhere =
        (values, mask) -> {
          Tensor features = distribution.features(values, W.type()).slice(0, 0, W.extent(0));
          return features.times(mask.cast(W.type())).matmul(W, true, false);
        };
    Cells cells = encoding.cells(group, in.get("x"), member);
    Tensor own = termsWhere.apply(cells, known);
    Tensor a = visit == Visit.EXPLAIN_GIVEN_THE_REST ? in.get("a").minus(own) : in.get("a");
    Tensor out = network.outputs(p, a, group, member).cast(FLOAT64);
    if (visit == Visit.GUESS) {
      return Step.Result.of("result", distribution.best(out, cells));
    }
    if (visit == Visit.DRAW || visit == Visit.DRAW_IN_TURN) {
      Tensor drawn = distribution.draw(out, cells, new Draws(in.get("seed")));
      Tensor sum = a.plus(termsWhere.apply(cells.at(drawn), known.complement()));
      return new Step.Result(
          Named.of("a", visit == Visit.DRAW ? sum : sum.plus(own)), Named.of("result", drawn));
    }
    boolean scores = visit == Visit.SCORE;
    Tensor nats = scores ? distribution.logMass(out, cells) : surprise(distribution, out, cells);
    Named<Tensor> next =
        visit == Visit.EXPLAIN_GIVEN_THE_REST ? Named.none() : Named.of("a", a.plus(own));
    return new Step.Result(next, Named.of("result", nats.times(known)));
  }

  /** Any layers as a running sum: the sum is their inputs, and all of them run at each column. */
  private record WholeNetwork(Layer layers, Columns columns) implements RunningSum {
    @Override
    public UnaryOperator<Tensor> bind(Named<Tensor> p, Optional<Draws> training) {
      return layers.bind(p, training);
    }

    @Override
    public Tensor sum(Named<Tensor> p, Tensor inputs) {
      return inputs;
    }

    @Override
    public Tensor inputWeights(Named<Tensor> p, ColumnGroup group, Tensor member) {
      return Tensor.oneHot(
          indices(group, member, ColumnGroup::inputs), columns.inputs(), p.values().get(0).type());
    }

    @Override
    public Tensor outputs(Named<Tensor> p, Tensor a, ColumnGroup group, Tensor member) {
      Tensor all = apply(p, a).broadcastTo(a.shape().with(1, columns.outputs()));
      return all.transpose().gather(indices(group, member, ColumnGroup::outputs));
    }

    /** Where one column's inputs or outputs lie among all the network's. */
    private Tensor indices(ColumnGroup group, Tensor member, ToIntFunction<ColumnGroup> units) {
      List<ColumnGroup> groups = columns.groups();
      int first = groups.subList(0, groups.indexOf(group)).stream().mapToInt(units).sum();
      Array own = Array.indices(IntStream.range(first, first + units.applyAsInt(group)).toArray());
      return group.rowsOf(Tensor.constant(own.cast(FLOAT64)), member).cast(INT64);
    }
  }
}
