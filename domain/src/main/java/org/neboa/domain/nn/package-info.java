/** Layers and column distributions, for building a family's network. */
@NullMarked
package org.neboa.domain.nn;

import org.jspecify.annotations.NullMarked;
