package org.neboa.internal.verbs;

import java.util.function.BiFunction;
import org.neboa.api.Imputer;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Binding;
import org.neboa.api.internal.binding.Inputs;
import org.neboa.api.tensor.Engine;
import org.neboa.domain.internal.conditioning.KeyedDraws;
import org.neboa.domain.internal.conditioning.Region;
import org.neboa.domain.internal.conditioning.UnseenLabels;

/** Draws a conditional model's other columns for given inputs. */
public final class SampleForVerb {
  private SampleForVerb() {}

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
              return UnseenLabels.fill(
                  rows,
                  scorer.conditioning(),
                  known ->
                      FileLook.rounded(
                          KeyedDraws.fill(
                              known, seed, rowsBefore, false, ofBlock, engine.backend()),
                          known::get,
                          Region.EVERYTHING));
            });
    return FileLook.withUnmodelled(drawn, seed, rowsBefore);
  }
}
