/** Factors in log space, and the elimination of their variables, exact or bounded, on the heap. */
@NullMarked
package org.neboa.domain.internal.inference.elimination;

import org.jspecify.annotations.NullMarked;
