/** Reversible changes between a table's values and the numbers that a model works on. */
@NullMarked
package org.neboa.domain.internal.codecs;

import org.jspecify.annotations.NullMarked;
