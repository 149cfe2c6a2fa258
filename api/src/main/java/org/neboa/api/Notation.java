package org.neboa.api;

import java.util.Optional;

/**
 * What a file says about a column besides its type.
 *
 * @param time present for dates and times, whose type is integer
 * @param declaredReal whether the user gave the type real, so that no rounding is looked for
 */
public record Notation(Optional<TimeFormat> time, boolean declaredReal) {
  public static final Notation PLAIN = new Notation(Optional.empty(), false);

  public static Notation of(TimeFormat time) {
    return new Notation(Optional.of(time), false);
  }
}
