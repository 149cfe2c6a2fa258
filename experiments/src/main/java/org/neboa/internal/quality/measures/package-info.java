/** The statistics that compare two samples of rows, and how far chance alone moves each. */
@NullMarked
package org.neboa.internal.quality.measures;

import org.jspecify.annotations.NullMarked;
