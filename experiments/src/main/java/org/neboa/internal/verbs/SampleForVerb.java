package org.neboa.internal.verbs;

import java.util.OptionalInt;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.neboa.api.Imputer;
import org.neboa.api.InputException;
import org.neboa.api.Sequential;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Binding;
import org.neboa.api.internal.binding.Inputs;
import org.neboa.api.tensor.Engine;
import org.neboa.domain.internal.conditioning.KeyedDraws;
import org.neboa.domain.internal.conditioning.Region;

/** Draws for given rows: a conditional model's other columns, or the rest of a sequence. */
public final class SampleForVerb {
  private SampleForVerb() {}

  /** What follows each of some sequences: so many rows or else, until the model ends it. */
  public static Table continued(ModelContext model, Table given, OptionalInt rows) {
    Sequential chain = model.as(Sequential.class, "is not of sequences");
    if (rows.orElse(1) < 1) {
      throw new InputException("a sequence goes on by at least 1 row, not " + rows.getAsInt());
    }
    Table known = model.bind(given).all();
    Table drawn = model.run(on -> chain.continued(known, rows, model.seed(), on.engine()));
    Table rounded = FileLook.rounded(drawn, (row, i) -> Double.NaN, Region.EVERYTHING);
    return FileLook.withUnmodelled(rounded, model.seed(), 0, drawn.fingerprints().texts());
  }

  public static Table draw(ModelContext model, Table given, long seed, long rowsBefore) {
    Binding rows = model.bind(Inputs.alone(given, model.schema()));
    Imputer imputer = model.as(Imputer.class, "cannot draw for given rows");
    Table drawn =
        model.run(
            scorer -> {
              scorer.noteUnseen(rows, "each is kept, and tells nothing of the other cells");
              Engine engine = scorer.engine();
              BiFunction<Table, Long, Table> ofBlock =
                  (block, own) -> imputer.sampleFor(block, own, engine);
              UnaryOperator<Table> fill =
                  known ->
                      KeyedDraws.fill(known, seed, rowsBefore, false, ofBlock, engine.backend());
              return FileLook.filled(rows, scorer, fill);
            });
    return FileLook.withUnmodelled(drawn, seed, rowsBefore);
  }
}
