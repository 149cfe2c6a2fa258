/** The iterative NADE. */
@NullMarked
package org.neboa.domain.internal.nadek;

import org.jspecify.annotations.NullMarked;
