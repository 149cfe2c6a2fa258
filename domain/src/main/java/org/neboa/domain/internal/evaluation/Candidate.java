package org.neboa.domain.internal.evaluation;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.neboa.api.Column;
import org.neboa.api.Estimator;
import org.neboa.api.Family;
import org.neboa.api.InputException;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Inputs;
import org.neboa.api.internal.privacy.Subjects;

/** A family with its settings. */
public record Candidate(Family family, Settings settings) {
  /** Refuses a setting that is unknown or out of range. Every fit takes {@code min-subjects}. */
  public static Candidate validated(Family family, Settings given) {
    return new Candidate(family, Subjects.forFamily(given, family).validated(family.settings()));
  }

  /** The given settings, without those that the family does not have. */
  public static Candidate withItsOwn(Family family, Settings all) {
    Map<String, String> own = new LinkedHashMap<>(all.asMap());
    own.keySet().retainAll(family.settings().stream().map(Setting::name).toList());
    return new Candidate(family, Settings.of(own));
  }

  /**
   * The rows as they must be read for a ranking. A density is never ranked against a probability,
   * so if one candidate reads a numeric column as real, they all do.
   */
  public static Table commonReading(Table rows, List<Candidate> all) {
    return all.stream().anyMatch(own -> own.needsReals(rows))
        ? rows.alignedTo(rows.schema().map(column -> column.isNumeric() ? column.asReal() : column))
        : rows;
  }

  /** How many columns are scored by a density rather than a probability. */
  static long realColumns(Table rows) {
    return rows.schema().columns().stream().filter(own -> own.type() == Column.Type.REAL).count();
  }

  public String name() {
    return family.name();
  }

  public Estimator estimator() {
    return family.estimator(settings);
  }

  /** As {@link Family#reads}, after checking the family's limit on labels. */
  public Table read(Table rows) {
    TrainingRows.requireFewLabels(
        rows, family.mostLabels(), name() + "; table pools the rare ones");
    Inputs.requireTaken(family, rows.schema());
    return family.reads(rows, settings);
  }

  /**
   * Whether its figures are on the scale of a {@link #commonReading}.
   *
   * @throws InputException if it cannot model those rows at all
   */
  public boolean isComparableOn(Table common) {
    return realColumns(read(common)) == realColumns(common);
  }

  boolean needsReals(Table rows) {
    try {
      return realColumns(read(rows)) > realColumns(rows);
    } catch (InputException unfit) {
      // isComparableOn reports this.
      return false;
    }
  }
}
