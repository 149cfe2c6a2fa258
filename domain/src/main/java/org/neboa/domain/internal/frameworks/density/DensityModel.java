package org.neboa.domain.internal.frameworks.density;

import java.util.List;
import org.neboa.api.BlanksException;
import org.neboa.api.Column;
import org.neboa.api.Imputer;
import org.neboa.api.Kind;
import org.neboa.api.Schema;
import org.neboa.api.Scores;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Inputs;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Density;
import org.neboa.domain.Draws;
import org.neboa.domain.Objective;
import org.neboa.domain.Parameter;
import org.neboa.domain.TrainedModel;
import org.neboa.domain.internal.codecs.RealCoding;
import org.neboa.domain.internal.conditioning.Guesses;
import org.neboa.domain.internal.frameworks.autoregressive.Ordering;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Batches;
import org.neboa.domain.internal.rows.RowGroups;
import org.neboa.domain.internal.rows.RowStep;
import org.neboa.domain.internal.rows.ShapeCheck;

/** Takes batches of complete rows through a family's {@link Density}. */
public class DensityModel extends TrainedModel {
  private final Density density;
  private final RealCoding coding;
  private final RowStep logDensity;
  private final RowStep draw = RowStep.drawing(this::withOutputsDrawn);

  public DensityModel(Snapshot snapshot, Density density) {
    super(snapshot, density.parameters(), RealCoding.restore(snapshot).toArrays());
    this.density = density;
    this.coding = RealCoding.restore(snapshot);
    this.logDensity =
        RowStep.of((p, x) -> ShapeCheck.perRow("Density.logDensity", density.logDensity(p, x), x));
  }

  /** Rows as a density takes them. */
  public static Table arranged(RealCoding coding, Table rows, DType type) {
    return coding.encode(rows, type).selectColumns(order(coding.schema()));
  }

  private static int[] order(Schema schema) {
    return Inputs.first(schema, Vectors.range(schema.width()));
  }

  @Override
  public Objective objective() {
    return density;
  }

  @Override
  public Scores score(Table rows, Engine engine) {
    String limit = snapshot().family() + " scores complete rows";
    BlanksException.refuseAny(rows.alignedTo(schema()), BlanksException.Task.SCORE, limit);
    DType type = Parameter.precision(parameters(), engine);
    double[] logs =
        Batches.of(arranged(coding, rows, type), Batches.bits(type))
            .scoredOn(engine)
            .collect(logDensity.with(parameters(), engine));
    return coding.decode(new Scores(logs, Kind.EXACT), rows, type);
  }

  @Override
  public boolean canScore(Table rows, Engine engine) {
    return !rows.hasBlanks();
  }

  @Override
  public Table sample(int count, long seed, Engine engine) {
    Inputs.refuseSample(schema());
    return filled(Table.blank(schema(), count), seed, engine);
  }

  final Table filled(Table rows, long seed, Engine engine) {
    DType type = Parameter.precision(parameters(), engine);
    Table drawn =
        Batches.of(arranged(coding, rows, type), (all, indices) -> all.toArray(indices, type, 0))
            .on(engine)
            .fill(draw.with(parameters(), seed, engine));
    return coding.decode(drawn.selectColumns(Ordering.positions(order(schema()))), rows);
  }

  private Tensor withOutputsDrawn(Named<Tensor> p, Tensor rows, Draws draws) {
    int inputs = schema().inputs().length;
    Shape outputs = rows.shape().with(1, rows.extent(1) - inputs);
    Tensor drawn =
        ShapeCheck.require("Density.draw", density.draw(p, rows, draws), outputs, List.of(rows));
    return drawn.cast(rows.type()).pad(1, inputs, 0);
  }

  /** A conditional one fills the rows in which nothing but the inputs is known. */
  public static final class GivenInputs extends DensityModel implements Imputer {
    private static final int DRAWS_PER_GUESS = 63;

    public GivenInputs(Snapshot snapshot, Density density) {
      super(snapshot, density);
    }

    @Override
    public Table draw(Table given, long seed, Engine engine) {
      Table rows = given.alignedTo(schema());
      Inputs.requireKnown(rows, BlanksException.Task.FILL);
      int outputs = Inputs.outputs(schema()).length;
      for (int row : rows.rowsWithBlanks().toArray()) {
        if (RowGroups.blanks(rows.row(row)).cardinality() < outputs) {
          Column column = schema().columns().get(rows.firstBlank(row).orElseThrow());
          String limit = snapshot().family() + " draws all of a row's outputs or none";
          throw new BlanksException(BlanksException.Task.FILL, row, column, limit);
        }
      }
      return filled(rows, seed, engine);
    }

    @Override
    public Table guess(Table rows, long seed, Engine engine) {
      return Guesses.byDrawing(this, rows, DRAWS_PER_GUESS, seed, engine);
    }
  }
}
