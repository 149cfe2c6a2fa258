package org.neboa.internal.verbs;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.Notation;
import org.neboa.api.Schema;
import org.neboa.api.StandIn;
import org.neboa.api.Table;
import org.neboa.api.Unmodelled;
import org.neboa.api.internal.binding.Matching;
import org.neboa.api.internal.binding.Tables;
import org.neboa.api.internal.layout.FileLayout;
import org.neboa.api.internal.layout.Spelling;
import org.neboa.api.tensor.Randomness;
import org.neboa.datasets.internal.tables.people.StandIns;
import org.neboa.domain.internal.conditioning.KeyedDraws;

/**
 * Draws rows that meet some conditions, if there are any. They have the look of the training file:
 * its rounding, and all its columns in its order.
 */
public record SampleVerb(List<String> given, long seed) implements Serializable {
  private static final Spelling EMPTY = new Spelling("", "", 0, OptionalInt.empty(), "");

  public SampleVerb {
    given = List.copyOf(given);
  }

  /** One part of a larger sample, whose identifiers follow those of the rows drawn before it. */
  public Table draw(ModelContext model, int count, long rowsBefore) {
    if (count < 0 || rowsBefore < 0) {
      throw new InputException("rows cannot number " + Math.min(count, rowsBefore));
    }
    QueryVerb conditions = new QueryVerb(model, given);
    long own = Randomness.of(seed).branch(rowsBefore).asLong();
    Table drawn =
        given.isEmpty()
            ? model.run(
                scorer ->
                    KeyedDraws.sample(model.model(), count, seed, rowsBefore, scorer.engine()))
            : conditions.answer(own, rows -> rows.sample(count, model.progress()));
    return withUnmodelled(Decimals.roundWithin(conditions.region, drawn), rowsBefore);
  }

  /** Puts the unmodelled columns back: stand-ins for identifiers, and blanks for the rest. */
  private Table withUnmodelled(Table drawn, long rowsBefore) {
    Schema model = drawn.schema();
    FileLayout layout = model.layout();
    if (layout.unmodelled().isEmpty()) {
      return drawn;
    }
    List<Column> columns = new ArrayList<>(model.columns());
    Map<String, Spelling> spellings =
        new HashMap<>(layout.keepsSpelling() ? layout.spellings() : Map.of());
    for (Unmodelled extra : layout.unmodelled()) {
      Optional<StandIn.Writer> writer =
          extra.standIn().map(format -> new StandIns(format, extra.name(), seed));
      columns.add(
          new Column(
              extra.name(),
              Column.Type.INTEGER,
              List.of(),
              new Notation(Optional.empty(), false, writer)));
      spellings.put(extra.name(), EMPTY);
    }
    Map<String, Integer> places = new HashMap<>();
    layout.columns().forEach(name -> places.put(name, places.size()));
    columns.sort(Comparator.comparingInt(each -> places.getOrDefault(each.name(), places.size())));
    FileLayout whole = layout.withColumns(layout.columns(), List.of(), List.of());
    Schema file = new Schema(columns, model.named(), whole.withSpellings(spellings, true));
    int[] sources = Matching.byName(file.names(), model.names());
    return Tables.map(
        drawn,
        file,
        (row, i) -> {
          Optional<StandIn.Writer> standIns = columns.get(i).notation().standIns();
          return sources[i] != Matching.ABSENT
              ? drawn.get(row, sources[i])
              : standIns.isPresent() ? standIns.get().valueAt(rowsBefore + row) : Double.NaN;
        });
  }
}
