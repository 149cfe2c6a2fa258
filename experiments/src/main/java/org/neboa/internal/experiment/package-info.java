/** Experiment files: their checks, their fits here or on a cluster, and their results. */
@NullMarked
package org.neboa.internal.experiment;

import org.jspecify.annotations.NullMarked;
