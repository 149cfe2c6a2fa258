/** Sequences of mixed columns, each row of which a tabular family models given its past. */
@NullMarked
package org.neboa.domain.internal.frameworks.events;

import org.jspecify.annotations.NullMarked;
