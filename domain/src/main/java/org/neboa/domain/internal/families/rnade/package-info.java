/** The real-valued NADE. */
@NullMarked
package org.neboa.domain.internal.families.rnade;

import org.jspecify.annotations.NullMarked;
