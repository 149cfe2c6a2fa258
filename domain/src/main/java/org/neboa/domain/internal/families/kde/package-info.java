/** Kernel density estimation. */
@NullMarked
package org.neboa.domain.internal.families.kde;

import org.jspecify.annotations.NullMarked;
