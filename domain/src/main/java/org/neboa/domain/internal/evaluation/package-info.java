/** Scores of rows under a fitted model, and what is concluded from them. */
@NullMarked
package org.neboa.domain.internal.evaluation;

import org.jspecify.annotations.NullMarked;
