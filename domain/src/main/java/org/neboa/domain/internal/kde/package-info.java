/** Kernel density estimation. */
@NullMarked
package org.neboa.domain.internal.kde;

import org.jspecify.annotations.NullMarked;
