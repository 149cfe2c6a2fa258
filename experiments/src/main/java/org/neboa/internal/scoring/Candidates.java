package org.neboa.internal.scoring;

import static java.util.Objects.requireNonNull;
import static org.neboa.internal.scoring.ComparableScores.realColumns;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.neboa.api.CellException;
import org.neboa.api.Column;
import org.neboa.api.Family;
import org.neboa.api.InputException;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.WrongColumnType;
import org.neboa.internal.config.Families;

/**
 * The families that can be compared on a table, and the table as they all read it. A density is
 * never ranked against a probability: if one family reads a numeric column as real, they all must.
 *
 * @param skipped the other families' names, with the reasons
 */
public record Candidates(Table rows, Map<Family, Settings> settings, Map<String, String> skipped) {
  /**
   * One floor under the scale of mixture components, for every family that has the setting. Without
   * it, the winner would be whichever may shrink furthest onto repeated values.
   */
  private static final Settings SHARED = Settings.of("min-scale", 0.01);

  /**
   * Chooses among some families.
   *
   * @param named whether the user asked for these, so that even the unsuited ones are kept
   */
  public static Candidates of(Table rows, List<Family> families, boolean named, Settings given) {
    Families.requireKnown(families, given);
    boolean bits = rows.schema().allAre(Column.Type.BINARY);
    Map<Family, Settings> settings = new LinkedHashMap<>();
    Map<String, String> skipped = new LinkedHashMap<>();
    boolean anyNeedsReals = false;
    for (Family family : families) {
      Settings own =
          Families.own(
              family, SHARED.with(family.settingsForComparison().asMap()).with(given.asMap()));
      own.validated(family.settings());
      boolean needsReals =
          readAs(family, own, rows, reason -> {})
              .filter(read -> realColumns(read) > realColumns(rows))
              .isPresent();
      if (named || !(bits && needsReals)) {
        Optional<String> unsuited = named ? Optional.empty() : family.unsuitedTo(rows);
        unsuited.ifPresentOrElse(
            reason -> skipped.put(family.name(), reason), () -> settings.put(family, own));
        anyNeedsReals |= needsReals && unsuited.isEmpty();
      }
    }
    Table common = anyNeedsReals ? ComparableScores.withNumbersAsReals(rows) : rows;
    for (Family family : settings.keySet()) {
      Consumer<String> skip = reason -> skipped.put(family.name(), reason);
      readAs(family, requireNonNull(settings.get(family)), common, skip)
          .filter(read -> realColumns(read) != realColumns(common))
          .ifPresent(read -> skip.accept("it gives probabilities where the others give densities"));
    }
    settings.keySet().removeIf(family -> skipped.containsKey(family.name()));
    return new Candidates(common, settings, skipped);
  }

  private static Optional<Table> readAs(
      Family family, Settings settings, Table rows, Consumer<String> refusal) {
    try {
      return Optional.of(family.reads(rows, settings));
    } catch (CellException unfit) {
      refusal.accept("it cannot model the column " + Messages.quoted(unfit.column()));
    } catch (InputException unfit) {
      refusal.accept(
          unfit.getCause() instanceof WrongColumnType wrong
              ? "it cannot model the column " + Messages.quoted(wrong.column())
              : String.valueOf(unfit.getMessage()));
    }
    return Optional.empty();
  }
}
