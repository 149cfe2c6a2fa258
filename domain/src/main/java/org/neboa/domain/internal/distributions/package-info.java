/** Distributions of one column, whose parameters a network computes. */
@NullMarked
package org.neboa.domain.internal.distributions;

import org.jspecify.annotations.NullMarked;
