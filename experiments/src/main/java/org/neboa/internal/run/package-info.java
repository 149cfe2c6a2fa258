/** Experiment files: checking them, running them, and writing their results. */
@NullMarked
package org.neboa.internal.run;

import org.jspecify.annotations.NullMarked;
