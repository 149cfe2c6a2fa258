/** Gradient-descent rules and their rate schedules. */
@NullMarked
package org.neboa.domain.internal.training.optimisers;

import org.jspecify.annotations.NullMarked;
