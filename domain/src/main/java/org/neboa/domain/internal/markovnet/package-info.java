/** Markov networks fitted to rows. */
@NullMarked
package org.neboa.domain.internal.markovnet;

import org.jspecify.annotations.NullMarked;
