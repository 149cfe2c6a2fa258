/** What Bayesian and Markov networks fitted to rows have in common. */
@NullMarked
package org.neboa.domain.internal.frameworks.factorised;

import org.jspecify.annotations.NullMarked;
