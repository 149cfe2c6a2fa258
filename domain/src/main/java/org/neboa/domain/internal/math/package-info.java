/** Small numerical routines that run on the heap. */
@NullMarked
package org.neboa.domain.internal.math;

import org.jspecify.annotations.NullMarked;
