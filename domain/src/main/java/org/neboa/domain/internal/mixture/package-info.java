/** Mixtures, and expectation-maximisation. */
@NullMarked
package org.neboa.domain.internal.mixture;

import org.jspecify.annotations.NullMarked;
