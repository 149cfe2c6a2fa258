/** The iterative NADE. */
@NullMarked
package org.neboa.domain.internal.families.nadek;

import org.jspecify.annotations.NullMarked;
