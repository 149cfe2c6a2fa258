package org.neboa.api;

import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a file says about a column besides its type.
 *
 * @param time present for dates and times. Their type is integer, or real in a model of reals
 * @param declared whether the user gave the type: then no rounding is looked for in reals, and
 *     labels are not taken for identifiers. It does not change what a cell means, so {@code equals}
 *     ignores it
 * @param standIns present for the made-up identifiers of a sample, whose cells hold a counter
 */
public record Notation(
    Optional<TimeFormat> time, boolean declared, Optional<StandIn.Writer> standIns) {
  public static final Notation PLAIN = new Notation(Optional.empty(), false);

  public Notation(Optional<TimeFormat> time, boolean declared) {
    this(time, declared, Optional.empty());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Notation that
        && time.equals(that.time)
        && standIns.equals(that.standIns);
  }

  @Override
  public int hashCode() {
    return Objects.hash(time, standIns);
  }
}
