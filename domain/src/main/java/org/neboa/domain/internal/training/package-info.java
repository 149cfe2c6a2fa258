/** The parts of the training loops, for gradient descent and for expectation-maximisation. */
@NullMarked
package org.neboa.domain.internal.training;

import org.jspecify.annotations.NullMarked;
