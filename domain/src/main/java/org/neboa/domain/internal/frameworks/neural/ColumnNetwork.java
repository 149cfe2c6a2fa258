package org.neboa.domain.internal.frameworks.neural;

import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.neboa.api.Kind;
import org.neboa.api.Progress;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;
import org.neboa.domain.Objective;
import org.neboa.domain.Parameter;
import org.neboa.domain.internal.frameworks.neural.ColumnWalk.Visit;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Batches;
import org.neboa.domain.internal.rows.RowStep;
import org.neboa.domain.internal.rows.ShapeCheck;
import org.neboa.domain.nn.ColumnDistribution;
import org.neboa.domain.nn.Layer;
import org.neboa.domain.nn.RunningSum;

/** A family's layers over columns of any types, in a fixed order or in any. */
public final class ColumnNetwork implements CellNetwork.FixedOrder, CellNetwork.AnyOrder {
  private static final Randomness NO_DRAWS = Randomness.of(0);

  private final ColumnEncoding encoding;
  private final Layer layers;
  private final boolean anyOrder;
  private final ColumnWalk walk;
  private final RowStep logDensity =
      RowStep.of((p, rows) -> ofKnownCells(p, rows, ColumnDistribution::logMass).sum(1));
  private final RowStep surprise =
      RowStep.of((p, rows) -> ofKnownCells(p, rows, ColumnWalk::surprise));

  public ColumnNetwork(ColumnEncoding encoding, Layer layers, boolean anyOrder) {
    this.encoding = encoding;
    this.layers = layers;
    this.anyOrder = anyOrder;
    this.walk = new ColumnWalk(encoding, layers);
  }

  public List<Parameter> parameters() {
    return layers.parameters();
  }

  @Override
  public Named<Array> constants() {
    return encoding.constants;
  }

  @Override
  public Array encode(Table rows, int[] indices, DType type) {
    return encoding.encode(rows, indices);
  }

  @Override
  public Tensor known(Tensor rows, DType type) {
    return ColumnEncoding.known(rows, type);
  }

  @Override
  public Tensor logMasses(
      Named<Tensor> p, Tensor rows, Tensor observed, Optional<Objective.Batch> training) {
    Tensor outputs = outputs(p, rows, observed, training.map(Objective.Batch::draws));
    return encoding.perCell(outputs, rows, ColumnDistribution::logMass);
  }

  @Override
  public Tensor predictions(Named<Tensor> p, Tensor rows) {
    return encoding.perCell(outputs(p, rows), rows, (distribution, out, cells) -> out.sum(0));
  }

  @Override
  public double[] logDensities(
      Named<Array> p, Table rows, int[] order, Engine engine, Progress.Task task) {
    Function<Batches.Batch, Array> walked =
        batch -> rowSums(walk.walk(p, Visit.SCORE, batch, order, NO_DRAWS, engine));
    return Batches.of(rows, encoding::encode)
        .scoredOn(engine)
        .collect(task, takesOnePass() ? logDensity.with(p, engine) : walked);
  }

  @Override
  public Kind kindOfScore(Table rows, int row) {
    return encoding.scales.kindOfScore(rows.row(row), FLOAT64);
  }

  @Override
  public Array surprises(Named<Array> p, Table rows, Engine engine) {
    Visit visit = anyOrder ? Visit.EXPLAIN_GIVEN_THE_REST : Visit.EXPLAIN;
    int[] order = Vectors.range(rows.width());
    Function<Batches.Batch, Array> walked = b -> walk.walk(p, visit, b, order, NO_DRAWS, engine);
    return Batches.of(rows, encoding::encode)
        .matrix(takesOnePass() ? surprise.with(p, engine) : walked);
  }

  @Override
  public Table draw(Named<Array> p, Table rows, int[] order, Randomness randomness, Engine engine) {
    return fill(p, rows, anyOrder ? Visit.DRAW : Visit.DRAW_IN_TURN, order, randomness, engine);
  }

  @Override
  public Table guess(Named<Array> p, Table rows, Engine engine) {
    return fill(p, rows, Visit.GUESS, Vectors.range(rows.width()), NO_DRAWS, engine);
  }

  private Table fill(
      Named<Array> p, Table rows, Visit visit, int[] order, Randomness randomness, Engine engine) {
    int D = rows.width();
    return Batches.of(rows, encoding::encode)
        .on(engine)
        .fill(
            batch -> {
              Array x = walk.walk(p, visit, batch, order, randomness.branch(batch.index()), engine);
              return Vectors.matrix(
                  batch.size(), D, (r, i) -> x.get(r * D + i) + encoding.scales.centre(i));
            });
  }

  private static Array rowSums(Array cells) {
    return Array.vector(
        Vectors.of(cells.shape().extent(0), r -> Arrays.stream(Vectors.row(cells, r)).sum()));
  }

  /** Masked layers give every conditional at once. A running sum costs no more column by column. */
  private boolean takesOnePass() {
    return !anyOrder && !(layers instanceof RunningSum);
  }

  private Tensor ofKnownCells(Named<Tensor> p, Tensor rows, ColumnEncoding.CellFunction function) {
    Tensor cells = encoding.perCell(outputs(p, rows).cast(FLOAT64), rows, function);
    return cells.times(known(rows, FLOAT64));
  }

  private Tensor outputs(Named<Tensor> p, Tensor rows) {
    return outputs(p, rows, known(rows, p.values().get(0).type()), Optional.empty());
  }

  private Tensor outputs(Named<Tensor> p, Tensor rows, Tensor observed, Optional<Draws> training) {
    Tensor inputs = encoding.inputs(rows, observed);
    Shape shape = Shape.of(rows.extent(0), encoding.columns().outputs());
    return ShapeCheck.require(
        "network", layers.bind(p, training).apply(inputs), shape, List.of(inputs));
  }
}
