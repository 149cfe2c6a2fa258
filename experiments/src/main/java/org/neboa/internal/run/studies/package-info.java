/** The items of an experiment's {@code studies}. */
@NullMarked
package org.neboa.internal.run.studies;

import org.jspecify.annotations.NullMarked;
