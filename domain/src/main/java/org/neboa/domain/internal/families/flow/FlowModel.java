package org.neboa.domain.internal.families.flow;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.neboa.api.BlanksException;
import org.neboa.api.Interval;
import org.neboa.api.Scores;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Step;
import org.neboa.domain.Parameter;
import org.neboa.domain.TrainedModel;
import org.neboa.domain.internal.codecs.Scales;
import org.neboa.domain.internal.rows.Batches;
import org.neboa.domain.internal.rows.RowStep;

/** Scores a row in one pass of each transform, and draws one in a pass for each column. */
final class FlowModel extends TrainedModel {
  private final FlowDensity density;
  private final RowStep logDensity;
  private final List<Step> inverses;

  FlowModel(Snapshot given, FlowDensity density) {
    super(given, density.parameters(), density.scales().toArrays());
    this.density = density;
    this.logDensity = RowStep.of((p, z) -> density.logDensity(p, z, Optional.empty()));
    this.inverses = density.transforms().stream().map(FlowModel::inverse).toList();
  }

  @Override
  public FlowDensity objective() {
    return density;
  }

  @Override
  public Scores score(Table given, Engine engine) {
    Table rows = given.alignedTo(schema());
    BlanksException.refuseAny(rows, BlanksException.Task.SCORE, "flow scores complete rows");
    DType type = Parameter.precision(parameters(), engine);
    Batches.Encoder encoder = (table, indices) -> density.encode(table, indices, type);
    double[] logs = Batches.of(rows, encoder).collect(logDensity.with(parameters(), engine));
    return new Scores(logs, r -> density.scales().kindOfScore(rows.row(r), type), Interval.NONE);
  }

  @Override
  public boolean canScore(Table rows, Engine engine) {
    return !rows.hasBlanks();
  }

  @Override
  public Table sample(int count, long seed, Engine engine) {
    Randomness randomness = Randomness.of(seed).branch("sample");
    Scales scales = density.scales();
    int width = schema().width();
    Batches.Encoder blanks = Batches.bits(Parameter.precision(parameters(), engine));
    return Batches.of(Table.blank(schema(), count), blanks)
        .fill(
            batch -> {
              Shape shape = batch.rows().shape();
              Array u = Array.of(shape, randomness.branch(batch.index()).normals(shape.size()));
              double[] x = invert(u.cast(batch.rows().type()), engine).toDoubles();
              Arrays.setAll(x, at -> scales.centre(at % width) + scales.scale(at % width) * x[at]);
              return Array.of(shape, x);
            });
  }

  /** The standardised rows that the flow takes to these. */
  Array invert(Array noise, Engine engine) {
    Array u = noise;
    for (int t = inverses.size() - 1; t >= 0; t--) {
      Array x = Array.zeros(u.type(), u.shape());
      for (int column : density.transforms().get(t).order) {
        Named<Array> inputs = Named.of("u", u).with("x", x).with("column", Array.indices(column));
        x = engine.run(parameters(), inverses.get(t), inputs).get("x");
      }
      u = x;
    }
    return u;
  }

  private static Step inverse(Transform transform) {
    return (p, in) ->
        Step.Result.of("x", transform.invertColumn(p, in.get("u"), in.get("x"), in.get("column")));
  }
}
