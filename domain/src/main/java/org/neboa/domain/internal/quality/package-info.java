/** Checks of synthetic rows: whether they are like real ones, and whether they copy any. */
@NullMarked
package org.neboa.domain.internal.quality;

import org.jspecify.annotations.NullMarked;
