/**
 * Checks that a family's scores are log-probabilities, for {@code neboa verify} and the contract
 * suite.
 */
@NullMarked
package org.neboa.domain.internal.verification;

import org.jspecify.annotations.NullMarked;
