/** Predictions, probabilities and rows under conditions, for a model of any family. */
@NullMarked
package org.neboa.domain.internal.conditioning;

import org.jspecify.annotations.NullMarked;
