package org.neboa.api;

import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a file says about a column besides its type.
 *
 * @param time present for dates and times. Their type is integer, or real in a model of reals
 * @param declaredReal whether the user gave the type real, so that no rounding is looked for. It
 *     does not change what a cell means, so {@code equals} ignores it
 * @param ids present for the fresh identifiers of a sample, whose cells hold a counter
 */
public record Notation(Optional<TimeFormat> time, boolean declaredReal, Optional<IdFormat> ids) {
  public static final Notation PLAIN = new Notation(Optional.empty(), false);

  public Notation(Optional<TimeFormat> time, boolean declaredReal) {
    this(time, declaredReal, Optional.empty());
  }

  public static Notation of(TimeFormat time) {
    return new Notation(Optional.of(time), false);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Notation that && time.equals(that.time) && ids.equals(that.ids);
  }

  @Override
  public int hashCode() {
    return Objects.hash(time, ids);
  }
}
