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
import org.neboa.domain.internal.codecs.Scales;
import org.neboa.internal.installed.Families;

/**
 * The families that can be compared on a table, and the table as they all read it. A density is
 * never ranked against a probability: if one of them reads a column as real, they all must.
 */
public record Candidates(Table rows, Map<Family, Settings> settings, Map<String, String> skipped) {
  /** Past this many columns, nearly every new row falls in an empty bin. */
  private static final int MOST_HISTOGRAM_COLUMNS = 3;

  /**
   * Families that would else differ only by how far they may shrink onto repeated values share one
   * floor.
   */
  private static final Settings SHARED = Settings.of(Scales.MIN_SCALE.name(), 0.01);

  public static Candidates of(Table rows, List<Family> families, boolean named, Settings given) {
    Families.requireKnown(families, given);
    Map<Family, Settings> offered = new LinkedHashMap<>();
    for (Family family : families) {
      Settings own =
          Families.own(
              family,
              (family.name().equals("kde") ? SHARED.with("bandwidth", "cv") : SHARED)
                  .with(given.asMap()));
      own.validated(family.settings());
      offered.put(family, own);
    }
    Map<String, String> skipped = new LinkedHashMap<>();
    boolean bits = rows.schema().allAre(Column.Type.BINARY);
    if (!named) {
      offered.keySet().removeIf(family -> bits && !keepsTypes(family, offered, rows));
      if (rows.width() > MOST_HISTOGRAM_COLUMNS
          && offered.keySet().removeIf(family -> family.name().equals("histogram"))) {
        skipped.put(
            "histogram",
            "with more than "
                + MOST_HISTOGRAM_COLUMNS
                + " columns, most new rows fall in empty bins");
      }
    }
    boolean real =
        offered.keySet().stream()
            .flatMap(family -> reading(family, offered, rows, reason -> {}).stream())
            .anyMatch(read -> realColumns(read) > realColumns(rows));
    Table common = real ? ComparableScores.withNumbersAsReals(rows) : rows;
    Map<Family, Settings> kept = new LinkedHashMap<>();
    offered.forEach(
        (family, own) ->
            reading(family, offered, common, reason -> skipped.put(family.name(), reason))
                .ifPresent(
                    read -> {
                      if (realColumns(read) == realColumns(common)) {
                        kept.put(family, own);
                      } else {
                        skipped.put(
                            family.name(),
                            "it gives probabilities where the others give densities");
                      }
                    }));
    return new Candidates(common, kept, skipped);
  }

  private static boolean keepsTypes(Family family, Map<Family, Settings> offered, Table rows) {
    return reading(family, offered, rows, reason -> {})
        .filter(read -> realColumns(read) == realColumns(rows))
        .isPresent();
  }

  private static Optional<Table> reading(
      Family family, Map<Family, Settings> offered, Table rows, Consumer<String> refusal) {
    try {
      return Optional.of(family.reads(rows, requireNonNull(offered.get(family))));
    } catch (CellException unfit) {
      refusal.accept("it cannot model the column " + Messages.quoted(unfit.column()));
    } catch (InputException unfit) {
      refusal.accept(String.valueOf(unfit.getMessage()));
    }
    return Optional.empty();
  }
}
