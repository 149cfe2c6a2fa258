package org.neboa;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.neboa.api.Evaluation;
import org.neboa.api.Settings;
import org.neboa.api.Table;

/**
 * Families in order of their mean log-density on the same held-out rows, the best first. An
 * estimate counts as the low end of its interval, and a figure that may be far too high comes after
 * all the reliable ones.
 *
 * @param skipped the families that could not be ranked, with the reasons
 * @param rows the whole table as it was compared; fit the winner to this
 * @param heldOut the rows that the first training part left out
 */
public record Ranking(List<Entry> entries, Map<String, String> skipped, Table rows, Table heldOut) {
  /**
   * One family's result.
   *
   * @param settings those that it was given
   * @param model as fitted to the first training part
   * @param seconds spent on fitting and scoring
   */
  public record Entry(
      String family, Settings settings, FittedModel model, Evaluation evaluation, double seconds) {}

  public Ranking {
    entries = List.copyOf(entries);
    skipped = Collections.unmodifiableMap(new LinkedHashMap<>(skipped));
  }

  public Entry best() {
    return entries.get(0);
  }
}
