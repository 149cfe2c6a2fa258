/** The checks that hold synthetic rows against real ones, and their verdict. */
@NullMarked
package org.neboa.internal.quality;

import org.jspecify.annotations.NullMarked;
