/** Markov networks fitted to rows. */
@NullMarked
package org.neboa.domain.internal.families.markovnet;

import org.jspecify.annotations.NullMarked;
