/** Bayesian networks fitted to rows. */
@NullMarked
package org.neboa.domain.internal.bayesnet;

import org.jspecify.annotations.NullMarked;
