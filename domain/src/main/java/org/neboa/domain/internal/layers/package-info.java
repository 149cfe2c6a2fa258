/** Pieces that the deep families share. */
@NullMarked
package org.neboa.domain.internal.layers;

import org.jspecify.annotations.NullMarked;
