/**
 * Checks that a family's scores are log-probabilities and that backends agree on it, for {@code
 * neboa verify} and the contract suite.
 */
@NullMarked
package org.neboa.domain.internal.verification;

import org.jspecify.annotations.NullMarked;
