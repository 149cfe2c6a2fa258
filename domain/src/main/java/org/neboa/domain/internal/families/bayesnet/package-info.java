/** Bayesian networks fitted to rows. */
@NullMarked
package org.neboa.domain.internal.families.bayesnet;

import org.jspecify.annotations.NullMarked;
