/** Mixtures, and expectation-maximisation. */
@NullMarked
package org.neboa.domain.internal.families.mixture;

import org.jspecify.annotations.NullMarked;
