/**
 * A distribution for each type of column, and the walk along a row that networks with such heads
 * share.
 */
@NullMarked
package org.neboa.domain.internal.heads;

import org.jspecify.annotations.NullMarked;
