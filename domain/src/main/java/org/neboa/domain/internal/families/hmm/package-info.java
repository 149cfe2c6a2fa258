/** The hidden Markov model. */
@NullMarked
package org.neboa.domain.internal.families.hmm;

import org.jspecify.annotations.NullMarked;
