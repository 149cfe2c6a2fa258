/** The real-valued NADE. */
@NullMarked
package org.neboa.domain.internal.rnade;

import org.jspecify.annotations.NullMarked;
