package org.neboa.domain.internal.families.flow;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.neboa.api.BlanksException;
import org.neboa.api.Interval;
import org.neboa.api.Scores;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Carry;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Parameter;
import org.neboa.domain.TrainedModel;
import org.neboa.domain.internal.codecs.Scales;
import org.neboa.domain.internal.rows.Batches;
import org.neboa.domain.internal.rows.RowStep;

/** Scores a row in one pass of each transform, and draws one in a pass for each column. */
final class FlowModel extends TrainedModel {
  /** What one transform gave is what the next inverts, starting from zeros. */
  private static final Step NEXT_TRANSFORM =
      (p, in) ->
          new Step.Result(
              Named.of("u", in.get("x"))
                  .with("x", Tensor.filled(in.get("x").type(), in.get("x").shape(), 0)),
              Named.none());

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
    double[] logs =
        Batches.of(rows, encoder).scoredOn(engine).collect(logDensity.with(parameters(), engine));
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
        .on(engine)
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
    Function<Carry, Array> work =
        carry -> {
          for (int t = inverses.size() - 1; t >= 0; t--) {
            for (int column : density.transforms().get(t).order) {
              carry.run(inverses.get(t), Named.of("column", Array.indices(column)));
            }
            carry.run(NEXT_TRANSFORM, Named.none());
          }
          return carry.get("u");
        };
    return engine.carrying(parameters(), false, NEXT_TRANSFORM, Named.of("x", noise), work);
  }

  private static Step inverse(Transform transform) {
    return (p, in) ->
        new Step.Result(
            Named.of("x", transform.invertColumn(p, in.get("u"), in.get("x"), in.get("column"))),
            Named.none());
  }
}
