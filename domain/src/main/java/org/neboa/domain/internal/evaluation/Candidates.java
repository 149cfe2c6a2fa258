package org.neboa.domain.internal.evaluation;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.neboa.api.Column;
import org.neboa.api.Family;
import org.neboa.api.InputException;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.WrongColumnType;
import org.neboa.api.internal.binding.CellException;

/**
 * The families that can be compared on a table.
 *
 * @param rows the table as they all read it
 * @param skipped the other families' names, with the reasons
 */
public record Candidates(Table rows, List<Candidate> all, Map<String, String> skipped) {
  /**
   * One floor under the scale of mixture components, for every family that has the setting. Without
   * it, the winner would be whichever may shrink furthest onto repeated values.
   */
  private static final Settings SHARED = Settings.of("min-scale", 0.01);

  /** Chooses among some families. If the user {@code named} them, even the unsuited are kept. */
  public static Candidates of(Table rows, List<Family> families, boolean named, Settings given) {
    requireKnown(families, given);
    boolean bits = rows.schema().allAre(Column.Type.BINARY);
    List<Candidate> suited = new ArrayList<>();
    Map<String, String> skipped = new TreeMap<>();
    for (Family family : families) {
      Settings all = SHARED.with(family.settingsForComparison().asMap()).with(given.asMap());
      Candidate own = Candidate.withItsOwn(family, all);
      own.settings().validated(family.settings());
      if (named) {
        suited.add(own);
      } else if (!(bits && own.needsReals(rows))
          && (family.takesSequences() || !rows.schema().isSequential())) {
        Optional<String> unsuited = family.unsuitedTo(rows);
        unsuited.ifPresentOrElse(why -> skipped.put(own.name(), why), () -> suited.add(own));
      }
    }
    Table common = Candidate.commonReading(rows, suited);
    suited.forEach(own -> obstacle(own, common).ifPresent(why -> skipped.put(own.name(), why)));
    suited.removeIf(own -> skipped.containsKey(own.name()));
    return new Candidates(common, suited, skipped);
  }

  /** Refuses a setting that none of these families has. */
  public static void requireKnown(List<Family> families, Settings given) {
    Set<String> known = new TreeSet<>();
    families.forEach(family -> family.settings().forEach(setting -> known.add(setting.name())));
    for (String name : given.asMap().keySet()) {
      if (!known.contains(name)) {
        throw new InputException(Messages.unknown("setting", name, known));
      }
    }
  }

  private static Optional<String> obstacle(Candidate candidate, Table common) {
    try {
      String unlike = "it gives probabilities where the others give densities";
      return candidate.isComparableOn(common) ? Optional.empty() : Optional.of(unlike);
    } catch (CellException unfit) {
      return Optional.of("it cannot model the column " + Messages.quoted(unfit.column()));
    } catch (InputException unfit) {
      return Optional.of(
          unfit.getCause() instanceof WrongColumnType wrong
              ? "it cannot model the column " + Messages.quoted(wrong.columns().get(0))
              : String.valueOf(unfit.getMessage()));
    }
  }
}
