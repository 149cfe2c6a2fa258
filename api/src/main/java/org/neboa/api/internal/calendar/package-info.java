/** Arithmetic on dates, which never reads the clock. */
@NullMarked
package org.neboa.api.internal.calendar;

import org.jspecify.annotations.NullMarked;
