/** Exact inference by a junction tree, on the heap. */
@NullMarked
package org.neboa.domain.internal.inference.elimination;

import org.jspecify.annotations.NullMarked;
