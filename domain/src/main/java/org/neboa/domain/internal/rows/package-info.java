/** Feeding a table's rows to a step: in batches, and grouped by their blanks. */
@NullMarked
package org.neboa.domain.internal.rows;

import org.jspecify.annotations.NullMarked;
