/** Markov chains and annealing: their schedules, weights and diagnostics. */
@NullMarked
package org.neboa.domain.internal.inference.chains;

import org.jspecify.annotations.NullMarked;
