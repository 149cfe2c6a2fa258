/** The parts of a fit that all families share: training rows, held-out scores and progress. */
@NullMarked
package org.neboa.internal.fitting;

import org.jspecify.annotations.NullMarked;
