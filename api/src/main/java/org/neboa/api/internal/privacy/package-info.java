/** Counting the subjects that hold a value, so that what too few of them hold is not kept. */
@NullMarked
package org.neboa.api.internal.privacy;

import org.jspecify.annotations.NullMarked;
