/** Gradient-descent rules and their rate schedules. */
@NullMarked
package org.neboa.domain.internal.optimisers;

import org.jspecify.annotations.NullMarked;
